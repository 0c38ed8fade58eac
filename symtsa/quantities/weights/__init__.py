"""A series in terms of its shocks, and the reverse."""
