"""Conditions on parameters, and where roots lie under them."""
