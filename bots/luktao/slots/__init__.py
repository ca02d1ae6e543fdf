"""The slots that the shared commands and the games take, and how each is found in a text."""
