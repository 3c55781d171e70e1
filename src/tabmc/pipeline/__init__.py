"""What the Snakefile needs besides rules. Nothing here is slow to import."""
