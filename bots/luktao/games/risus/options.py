"""Reads what someone wants to roll: a cliché, with pump, luck, gear and the rest."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from luktao.engine import cast
from luktao.games.risus.grammar import RATING
from luktao.games.risus.views import Ctx, Hero
from luktao.text.catalog import vocabulary
from luktao.text.terms import Flag, Folded, Names, Number, Pattern, Term
from luktao_rules.refusal import Refusal
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.sheet import MOST_DICE, Gear

_BONUS = re.compile(r"[+-][0-9]{1,6}")
_DIGITS = re.compile(r"[0-9]{1,6}")
_MOST_GEAR_A_ROLL = 4


class _Pump(Number):
    """`ปั๊ม 2`, or `ปั๊มสอง` from a keyboard whose digits are on another page."""

    def __init__(self) -> None:
        super().__init__(after="pump", default=1, sign="+", most=2)

    def matches(self, folded: Folded, at: int) -> Iterator[tuple[int, int]]:
        yield from super().matches(folded, at)
        for start in folded.word_ends(self.leading, at):
            for word, number in vocabulary("numeral").items():
                if folded.text.startswith(word, start):
                    yield start + len(word), int(number)


class _Bonus(Term[int]):
    """`+2`, `+ 2` or `-1`. A dash that stands apart only leads into the narration."""

    def matches(self, folded: Folded, at: int) -> Iterator[tuple[int, int]]:
        found = folded.match(_BONUS, at)
        if not found and folded.text.startswith("+", at):
            found = folded.match(_DIGITS, at + 1)
        if found:
            yield found.end(), int(found[0])


def cliche_names(ctx: Ctx, heroes: Iterable[Hero], *, optional: bool = False) -> Names[str]:
    return cast.names_on_sheets(
        ctx, heroes, lambda sheet: [each.name for each in sheet.cliches], optional=optional
    )


class Options:
    def __init__(self, ctx: Ctx, heroes: list[Hero]) -> None:
        self.ctx = ctx
        self.cliche = cliche_names(ctx, heroes)
        self.none = Flag("none")
        self.rating = Pattern(RATING)
        self.pump = _Pump()
        self.lucky = Number(after="lucky", default=1, sign="+", most=2)
        self.bonus = _Bonus(most=_MOST_GEAR_A_ROLL)
        self.half = Flag("half")
        self.inappropriate = Flag("inappropriate")
        gear = {each.name: each for hero in heroes for each in hero.sheet.gear}
        gear |= {str(each): each for each in gear.values()}
        veiled = any(not cast.may_read(ctx, hero) for hero in heroes)
        self.gear = Names(gear, _MOST_GEAR_A_ROLL, optional=True, exact=veiled)
        nicknames = {hero.sheet.lucky_name: 1 for hero in heroes if hero.sheet.lucky_name}
        self.lucky_name = Names(nicknames, exact=True)

    @property
    def terms(self) -> tuple[Term[Any], ...]:
        return self.cliche, self.none, self.rating, *self.boosts

    @property
    def boosts(self) -> tuple[Term[Any], ...]:
        return (
            self.gear,
            self.lucky_name,
            self.pump,
            self.lucky,
            self.bonus,
            self.half,
            self.inappropriate,
        )

    def suits(self, hero: Hero) -> bool:
        return not self.cliche.value or bool(hero.sheet.find(self.cliche.value))

    def chosen(self, hero: Hero) -> str | None:
        """The cliché named, or the one there is no need to name. None if they must say."""
        if self.cliche.value:
            if not self.suits(hero):
                raise Refusal("risus.not_their_cliche", name=hero.name, cliche=self.cliche.value)
            return self.cliche.value
        usable = hero.sheet.usable()
        if self.none or not usable:
            return NO_CLICHE
        return usable[0].name if len(usable) == 1 or not cast.may_read(self.ctx, hero) else None

    def move(self, cliche: str) -> Move:
        if sum(self.lucky.values) > 1:
            raise Refusal("risus.roll.one_lucky_shot")
        if len(self.pump.values) > 1:
            raise Refusal("risus.roll.one_pump")
        if any(each < 0 for each in self.bonus.values):
            raise Refusal("risus.roll.no_minus")
        gear = list({each.name: each for each in self.gear.values if each.bonus}.values())
        gear += [Gear("", each) for each in self.bonus.values if each]
        if sum(each.bonus for each in gear) > MOST_DICE:
            raise Refusal("risus.roll.bonus_too_big", most=MOST_DICE)
        lucky = bool(self.lucky.value or self.lucky_name)
        move = Move(cliche, self.pump.value or 0, lucky, gear, bool(self.half))
        if self.inappropriate and cliche != NO_CLICHE:
            move.fit = "inappropriate" if self.ctx.is_gm else "asked"
        return move
