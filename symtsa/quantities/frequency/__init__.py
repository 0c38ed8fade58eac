"""Functions of a frequency or of z."""
