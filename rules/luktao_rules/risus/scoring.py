"""What a handful of dice is worth. Rolls, teams and odds all ask this one policy."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import comb, log2
from typing import NamedTuple

from luktao_rules.chance import RollDie
from luktao_rules.dice.counting import cost_to_sum, cost_to_sum_any, ways_to_sum, ways_to_sum_any
from luktao_rules.refusal import Refusal

LONGEST_RUN = 8
"""How often one die may be rolled, which keeps the odds exact."""

Run = list[int]
"""One die's face, and then each that it showed on being rolled again."""


class Dice(NamedTuple):
    number: int
    sides: int = 6
    helping: bool = False
    """They are a team member's, and not the leader's."""


class Extent(NamedTuple):
    """How large a list of ways is."""

    scores: int
    bits: float


class Scoring(ABC):
    name: str
    targets: Mapping[int, int]
    """The usual targets, each with the total that is about as hard when dice are added."""
    lowest_target = 2

    def throw(self, dice: Dice, die: RollDie) -> list[Run]:
        return [[die(dice.sides)] for _ in range(dice.number)]

    @abstractmethod
    def score(self, runs: list[Run], *, helping: bool = False) -> int: ...

    def together(self, scores: Iterable[int]) -> int:
        """A team's score, from its members'."""
        return sum(scores)

    def tie(self, ours: int, theirs: int) -> int:
        """From how many dice each leader rolled: above 0 if we take a tie, and 0 for a draw."""
        return 0

    def check_target(self, target: int) -> None:
        if target < self.lowest_target:
            raise Refusal("risus.check.too_low" if self.lowest_target > 1 else "risus.check.zero")

    def as_hard_as(self, target: int, under: "Scoring") -> int:
        """Our target for one that was set under another scoring."""
        total = under.targets[min(under.targets, key=lambda each: abs(each - target))]
        return min(self.targets, key=lambda each: abs(self.targets[each] - total))

    @abstractmethod
    def ways(self, dice: Dice) -> list[int]:
        """The number of ways to make each score, from 0 up."""

    @abstractmethod
    def extent(self, dice: Dice) -> Extent: ...

    @abstractmethod
    def cost(self, dice: Dice) -> float:
        """How long `ways` will take, in microseconds."""

    def ways_together(self, ours: Sequence[int], theirs: Sequence[int]) -> list[int]:
        joined = [0] * (len(ours) + len(theirs) - 1)
        for lowest, times in enumerate(theirs):
            for score, ways in enumerate(ours, lowest) if times else ():
                joined[score] += ways * times
        return joined


class _Sum(Scoring):
    """The game as it is written (R6, R23)."""

    name = "sum"
    targets: Mapping[int, int] = {each: each for each in (5, 10, 15, 20, 30)}

    def score(self, runs: list[Run], *, helping: bool = False) -> int:
        faces = [run[0] for run in runs]
        if not helping:
            return sum(faces)
        return max([6 * faces.count(6), *(face for face in faces if face > 6)])

    def ways(self, dice: Dice) -> list[int]:
        number, sides, helping = dice
        if not helping:
            return [0] * number + ways_to_sum(number, sides)
        ways = [0] * (max(6 * number, sides) + 1)
        for sixes in range(number + 1):
            rest, orders = number - sixes, comb(number, sixes)
            ways[6 * sixes] += orders * 5**rest
            for high in range(7, sides + 1):
                ways[max(6 * sixes, high)] += orders * ((high - 1) ** rest - (high - 2) ** rest)
        return ways

    def extent(self, dice: Dice) -> Extent:
        scores = dice.number + dice.sides - 6 if dice.helping else dice.number * dice.sides
        return Extent(scores + 1, dice.number * log2(dice.sides))

    def cost(self, dice: Dice) -> float:
        return cost_to_sum(dice.number, dice.sides)


class _Evens(Scoring):
    """Evens Up, by D Stahler (H1)."""

    name = "evens"
    targets: Mapping[int, int] = {each: 5 * each for each in range(1, 7)}
    lowest_target = 1

    def throw(self, dice: Dice, die: RollDie) -> list[Run]:
        runs = []
        for _ in range(dice.number):
            runs.append(run := [die(dice.sides)])
            while _is_an_ace(run[-1]) and len(run) < LONGEST_RUN:
                run.append(die(dice.sides))
        return runs

    def score(self, runs: list[Run], *, helping: bool = False) -> int:
        counted = (run for run in runs if not helping or _is_an_ace(run[0]))
        return sum(face % 2 == 0 for run in counted for face in run)

    def ways(self, dice: Dice) -> list[int]:
        sides = dice.sides
        aces = sum(map(_is_an_ace, range(1, sides + 1)))
        odd, plain = (sides + 1) // 2, sides // 2 - aces
        # From a die's last possible roll back to its first.
        one = [odd, plain + aces]
        for rolls_left in range(1, LONGEST_RUN):
            if dice.helping and rolls_left == LONGEST_RUN - 1:
                odd, plain = odd + plain, 0
            one = [odd * sides**rolls_left, *(aces * each for each in one)]
            one[1] += plain * sides**rolls_left
        found = ways_to_sum_any(dice.number, dict(enumerate(one)))
        return [found.get(score, 0) for score in range(max(found) + 1)]

    def extent(self, dice: Dice) -> Extent:
        rolls = dice.number * LONGEST_RUN
        return Extent(rolls + 1, rolls * log2(dice.sides))

    def cost(self, dice: Dice) -> float:
        bits = round(LONGEST_RUN * log2(dice.sides))
        return 20 + cost_to_sum_any(dice.number, LONGEST_RUN + 1, bits)


def _is_an_ace(face: int) -> bool:
    """An ace is rolled again. Even faces above 6 are aces too, or a larger die would be worse."""
    return face >= 6 and face % 2 == 0


class _Highest(Scoring):
    """The single highest die, whoever in a team rolled it (H2)."""

    name = "highest"
    targets: Mapping[int, int] = {4: 5, 5: 10, 6: 15}

    def score(self, runs: list[Run], *, helping: bool = False) -> int:
        return max((run[0] for run in runs), default=0)

    def together(self, scores: Iterable[int]) -> int:
        return max(scores)

    def tie(self, ours: int, theirs: int) -> int:
        return theirs - ours

    def ways(self, dice: Dice) -> list[int]:
        return _from_running_total([face**dice.number for face in range(dice.sides + 1)])

    def ways_together(self, ours: Sequence[int], theirs: Sequence[int]) -> list[int]:
        ends = range(1, max(len(ours), len(theirs)) + 1)
        return _from_running_total([sum(ours[:end]) * sum(theirs[:end]) for end in ends])

    def extent(self, dice: Dice) -> Extent:
        return Extent(dice.sides + 1, dice.number * log2(dice.sides))

    def cost(self, dice: Dice) -> float:
        return dice.sides * (1 + dice.number / 100)


def _from_running_total(at_most: list[int]) -> list[int]:
    return [after - before for before, after in pairwise([0, *at_most])]


SUM, EVENS, HIGHEST = SCORINGS = _Sum(), _Evens(), _Highest()
"""A table stores its scoring as a position in this tuple, so the order must not change."""
