"""What someone wants to roll: a cliché, with pump, luck, gear and the rest."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any

from msgspec import Struct

from luktao.games.risus import options
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.ratings import RATING
from luktao.play import cast, fights
from luktao.play.house_rules import turning_on
from luktao.play.pauses import Blocked
from luktao.reading.slots import Slot
from luktao.reading.terms import Flag, Folded, Names, Number, Pattern, Term
from luktao.slots.characters import on_sheets
from luktao.table.figure import Figure
from luktao.text.catalog import vocabulary
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal
from luktao_rules.risus import rolling
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.sheet import MOST_DICE, Gear

_BONUS = re.compile(r"[+-][0-9]{1,6}")
_DIGITS = re.compile(r"[0-9]{1,6}")
_MOST_GEAR_A_ROLL = 4


class Wish(Struct, frozen=True, omit_defaults=True):
    cliche: str | None = None
    """None if it was not said, and `NO_CLICHE` for rolling without one."""
    pump: int = 0
    lucky: bool = False
    gear: tuple[str, ...] = ()
    bonuses: tuple[int, ...] = ()
    half: bool = False
    inappropriate: bool = False
    rating: int | None = None
    """The dice that were typed after the cliché's name."""
    quest: bool = False

    @property
    def is_boosted(self) -> bool:
        return self != Wish(self.cliche, rating=self.rating)

    def suits(self, hero: Hero) -> bool:
        return not self.cliche or bool(hero.sheet.find(self.cliche))

    def cliche_of(self, view: View, hero: Hero) -> str | None:
        """The cliché named, else their only one, or a veiled sheet's best. None to ask."""
        if self.cliche and not self.suits(hero):
            raise Refusal("risus.not_their_cliche", name=hero.name, cliche=self.cliche)
        usable = hero.sheet.usable()
        if self.cliche is not None or not usable:
            return self.cliche or NO_CLICHE
        return usable[0].name if len(usable) == 1 or not view.sheet(hero) else None

    def move(self, ctx: Ctx, hero: Hero, cliche: str) -> Move:
        carried = {each.name: each for each in hero.sheet.gear}
        if missing := [name for name in self.gear if name not in carried]:
            raise cast.not_carried(hero, missing[0])
        gear = [carried[name] for name in self.gear if carried[name].bonus]
        gear += [Gear("", each) for each in self.bonuses]
        if sum(abs(each.bonus) for each in gear) > MOST_DICE:
            raise Refusal("risus.roll.bonus_too_big", most=MOST_DICE)
        move = Move(cliche, self.pump, self.lucky, gear, self.half, quest=self.quest)
        if self.quest and hero.sheet.quest_dice and not options.is_on(ctx.view, options.QUESTING):
            raise Blocked("risus.roll.questing_is_off", turning_on(ctx.t, options.QUESTING))
        if self.inappropriate and cliche != NO_CLICHE:
            move.fit = "inappropriate" if ctx.is_gm else "asked"
        if hero.veiled and not ctx.view.sees_secrets:
            _check_quietly(ctx, hero, move)
        return move


def _check_quietly(ctx: Ctx, hero: Hero, move: Move) -> None:
    """The rules' own refusals count the dice, which for a veiled sheet are the GM's secret."""
    fight = ctx.scene.fight
    try:
        rolling.check(
            hero.sheet,
            move,
            fight.spare(hero.id, move) if fight and hero.id in fight.fighters else 0,
        )
    except Refusal:
        raise Refusal("risus.roll.not_on_veiled", name=hero.name) from None


ANY = Wish()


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


class WishTerms:
    def __init__(self, view: View, heroes: list[Figure], others: Sequence[Figure] = ()) -> None:
        self.cliche = on_sheets(view, heroes, view.system.abilities, others=others)
        self._none, heroes = Flag("none"), [*heroes, *others]
        self._rating = Pattern(RATING, lambda found: int(found["now"]))
        self._gear = on_sheets(
            view, heroes, lambda s: s.gear, _MOST_GEAR_A_ROLL, optional=True, also_written=str
        )
        known = view.known
        sheets = list(filter(None, map(known.sheet, heroes)))
        for own in (cliche for sheet in sheets for cliche in sheet.cliches):
            # `Cook 3d6` only repeats the dice of Cook(3).
            self.cliche.take_for(name_key(f"{own.name}{own.dice}d{own.sides}"), own.name)
        self._lucky_name = Names({s.lucky_name: 1 for s in sheets if s.lucky_name}, exact=True)
        self._pump, self._bonus = _Pump(), _Bonus(most=_MOST_GEAR_A_ROLL)
        self._lucky = Number(after="lucky", default=1, sign="+", most=2)
        self._half, self._odd = Flag("half"), Flag("inappropriate")
        named, counted = (self._gear, self._lucky_name), (self._pump, self._lucky, self._bonus)
        # For anyone without such dice, a quest is only narration.
        self._quest = Number(after="quest", default=1, sign="+", most=2)
        questing = [self._quest] if any(each.quest_dice for each in sheets) else []
        self.boosts: tuple[Term[Any], ...] = *named, *counted, *questing, self._half, self._odd
        for each in self.boosts:
            each.anywhere()
        self.cliche.anywhere(within_words=True)
        self.terms: tuple[Term[Any], ...] = self.cliche, self._none, self._rating, *self.boosts

    def result(self) -> Wish:
        if sum(self._lucky.values) > 1:
            raise Refusal("risus.roll.one_lucky_shot")
        if sum(self._quest.values) > 1:
            raise Refusal("risus.roll.one_quest_die")
        if len(self._pump.values) > 1:
            raise Refusal("risus.roll.one_pump")
        return Wish(
            self.cliche.value or (NO_CLICHE if self._none else None),
            self._pump.value or 0,
            bool(self._lucky.value or self._lucky_name),
            tuple(dict.fromkeys(self._gear.values)),
            tuple(filter(None, self._bonus.values)),
            bool(self._half),
            bool(self._odd),
            self._rating.value,
            bool(self._quest.value),
        )


def wish_of(heroes: Callable[[View], list[Figure]]) -> Slot:
    """A slot for what one of some characters is to roll."""
    return Slot(lambda view: WishTerms(view, heroes(view)))


FighterWish = Annotated[Wish, wish_of(fights.fighters)]
