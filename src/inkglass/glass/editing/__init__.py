"""Changes to a finished panel. Each returns a new `Panel` that is still a valid planar map."""
