"""Reading a log and policies from delimited text, as people save or type it."""
