"""Rational sequences, their closed forms, and linear forms in series."""
