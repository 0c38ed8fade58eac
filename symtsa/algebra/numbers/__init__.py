"""Exact scalars, polynomials and matrices, on python-flint."""
