"""Luktao beside bare bots on the stock SDKs. Run with `make bench`."""
