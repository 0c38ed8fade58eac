"""The public classes and functions, and all conversion to and from SymPy."""
