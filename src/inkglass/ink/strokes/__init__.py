"""Shaders, which turn line paths and tone into strokes."""
