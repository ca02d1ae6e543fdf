"""A table in the terminal, played at the keyboard or from a script."""
