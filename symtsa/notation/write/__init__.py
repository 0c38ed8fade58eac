"""Exact values to trees, and trees to LaTeX and Unicode."""
