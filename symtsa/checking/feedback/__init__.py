"""What a verdict says: the right answer and the slip."""
