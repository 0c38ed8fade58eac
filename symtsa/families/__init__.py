"""The model as data, and one folder for each kind of process that solves it."""
