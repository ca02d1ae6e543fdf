"""The commands that work the same in every game."""
