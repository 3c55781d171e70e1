"""The article: its experiments, claims, figures and editions, on top of the core."""
