"""Dice notation: read it, roll it, show what fell, and work out its odds."""
