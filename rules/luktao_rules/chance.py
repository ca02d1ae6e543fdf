"""The one way that chance enters the rules."""

from collections.abc import Callable

RollDie = Callable[[int], int]
"""Takes a number of sides and gives a face from 1 to that number."""
