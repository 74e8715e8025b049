"""The visible feature lines of a surface in one view, chained into paths."""
