"""The exact odds of a dice expression."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from luktao_rules.dice import counting
from luktao_rules.dice.expression import (
    ARITHMETIC,
    Bracketed,
    Comparison,
    Dice,
    Expression,
    Negated,
    Operation,
    Term,
    dice_in,
)
from luktao_rules.dice.limits import MOST_ODDS_MICROSECONDS
from luktao_rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Distribution:
    ways: Mapping[int, int]
    """Each possible total, lowest first, with the number of ways to roll it."""
    outcomes: int
    comparison: Comparison | None

    @property
    def lowest(self) -> int:
        return min(self.ways)

    @property
    def highest(self) -> int:
        return max(self.ways)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * ways for total, ways in self.ways.items()), self.outcomes)

    @property
    def success(self) -> Fraction | None:
        """The chance of passing the comparison, if there is one."""
        if self.comparison is None:
            return None
        passing = sum(ways for total, ways in self.ways.items() if self.comparison.holds(total))
        return Fraction(passing, self.outcomes)


def distribution(expression: Expression) -> Distribution:
    """The odds of one roll, however often the expression repeats it."""
    if any(dice.explodes for dice in dice_in(expression.term)):
        raise Refusal("dice.odds_exploding")
    estimate = _estimate(expression.term)
    if estimate.cost + estimate.cost_to_summarise > MOST_ODDS_MICROSECONDS:
        raise Refusal("dice.odds_too_dear", limit=MOST_ODDS_MICROSECONDS // 1000)
    ways = dict(sorted(_ways(expression.term).items()))
    return Distribution(ways, sum(ways.values()), expression.comparison)


def _ways(term: Term) -> Mapping[int, int]:
    match term:
        case int():
            return {term: 1}
        case Dice(count, sides):
            kept = term.kept_ranks(count)
            if len(kept) == count:
                ways = counting.ways_to_sum(count, sides)
            else:
                ways = counting.ways_to_keep(count, sides, kept)
            return dict(enumerate(ways, start=len(kept) * term.faces[0]))
        case Negated():
            return {-total: ways for total, ways in _ways(term.inner).items()}
        case Bracketed():
            return _ways(term.inner)
        case Operation():
            return _combine(_ways(term.left), term.sign, _ways(term.right))


def _combine(left: Mapping[int, int], sign: str, right: Mapping[int, int]) -> Mapping[int, int]:
    apply = ARITHMETIC[sign]
    combined: defaultdict[int, int] = defaultdict(int)
    for right_total, right_ways in right.items():
        for left_total, left_ways in left.items():
            combined[apply(left_total, right_total)] += left_ways * right_ways
    return combined


class _Estimate(NamedTuple):
    """Upper bounds on a term's distribution, and the microseconds that it takes to work out."""

    lowest: int
    highest: int
    totals: int
    bits: int
    cost: float

    @property
    def cost_to_summarise(self) -> float:
        return self.totals * (1.2 + self.bits / 2_000)


def _estimate(term: Term) -> _Estimate:
    match term:
        case int():
            return _Estimate(term, term, totals=1, bits=0, cost=0)
        case Dice(count, sides):
            kept = term.kept_ranks(count)
            if len(kept) == count:
                cost = counting.cost_to_sum(count, sides)
            else:
                cost = counting.cost_to_keep(count, sides, kept)
            lowest, highest = len(kept) * term.faces[0], len(kept) * term.faces[-1]
            bits = counting.bits_in_ways(count, sides)
            return _Estimate(lowest, highest, highest - lowest + 1, bits, cost)
        case Negated():
            return _estimate(Operation(0, "-", term.inner))
        case Bracketed():
            return _estimate(term.inner)
        case Operation():
            return _estimate_operation(_estimate(term.left), term.sign, _estimate(term.right))


def _estimate_operation(left: _Estimate, sign: str, right: _Estimate) -> _Estimate:
    right_ends = [right.lowest, right.highest]
    if sign == "/" and right.lowest <= 0 <= right.highest:
        right_ends = [-1, 1]
    apply = ARITHMETIC[sign]
    ends = [apply(one, other) for one in (left.lowest, left.highest) for other in right_ends]
    pairs = left.totals * right.totals
    bits = left.bits + right.bits
    cost = left.cost + right.cost + pairs * (0.2 + bits / 5_000 + left.bits * right.bits / 1e6)
    return _Estimate(min(ends), max(ends), min(pairs, max(ends) - min(ends) + 1), bits, cost)
