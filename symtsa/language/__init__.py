"""From trees to models, queries and claims."""
