"""One module a question of the article, each returning a table."""
