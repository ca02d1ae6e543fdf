"""All that an adapter knows of the game, and all that the game knows of a platform."""
