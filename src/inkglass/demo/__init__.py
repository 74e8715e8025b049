"""Sample inputs that need no download."""
