"""What the names in a claim or a question stand for."""
