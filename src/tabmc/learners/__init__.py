"""Learners, as compiled loops that read like their pseudocode."""
