"""A chart for each kind of die, with what chance would give drawn across it."""

from math import sqrt
from typing import NamedTuple

from luktao.play import fairness
from luktao.play.game_view import AnyView

ENTRIES_COUNTED = 1000
_CHARTS = 6
_MOST_BARS = 20
_RANGES = 10


class Bar(NamedTuple):
    faces: str
    times: int
    expected: float
    spread: float
    """How far from `expected` a fair die's count usually stays."""


class Chart(NamedTuple):
    tally: fairness.Tally
    bars: list[Bar]
    top: float


def charts(view: AnyView) -> tuple[list[Chart], bool]:
    """The charts, and whether they count the whole journal."""
    counted = view.open_entries(ENTRIES_COUNTED)
    return list(map(_chart, fairness.tallies(counted)[:_CHARTS])), len(counted) < ENTRIES_COUNTED


def _chart(tally: fairness.Tally) -> Chart:
    sides, dice = tally.sides, tally.dice
    count = sides if sides <= _MOST_BARS else _RANGES
    times = [0] * count
    for face, fallen in tally.counts.items():
        # An imported roll may have any face.
        times[min(max((face * count - 1) // sides, 0), count - 1)] += fallen
    bars = []
    for at in range(count):
        above, last = at * sides // count, (at + 1) * sides // count
        chance = (last - above) / sides
        spread = fairness.UNUSUAL * sqrt(dice * chance * (1 - chance))
        faces = str(last) if count == sides else f"≤{last}"
        bars.append(Bar(faces, times[at], dice * chance, spread))
    return Chart(tally, bars, max(max(each.times, each.expected + each.spread) for each in bars))
