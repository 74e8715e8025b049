"""Everything about a shape that does not depend on the view."""
