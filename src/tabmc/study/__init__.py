"""Study files: read, checked and resolved into what to train."""
