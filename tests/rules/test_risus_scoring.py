"""Under each scoring, the odds are those of the very code that rolls and scores the dice."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod

import pytest

from luktao_rules.refusal import Refusal
from luktao_rules.risus import advancement
from luktao_rules.risus.odds import Pool, Side, contest, fight, reach
from luktao_rules.risus.scoring import EVENS, HIGHEST, LONGEST_RUN, SCORINGS, SUM, Dice
from luktao_rules.risus.sheet import Cliche, Sheet

each_scoring = pytest.mark.parametrize("scoring", SCORINGS, ids=lambda each: each.name)


@cache
def every_run(scoring, sides):
    """Each way that one die can fall, with its chance: `throw` is fed faces until it wants none."""
    runs, unfinished = [], [()]
    while unfinished:
        faces = unfinished.pop()
        feed = list(faces)
        try:
            (run,) = scoring.throw(Dice(1, sides), lambda _, feed=feed: feed.pop(0))
            runs.append((run, Fraction(1, sides ** len(faces))))
        except IndexError:
            unfinished += [(*faces, face) for face in range(1, sides + 1)]
    return runs


@cache
def every_score(scoring, number, sides, helping):
    # Runs that begin alike and score alike are one case, or a d8's would be too many.
    alike, example = Counter(), {}
    for run, chance in every_run(scoring, sides):
        alike[key := (run[0], scoring.score([run]))] += chance
        example[key] = run
    scores = Counter()
    for fall in product(alike, repeat=number):
        score = scoring.score([example[each] for each in fall], helping=helping)
        scores[score] += prod(alike[each] for each in fall)
    return scores


@cache
def every_total(scoring, team):
    totals = every_score(scoring, *team[0], False)
    for member in team[1:]:
        so_far, totals = totals, Counter()
        for (a, p), (b, q) in product(so_far.items(), every_score(scoring, *member, True).items()):
            totals[scoring.together([a, b])] += p * q
    assert totals.total() == 1
    return totals


TEAMS = [((1, 6),), ((3, 6),), ((2, 8),), ((2, 6), (1, 6), (2, 6)), ((2, 8), (2, 8), (1, 6))]


@each_scoring
@pytest.mark.parametrize("team", TEAMS, ids=str)
def test_reach_agrees_with_every_outcome(scoring, team):
    totals = every_total(scoring, team)
    for target in range(max(totals) + 2):
        expected = sum(chance for total, chance in totals.items() if total >= target)
        assert reach(Pool.of(team), target, scoring) == expected


@pytest.mark.parametrize("scoring", [SUM, HIGHEST], ids=lambda each: each.name)
def test_large_dice_agree_with_every_outcome(scoring):
    team = (2, 30), (3, 12), (2, 20)
    totals = every_total(scoring, team)
    for target in range(max(totals) + 2):
        expected = sum(chance for total, chance in totals.items() if total >= target)
        assert reach(Pool.of(team), target, scoring) == expected


@cache
def counted_contest(scoring, ours, theirs):
    margins = Counter()
    for (a, p), (b, q) in product(*(every_total(scoring, each).items() for each in (ours, theirs))):
        margin = a - b or scoring.tie(ours[0][0], theirs[0][0])
        margins[(margin > 0) - (margin < 0)] += p * q
    return margins[1], margins[0], margins[-1]


@each_scoring
def test_contests_agree_with_every_outcome(scoring):
    for ours, theirs in combinations_with_replacement(TEAMS, 2):
        expected = counted_contest(scoring, ours, theirs)
        assert contest(Pool.of(ours), Pool.of(theirs), scoring) == expected
        assert contest(Pool.of(theirs), Pool.of(ours), scoring) == expected[::-1]


@each_scoring
def test_a_whole_fight_agrees_with_its_exchanges(scoring):
    def played_out(ours, theirs):
        if not ours or not theirs:
            return Fraction(bool(ours))
        win, draw, lose = counted_contest(scoring, ours[0], theirs[0])
        after = win * played_out(ours, theirs[1:]) + lose * played_out(ours[1:], theirs)
        return after / (1 - draw)

    # The leader takes each loss, and the helper's one die goes when the team breaks up.
    stages = [((2, 6), (1, 8)), ((1, 6), (1, 8))]
    expected = played_out(stages, [((2, 8),), ((1, 8),)])
    found = fight(Side((2, 1), sides=(6, 8)), Side((2,), sides=(8,)), scoring)
    assert abs(found - expected) < 1e-70


def test_h1_worked_figures():
    assert reach(Pool(1), 1, EVENS) == Fraction(1, 2)
    assert reach(Pool(1), 2, EVENS) == Fraction(1, 12)
    assert reach(Pool(3), 1, EVENS) == Fraction(7, 8)
    assert EVENS.throw(Dice(1), lambda sides: 6) == [[6] * LONGEST_RUN]
    assert EVENS.score([[4], [6, 2], [6, 3], [1]], helping=True) == 3


def test_h2_fewer_dice_take_a_tie():
    assert reach(Pool(3), 6, HIGHEST) == Fraction(91, 216)
    assert contest(Pool(1), Pool(1), HIGHEST).draw == Fraction(1, 6)
    assert contest(Pool(1), Pool(2), HIGHEST) == (Fraction(91, 216), 0, Fraction(125, 216))


@pytest.mark.parametrize(
    ("faces", "gives"), [([5, 4], 0), ([6, 6, 3], 12), ([11, 9, 6], 11), ([7, 6, 6], 12)]
)
def test_h3_a_helper_gives_sixes_or_one_higher_die(faces, gives):
    assert SUM.score([[each] for each in faces], helping=True) == gives


def test_h3_growing_costs_no_points_and_ends_at_six_d30():
    cliche = Cliche("Giant", 4)
    sheet, seen = Sheet([cliche]), []
    for _ in range(13):
        advancement.advance(sheet, [cliche], lambda sides: 6, funky=True)
        seen.append(str(cliche).removeprefix("Giant"))
        sheet.check_limits()
        assert sheet.cost(funky=True) == 24
    assert seen[:5] == ["(5)", "(6)", "(5d8)", "(6d8)", "(5d10)"]
    assert seen[-3:] == ["(5d30)", "(6d30)", "(6d30)"]


def test_h3_a_larger_size_never_takes_the_last_die():
    cliche = Cliche("Giant", 6, lost=5)
    advancement.attempt(cliche, lambda sides: 2, funky=True)
    assert str(cliche) == "Giant(1/5d8)"


@each_scoring
def test_a_large_table_fits_and_a_vast_one_is_refused(scoring):
    assert 0 < fight(Side((4,) * 6), Side((10,)), scoring) < 1
    assert abs(fight(Side((20,)), Side((20,)), scoring) - Fraction(1, 2)) < 1e-70
    with pytest.raises(Refusal):
        fight(Side((100,), sides=(30,)), Side((100,)), scoring)
