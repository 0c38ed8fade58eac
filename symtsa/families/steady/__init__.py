"""Constant coefficients that have always held: ARMA models, sums of them, and vector models."""
