"""The odds of Risus rolls, contests and fights."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from luktao_rules.refusal import Refusal
from luktao_rules.risus.odds import Pool, Side, contest, fight, reach


def percent(chance, places=2):
    return f"{float(chance):.{places}%}"


def lone(dice, **options):
    return Side((dice,), **options)


def test_target_number_figures():
    assert reach(Pool(3), 10) == Fraction(135, 216)
    assert reach(Pool(4), 15) == Fraction(575, 1296)
    assert reach(Pool(6), 30) == Fraction(918, 46656)


def test_contest_figures():
    assert [percent(part) for part in contest(Pool(3), Pool(3))] == ["45.36%", "9.28%", "45.36%"]
    assert [percent(part) for part in contest(Pool(4), Pool(3))[:2]] == ["74.28%", "6.55%"]


def test_fight_figures():
    assert fight(lone(2), lone(1)) == Fraction(191, 201)
    assert fight(lone(3), lone(2)) == Fraction(2628665, 2863982)
    assert percent(fight(lone(3), lone(4)), 4) == "10.4969%"
    assert percent(fight(lone(3, damage=3), lone(4))) == "23.31%"


@cache
def every_total(pool):
    return Counter(
        sum(faces[: pool.dice]) + 6 * faces[pool.dice :].count(6)
        for faces in product(range(1, 7), repeat=pool.dice + pool.helpers)
    )


POOLS = [Pool(1), Pool(4), Pool(1, 3), Pool(3, 2)]


@pytest.mark.parametrize("pool", POOLS)
def test_r23_reach_agrees_with_every_outcome(pool):
    totals = every_total(pool)
    for target in range(-2, 33):
        reaching = sum(ways for total, ways in totals.items() if total >= target)
        assert reach(pool, target) == Fraction(reaching, totals.total())


@pytest.mark.parametrize(("a", "b"), list(product(POOLS, repeat=2)))
def test_r13_contest_agrees_with_every_outcome(a, b):
    margins = Counter()
    for (ours, ways), (theirs, times) in product(every_total(a).items(), every_total(b).items()):
        margins[(ours > theirs) - (ours < theirs)] += ways * times
    assert contest(a, b) == tuple(Fraction(margins[sign], margins.total()) for sign in (1, 0, -1))


@cache
def played_out(ours, theirs):
    """Our chance in unrounded fractions, given what each side rolls after each of its losses."""
    if not ours or not theirs:
        return Fraction(bool(ours))
    win, draw, lose = contest(Pool(*ours[0]), Pool(*theirs[0]))
    return (win * played_out(ours, theirs[1:]) + lose * played_out(ours[1:], theirs)) / (1 - draw)


def dwindling(dice):
    return tuple((left, 0) for left in range(dice, 0, -1))


@pytest.mark.parametrize(
    ("side", "damage", "stages"),
    [
        pytest.param(lone(2, bonus=(2,)), 1, ((4, 0), (3, 0)), id="R4 gear is never lost"),
        pytest.param(lone(4), 3, ((4, 0), (1, 0)), id="R17 three dice at a blow"),
        pytest.param(
            Side((3, 2, 2)),
            1,
            ((3, 4), (2, 4), (1, 4), (1, 3), (1, 2)),
            id="R25 the strongest takes the loss, the earliest on a tie",
        ),
        pytest.param(
            Side((3, 1, 2, 3), bonus=(0, 5, 0, 1)),
            3,
            ((3, 12), (3, 1)),
            id="R26 survivors lose a die and follow the strongest",
        ),
        pytest.param(Side((2, 3)), 3, ((2, 3), (2, 0)), id="R28 the last carries on at no cost"),
    ],
)
def test_a_side_declines_by_the_rules(side, damage, stages):
    expected = played_out(stages, dwindling(3))
    assert abs(fight(side, lone(3, damage=damage)) - expected) < 1e-70
    assert abs(fight(lone(3, damage=damage), side) - (1 - expected)) < 1e-70


def test_r25_the_doubled_roll_is_spent_even_on_a_draw_and_leaves_gear_single():
    ours, theirs = ((3, 0), (2, 0)), dwindling(3)
    win, draw, lose = contest(Pool(5), Pool(3))
    expected = (
        win * played_out(ours, theirs[1:])
        + draw * played_out(ours, theirs)
        + lose * played_out(ours[1:], theirs)
    )
    assert fight(lone(2, bonus=(1,), doubled=True), lone(3)) == expected
    assert fight(lone(3), lone(2, bonus=(1,), doubled=True)) == 1 - expected


def test_a_long_fight_is_right_to_seventy_places():
    assert abs(fight(lone(9), lone(10)) - played_out(dwindling(9), dwindling(10))) < 1e-70
    assert abs(fight(lone(20), lone(20)) - Fraction(1, 2)) < 1e-70


def test_a_typical_team_fits():
    helpers_by_leader = {4: [8], 3: [8], 2: [8, 7, 6], 1: [6, 5, 4, 3]}
    stages = tuple((dice, n) for dice, helpers in helpers_by_leader.items() for n in helpers)
    assert abs(fight(Side((4, 3, 3, 2)), lone(7)) - played_out(stages, dwindling(7))) < 1e-70


def test_only_a_certain_outcome_is_zero_or_one():
    assert (fight(lone(1), lone(6)), fight(lone(6), lone(1))) == (0, 1)
    assert (fight(lone(3), lone(20)), fight(lone(20), lone(3))) == (0, 1)
    assert 0 < fight(lone(4), lone(20)) < 1e-30
    assert 0 < 1 - fight(lone(50), lone(9)) < 1e-30


@pytest.mark.parametrize(
    ("question", "sides", "code"),
    [
        (reach, (Pool(0), 5), "dice.odds_no_dice"),
        (reach, (Pool(10**400), 5), "dice.too_many"),
        (reach, (Pool(500, 500), 5), "dice.odds_sides_too_dear"),
        (contest, (Pool(1000), Pool(1000)), "dice.odds_sides_too_dear"),
        (fight, (Side(()), lone(3)), "dice.odds_no_dice"),
        (fight, (lone(3), Side((3, 0))), "dice.odds_no_dice"),
        (fight, (lone(10**400), lone(3)), "dice.too_many"),
        (fight, (lone(100), lone(100)), "dice.odds_sides_too_dear"),
    ],
)
def test_refuses_what_it_cannot_count(question, sides, code):
    with pytest.raises(Refusal) as refusal:
        question(*sides)
    assert refusal.value.code == code
