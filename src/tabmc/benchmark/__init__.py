"""How fast tabmc is, beside the usual Python loop. docs/speed.md gives the method."""
