"""Who and what `/odds` is asked about in Risus."""

from typing import Annotated

from msgspec import Struct

from luktao.games.risus.aliases import View
from luktao.games.risus.wishes import Wish, WishTerms
from luktao.play import cast
from luktao.play.naming import by_name
from luktao.reading.scanner import sides_in
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, Number
from luktao.reading.typed import Typed
from luktao.slots.lineups import with_kin
from luktao.table.figure import Figure
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal
from luktao_rules.risus.sheet import MOST_DICE


class Asked(Struct):
    """One side: a character, or with none, a number of dice."""

    who: int
    dice: int
    wish: Wish
    is_mine: bool
    kin: list[int] = []
    """The rest of a group that was named, who are reckoned as its team."""


class _Matchup(Struct):
    sides: list[Asked]
    target: int | None


def _matchup(typed: Typed[View]) -> _Matchup:
    parts = sides_in(typed.text)
    if parts[2:]:
        raise Refusal("risus.odds.usage")
    target = Number(after="tn")
    sides = [_read_side(typed, part, target) for part in parts]
    if not (parts[1:] or sides[0].is_mine or target):
        sides.insert(0, _read_side(typed, "", target))
    typed.accept()
    return _Matchup(sides, target.value)


def _read_side(typed: Typed[View], text: str, target: Number) -> Asked:
    view, everyone = typed.view, by_name(typed.view)
    typed.read_part(text, probe := Names(everyone, exact=True))
    mine = view.own if probe else _owner_of_cliche(typed, text) or view.own
    named, dice = Names(with_kin(view, everyone)), Number(most=2)
    wish = WishTerms(view, probe.values or [*filter(None, [mine])])
    terms = (named, *wish.terms) if probe else (*wish.terms, named)
    if unknown := typed.read_part(text, *terms, target, dice):
        raise Refusal("character.unknown", typed=one_line(unknown, 40))
    if not target:
        target.values = dice.values[:1] if wish.cliche else dice.values[1:]
    if dice.value is not None and not (named or wish.cliche):
        if not 1 <= dice.value <= MOST_DICE:
            raise Refusal("risus.sheet.bad_rating", name=dice.value, most=MOST_DICE)
        return Asked(0, dice.value, wish.result(), is_mine=True)
    if not (group := named.value or [*filter(None, [mine])]):
        raise Refusal("risus.odds.usage")
    hero, *kin = group
    cast.readable(view, hero)
    return Asked(hero.id, 0, wish.result(), hero is mine, [each.id for each in kin])


def _owner_of_cliche(typed: Typed[View], text: str) -> Figure | None:
    """The speaker's character if it has the cliché named, or else the first that has."""
    view = typed.view
    heroes = filter(None, map(view.with_sheet, [*filter(None, [view.own]), *view.figures][::-1]))
    owner = Names({each.name: hero for hero in heroes for each in hero.sheet.cliches}, exact=True)
    typed.read_part(text, owner)
    return owner.value


AskedOdds = Annotated[_Matchup, Slot(parse=_matchup)]
