"""What is stored about one group's game, and what each person may see of it."""
