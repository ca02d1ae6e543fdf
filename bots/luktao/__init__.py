"""A chat bot that referees tabletop role-playing games."""
