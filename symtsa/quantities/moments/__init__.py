"""Means, covariances, and what is made of them."""
