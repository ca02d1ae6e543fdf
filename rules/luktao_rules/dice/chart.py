"""Group a distribution into a few bars."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate, groupby
from math import gcd
from typing import NamedTuple

from luktao_rules.dice.odds import Distribution

_THIN_TAIL = 2_000
"""A tail that comes up less than once in this many rolls earns no bars of its own."""


class Bucket(NamedTuple):
    lowest: int
    highest: int
    chance: Fraction


def buckets(distribution: Distribution, most: int = 11) -> list[Bucket]:
    """At most `most` ranges, lowest first, that hold every possible total between them.

    They are equally wide, except that the first and last take in any long, thin tail.
    """
    totals = list(distribution.ways)
    groups = [[total] for total in totals]
    if len(totals) > most:
        start, end = _body(distribution)
        # Totals that come in steps, like those of d20*10, would otherwise fill the bars unevenly.
        step = gcd(*(total - start for total in totals))
        width = step * _width((end - start) // step + 1, most)
        bars = groupby(totals, lambda total: (min(max(total, start), end) - start) // width)
        groups = [list(group) for _, group in bars]
    return [
        Bucket(
            group[0],
            group[-1],
            Fraction(sum(distribution.ways[total] for total in group), distribution.outcomes),
        )
        for group in groups
    ]


def _body(distribution: Distribution) -> tuple[int, int]:
    """The range of totals to spread the bars over."""
    totals = list(distribution.ways)
    running = list(accumulate(distribution.ways.values()))
    tail = distribution.outcomes // _THIN_TAIL
    start = totals[bisect_right(running, tail)]
    end = totals[bisect_left(running, distribution.outcomes - tail)]
    tails_are_long = 4 * (end - start) < 3 * (totals[-1] - totals[0])
    return (start, end) if tails_are_long else (totals[0], totals[-1])


def _width(span: int, most: int) -> int:
    """The narrowest bar that will do, or one that divides the span evenly with one bar fewer."""
    if most > 1 and span % (most - 1) == 0:
        return span // (most - 1)
    return -(-span // most)
