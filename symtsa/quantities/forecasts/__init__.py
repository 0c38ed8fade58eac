"""Projections, and their errors."""
