"""Tables in, pictures out. No statistics are computed here."""
