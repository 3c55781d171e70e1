"""The `tabmc` command."""
