"""Roll an expression."""

from dataclasses import dataclass

from luktao_rules.chance import RollDie
from luktao_rules.dice.expression import Dice, Expression, dice_in, evaluate
from luktao_rules.dice.limits import MOST_DICE
from luktao_rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Throw:
    """How one group of dice fell. A die added by an explosion follows the one that exploded."""

    dice: Dice
    faces: tuple[int, ...]
    dropped: frozenset[int]
    """Positions in `faces`."""

    @property
    def total(self) -> int:
        return sum(self.faces) - sum(self.faces[position] for position in self.dropped)


@dataclass(frozen=True, slots=True)
class Result:
    expression: Expression
    throws: tuple[Throw, ...]
    total: int

    @property
    def success(self) -> bool | None:
        """Whether the total passes the comparison, if there is one."""
        comparison = self.expression.comparison
        return comparison.holds(self.total) if comparison else None


def roll(expression: Expression, die: RollDie) -> list[Result]:
    """One result for each repeat."""
    cup = _Cup(die)
    cup.add(expression.repeats * sum(dice.count for dice in dice_in(expression.term)))
    return [cup.roll(expression) for _ in range(expression.repeats)]


class _Cup:
    """Throws dice, and counts each against the limit before it falls."""

    def __init__(self, die: RollDie) -> None:
        self._die = die
        self._used = 0

    def add(self, count: int) -> None:
        self._used += count
        if self._used > MOST_DICE:
            raise Refusal("dice.too_many", limit=MOST_DICE)

    def roll(self, expression: Expression) -> Result:
        throws = []

        def total_of(dice: Dice) -> int:
            throws.append(self._throw(dice))
            return throws[-1].total

        total = evaluate(expression.term, total_of)
        return Result(expression, tuple(throws), total)

    def _throw(self, dice: Dice) -> Throw:
        sides = dice.faces
        faces = []
        for _ in range(dice.count):
            faces.append(sides[self._die(dice.sides) - 1])
            while dice.explodes and faces[-1] == sides[-1]:
                self.add(1)
                faces.append(sides[self._die(dice.sides) - 1])
        return Throw(dice, tuple(faces), _dropped(dice, faces))


def _dropped(dice: Dice, faces: list[int]) -> frozenset[int]:
    if not dice.selections:
        return frozenset()
    ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=True)
    kept = dice.kept_ranks(len(faces))
    return frozenset(ranked[: kept.start] + ranked[kept.stop :])
