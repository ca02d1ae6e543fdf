"""How much one expression may ask for."""

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_REPEATS = 20
MOST_CHARACTERS = 200
MOST_NESTING = 10
LARGEST_NUMBER = 10**15

MOST_ODDS_MICROSECONDS = 50_000
"""Held against an estimate made beforehand, so every machine refuses the same questions."""
