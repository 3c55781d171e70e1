"""What each rule of the workflow does: a module with a function `run`, from files to files."""
