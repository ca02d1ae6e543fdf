"""What Status commands look for in their arguments."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import cycle
from typing import Annotated, Any, Literal

from msgspec import Struct

from luktao.games.status import notation
from luktao.games.status.aliases import Hero, View
from luktao.play import cast, fights
from luktao.play.naming import by_name
from luktao.reading.scanner import pluck, split_at
from luktao.reading.slots import Menu, NothingToActOn, Slot, a_number
from luktao.reading.terms import Folded, Names, Number, OneOf, Term
from luktao.reading.typed import Typed
from luktao.slots.belongings import dropped, new_thing
from luktao.slots.characters import on_sheets
from luktao.slots.lineups import with_kin
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal
from luktao_rules.status.sheet import COMPARABLE, HIGHEST, POOLS, VALUES, Item, Skill

_USUAL_AWARDS = (1, 2, 3, 5, 10)


def stats(among: Iterable[str] = COMPARABLE, most: int = 1) -> OneOf:
    return OneOf(among, most, kind="stat")


def skill_of_one(heroes: Callable[[View], Iterable[Figure]]) -> Slot:
    return Slot(lambda view: on_sheets(view, heroes(view), lambda sheet: sheet.skills).anywhere())


OwnSkill = Annotated[str, skill_of_one(lambda view: filter(None, [view.own]))]
PlayableSkill = Annotated[str, skill_of_one(lambda view: view.playable)]


def skill_named(hero: Hero, name: str) -> Skill | None:
    skill = hero.sheet.skill(name)
    if name and not skill:
        raise cast.not_carried(hero, name)
    return skill


class Amounts(Term[str | int]):
    """`2`, `sp`, `sp 1` or `hp 2 sp 1`."""

    def __init__(self, sign: str) -> None:
        super().__init__(most=2 * len(POOLS))
        self._pool, self._number = stats(POOLS), Number(sign=sign)

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, str | int]]:
        return [*self._pool.matches(folded, at), *self._number.matches(folded, at)]

    def result(self) -> Any:
        """By pool, the amount or None. A number alone is HP."""
        numbers = [each for each in self.values if isinstance(each, int)]
        pools = [each for each in self.values if isinstance(each, str)] or ["hp"] * bool(numbers)
        if len(numbers) > len(pools):
            raise Refusal("status.too_many_amounts")
        return dict(zip(pools, cycle(numbers or [None]), strict=False)) or None


TwoStats = Annotated[tuple[str, ...], Slot(lambda view: stats(most=2))]
FightersItem = Annotated[str, Slot(lambda v: on_sheets(v, fights.fighters(v), v.system.items))]
FightersSkill = Annotated[str, skill_of_one(fights.fighters)]


def in_danger(view: View) -> list[Figure]:
    """Those for whom a hit is waiting, and whom the speaker plays."""
    threats = view.scene.fight.threats if view.scene.fight else []
    return view.answers_for(who for threat in threats for who in threat.awaited)


def threatened(view: View) -> list[Figure]:
    if heroes := in_danger(view):
        return heroes
    raise NothingToActOn("status.threat.none")


ANSWERS_AHEAD = "flee", "take_it"


def _unless_a_skill(typed: Typed[View]) -> object:
    """No answer if the word is the name of their own skill, such as Escape."""
    own = on_sheets(typed.view, filter(None, [typed.view.own]), lambda sheet: sheet.skills)
    own.exact = own.optional = True
    return typed.found["answer"] if typed.read_part(typed.text, own) else None


ThreatenedSkill = Annotated[str, skill_of_one(threatened)]
AnswerAhead = Annotated[
    Literal["flee", "take_it"], Slot(lambda view: OneOf(ANSWERS_AHEAD), _unless_a_skill)
]


class Matchup(Struct):
    sides: list[list[int]]
    piloted: bool


def _matchup(typed: Typed[View]) -> Matchup | None:
    """None for the fight that is going on."""
    if typed.empty and typed.view.scene.fight:
        return None
    text = pluck(typed.text, piloted := stats(["plt"]))
    sides = [[each.id for each in side] for side in _sides(typed, text)]
    typed.accept()
    return Matchup(sides, bool(piloted))


def _sides(typed: Typed[View], text: str) -> list[list[Figure]]:
    sides, view = [], typed.view
    for part in split_at(text, "vs"):
        if typed.read_part(part, named := Names(with_kin(view, by_name(view)), limits.CHARACTERS)):
            raise Refusal("status.odds.usage")
        groups = named.values
        sides.append([each for group in groups for each in group])
    if len(sides) > 1:
        return sides
    if len(groups) == 2:
        return groups
    able = [each for each in view.in_scene if not view.has_fallen(each)]
    ours = [view.own] if view.own else [each for each in able if not each.is_foe]
    return [ours, sides[0] or [each for each in able if each.is_foe][:1]]


AskedMatchup = Annotated[Matchup | None, Slot(parse=_matchup)]


def _ask_how_much(view: View) -> Menu:
    return Menu("status.exp.how_much", [(f"+{each} EXP", each) for each in _USUAL_AWARDS])


@cache
def _from_word() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){any_word('option', ['from'])}(?![a-z])", re.IGNORECASE)


def _new_skill(typed: Typed[View]) -> Skill:
    view, hero = typed.view, cast.readable(typed.view, typed.found["hero"])
    text = new_thing(typed, view.system.abilities)
    old = on_sheets(view, [hero], view.system.abilities)
    if word := _from_word().search(text, 1):
        name, origin = text[: word.start()], text[word.end() :]
        rest = typed.read_part(origin, old)
        if old:
            text = f"{name} {rest}"
        elif name.endswith(" "):
            raise cast.not_carried(hero, origin)
    new = notation.read_skill(text)
    if not new.name:
        raise Refusal("status.skill.usage")
    if old or new.boosts or new.sp or new.passive or notation.power_in(new).is_known:
        typed.accept()
    typed.found["upgrades"] = old.value
    return new


Award = Annotated[int, Slot(lambda view: Number(signed=True), ask=_ask_how_much)]
ValuesToRaise = Annotated[tuple[str, ...], Slot(lambda view: stats(VALUES, len(VALUES)))]
Steps = Annotated[tuple[int, ...], a_number(signed=True, most=len(VALUES))]
NewSkill = Annotated[Skill, Slot(parse=_new_skill)]
DroppedSkill = Annotated[str, dropped(lambda view: view.system.abilities)]


def _items(typed: Typed[View]) -> list[Item]:
    text = new_thing(typed, typed.view.system.items)
    items = [notation.read_item(each) for each in notation.split_list(text)]
    if not items or not all(each.name for each in items):
        raise Refusal("status.item.usage")
    if any(each.attack or each.passive for each in items):
        typed.accept()
    return items


NewItems = Annotated[list[Item], Slot(parse=_items)]
Restored = Annotated[dict[str, int | None] | None, Slot(lambda v: Amounts("+"))]
Lost = Annotated[dict[str, int | None] | None, Slot(lambda view: Amounts("-"))]


def fight_options(view: View, text: str) -> tuple[dict[str, int], str]:
    piloted, rounds = stats(["plt"]), Number(after="rounds")
    text = pluck(text, piloted, rounds)
    if not rounds:
        text = pluck(text, rounds := Number(before="rounds"))
    if rounds and not 1 <= rounds.values[0] <= HIGHEST:
        raise Refusal("status.out_of_range", what=view.t.option("rounds"), least=1, most=HIGHEST)
    return {"piloted": int(bool(piloted)), "rounds": rounds.value or 0}, text
