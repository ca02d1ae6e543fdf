"""How the dice have fallen against chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from luktao.table.facts import Entry

UNUSUAL = 2
"""Standard errors. Fair dice stray this far, one way or the other, about one time in twenty."""
_ENOUGH_TO_JUDGE = 20


class Tally(NamedTuple):
    sides: int
    counts: Counter[int]
    """By face."""

    @property
    def dice(self) -> int:
        return self.counts.total()

    @property
    def mean(self) -> float:
        return sum(face * times for face, times in self.counts.items()) / self.dice

    @property
    def fair(self) -> float:
        return (self.sides + 1) / 2

    @property
    def verdict(self) -> str:
        """A message's id."""
        stray = (self.mean - self.fair) / sqrt((self.sides**2 - 1) / 12 / self.dice)
        if self.dice < _ENOUGH_TO_JUDGE:
            return "history.too_few"
        if abs(stray) < UNUSUAL:
            return "history.ordinary"
        return "history.high" if stray > 0 else "history.low"


def tallies(among: Iterable[Entry]) -> list[Tally]:
    """A tally for each size of die, the commonest first. Secret rolls are left out."""
    fallen: defaultdict[int, list[int]] = defaultdict(list)
    for entry in among:
        for roll in entry.rolls if not entry.secret and entry.command != "pick" else ():
            for sides, faces in roll.dice.items():
                fallen[sides] += faces
    found = (Tally(sides, Counter(faces)) for sides, faces in fallen.items() if sides > 1 and faces)
    return sorted(found, key=lambda each: (-each.dice, each.sides))
