"""From a raw scan to a mesh that is ready to draw."""
