"""A panel baked into maps and lit."""
