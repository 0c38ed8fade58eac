"""Models with no noise."""
