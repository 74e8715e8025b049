"""A drawing as pixels and as vector files."""
