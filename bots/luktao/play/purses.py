"""Money written among a player's items or fields is a counter, so that they have one purse."""

import re
from functools import cache

from luktao.play import counters
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.reading.counts import COUNT
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.word_patterns import any_word


@cache
def _sums() -> list[re.Pattern[str]]:
    money, coins = any_word("things", ["money", "cash"]), any_word("things", ["coins"])
    ways = (
        rf"(?:(?P<name>{money})|{coins}) ?[+x]?{COUNT}(?: ?(?:(?P<unit>{money})|{coins}))?",
        rf"{COUNT} ?(?:(?P<name>{money})|{coins})(?: {coins})?",
    )
    return [re.compile(each, re.IGNORECASE) for each in ways]


def count_money(ctx: AnyContext, hero: AnyCharacter, before: AnyCharacter | None = None) -> None:
    """Move money from a sheet's items and fields to counters, but for what it held `before`."""
    if hero.npc:
        return
    carried = ctx.system.items(hero.sheet)
    had = ctx.system.items(before.sheet) if before else []
    for item in [each for each in carried if each not in had]:
        if _set(ctx, hero, f"{item.name} {item.count}" if item.count > 1 else item.name):
            carried.remove(item)
    for label, lines in list(hero.fields.items()):
        is_new = not before or before.fields.get(label) != lines
        if is_new and _set(ctx, hero, " ".join([label, *lines])):
            del hero.fields[label]


def sum_in(view: AnyView, hero: Figure | None, text: str) -> tuple[str, int] | None:
    """The counter and the amount, if the text is only a sum of money."""
    if not (found := next(filter(None, (way.fullmatch(text) for way in _sums())), None)):
        return None
    name = found["name"] or counters.money_of(view, hero) or view.t.word("things", "cash")
    if counters.is_cash(name):
        name = found.groupdict().get("unit") or name
    return name, int(found["count"].replace(",", ""))


def _set(ctx: AnyContext, hero: AnyCharacter, text: str) -> bool:
    if found := sum_in(ctx.view, hero, text):
        name, amount = found
        purse = counters.open_on(ctx, hero, name)
        purse.change(amount - purse.value)
    return bool(found)
