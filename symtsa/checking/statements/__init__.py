"""The kinds of statement in a claim, each reduced to links."""
