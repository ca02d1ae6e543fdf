"""Turns one event at one table into an outcome, with no I/O."""
