"""Interactive figures from plain matplotlib functions. This package knows no statistics."""
