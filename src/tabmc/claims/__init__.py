"""The tutorial's claims: tables in, verdicts out. The words are in report/*/claims.yaml."""
