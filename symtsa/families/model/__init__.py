"""A model as data: its equations, letters and conventions."""
