"""From tables and prose to HTML and PDF."""
