"""Off-policy evaluation of a log: estimates, diagnostics and a verdict."""
