"""What effects, and things that are carried, do to a sheet's numbers."""

import re
from collections.abc import Sequence

from luktao.play import effects
from luktao.play.context import AnyContext
from luktao.reading.effect_text import held_effect
from luktao.table.game import Character
from luktao_rules.dice.expression import Expression
from luktao_rules.effects import Effect, change_to
from luktao_rules.free.sheet import Sheet, Stat

_DIGIT = re.compile(r"\d")


def modifiable(sheet: Sheet) -> dict[str, str]:
    return {each.name: each.name for each in sheet.stats if not each.full}


def held(sheet: Sheet, item: str) -> Effect | None:
    """The effect of carrying an item such as `Shield AC+2`, which is read from its name."""
    written = _DIGIT.search(item) and held_effect(item, modifiable(sheet))
    return written.effect if written else None


def in_force(sheet: Sheet) -> list[Effect]:
    return [*sheet.effects, *filter(None, (held(sheet, each.name) for each in sheet.items))]


def as_they_stand(sheet: Sheet) -> Sheet:
    """The sheet with its effects added in.

    It is for rolling and showing, and must not be stored.
    """
    if not (active := in_force(sheet)):
        return sheet
    return Sheet([_changed(each, active) for each in sheet.stats], sheet.rolls)


def dice_names(sheet: Sheet) -> dict[str, str]:
    """What each of the sheet's names stands for in a roll."""
    stats = as_they_stand(sheet).stats
    numbers = {e.name: format(e.value, "+" if e.is_modifier else "") for e in stats}
    return numbers | {each.name: each.dice for each in sheet.rolls}


def _changed(stat: Stat, active: list[Effect]) -> Stat:
    if not (by := change_to(active, stat.name)):
        return stat
    now = format(stat.value + by, "+" if stat.is_modifier else "")
    return Stat(stat.name, stat.value + by, stat.full, stat.is_modifier, now)


def shown(sheet: Sheet) -> list[str]:
    """Each number that is not a pool, and what it has become."""
    pairs = zip(sheet.stats, as_they_stand(sheet).stats, strict=True)
    return [
        f"{own}→{now.written}" if now != own else str(own) for own, now in pairs if not own.full
    ]


def tell_of_a_roll(ctx: AnyContext, hero: Character[Sheet], rolled: Sequence[Expression]) -> None:
    """Tell of the effects that changed a roll, found by the names that it keeps as labels."""

    def is_used(name: str) -> bool:
        return any(f"[{name}]" in each.text or each.label.startswith(name) for each in rolled)

    used = [each for each in in_force(hero.sheet) if any(map(is_used, each.changes))]
    effects.tell_at_work(ctx, [(hero, used)])
