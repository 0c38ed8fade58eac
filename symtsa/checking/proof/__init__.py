"""The judging of one link over its whole range."""
