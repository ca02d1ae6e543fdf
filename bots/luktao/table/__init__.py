"""What is stored about one group's game, and how."""
