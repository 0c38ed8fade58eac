"""What can be asked of a model, and the one way to its answer."""
