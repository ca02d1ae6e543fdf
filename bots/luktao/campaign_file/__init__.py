"""The campaign as one file, which moves between groups and platforms."""
