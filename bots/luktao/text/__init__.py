"""Language as such: the catalogs, and one form for text that is to be compared."""
