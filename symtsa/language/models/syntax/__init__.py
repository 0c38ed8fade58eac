"""The shapes of a model's statements, before any name has a meaning."""
