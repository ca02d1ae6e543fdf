"""Game mechanics, with no I/O, clock, randomness or human language of their own."""
