"""Turns facts into words, in the language and the view of whoever reads them."""
