"""Worlds: grid maps, Gymnasium tables and the small textbook examples."""
