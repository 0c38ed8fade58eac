"""From the text of a model to a `System`."""
