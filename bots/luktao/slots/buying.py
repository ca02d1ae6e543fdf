"""A line with a price in it: `/buy rope for 20 gold`, `/pay 20`, `/sell rope 5`."""

import re
from functools import cache
from typing import Annotated, NamedTuple

from luktao.play import cast, counters, stacks
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.counts import COUNT, name_and_count
from luktao.reading.exact import read_inner
from luktao.reading.messages import Candidate, Proof
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, OneOf
from luktao.reading.typed import Typed
from luktao.slots.characters import on_sheets
from luktao.table import limits
from luktao.table.actions import Action
from luktao.table.figure import Figure
from luktao.text.fold import plain
from luktao.text.word_patterns import any_word, whole_word

_LONGEST_LINE = 300


@cache
def _opening() -> re.Pattern[str]:
    sell, buy = whole_word("things", "sell"), whole_word("things", "buy")
    verb = f"(?:(?P<sells>{sell})|{buy}|{whole_word('option', 'pay')})"
    return re.compile(rf"[/!] ?(?P<who>\D{{0,{limits.NAME}}}?){verb}\D*\d", re.IGNORECASE)


@cache
def _asides() -> re.Pattern[str]:
    """`each` or `ขวดละ`, and a description in brackets after the price."""
    pieces, each = any_word("things", ["pieces"]), whole_word("things", "each")
    apiece = rf"(?:(?<=\D) ?{pieces})? ?{each}(?= ?\d)|(?<= ){each}(?= ?\(|$)"
    return re.compile(rf"(?P<apiece>{apiece})|(?P<description>\([^()]*\)$)", re.IGNORECASE)


def _after_the_buyer(typed: Typed[AnyView], buyer: Figure) -> str:
    """The line from its verb on, or nothing if someone other than the buyer is its subject."""
    text = plain(typed.text)
    opening = _opening().match(text)
    names = Names(by_name(typed.view, [buyer]), exact=True)
    if not opening or typed.read_part(opening["who"], names, OneOf(["speaker"], kind="things")):
        return ""
    return without_particles(text[opening.end("who") :])


def spot_purchase(line: str) -> list[Candidate]:
    if line[0] in "/!" and len(line) <= _LONGEST_LINE and (found := _opening().match(plain(line))):
        return [Candidate("sale" if found["sells"] else "purchase", line, Proof.WHOLE)]
    return []


def _ways(verb: str, held: list[str]) -> list[str]:
    buy, pay = whole_word("things", verb), whole_word("option", "pay")
    costing, coins = whole_word("things", "costing"), any_word("things", ["coins"])
    counter = f"(?P<counter>{'|'.join(map(re.escape, held)) or '(?!)'})"
    thing = rf"(?:{any_word('things', ['article'])} )?(?P<thing>\D.*?|\d+x? \D.*?)"
    return [
        rf"{buy} ?{thing} ?(?:{costing} ?)?(?<![\d,x×]){COUNT} ?(?:{counter}|{coins})",
        rf"{buy} ?{thing} (?:{pay}|{costing})? ?{counter} ?{COUNT}(?: ?{coins})?",
        rf"{buy} ?{thing} ?(?:{pay}|{costing}) ?{COUNT}",
        # After a longer name, a bare number may be a weapon's attack or a potion's strength.
        rf"{buy} ?(?P<thing>[ก-๎]+|[a-z]+) {COUNT}",
        rf"{pay} ?{counter}? ?{COUNT}(?: ?{coins})? ?{buy} ?{thing}",
        rf"{pay} ?{COUNT} ?{counter} ?{buy} ?{thing}",
        rf"{pay} ?{COUNT}(?: ?{coins})?",
    ]


class _Deal(NamedTuple):
    thing: str
    counter: str | None
    price: int
    description: str


def _deal(typed: Typed[AnyView], verb: str, *other_ways: str) -> _Deal | None:
    view = typed.view
    if not (view.own and view.command("item")):
        return None
    held = [each.name for holder in (view.own, None) for each in counters.held(view, holder)]
    whole = _after_the_buyer(typed, view.own)
    asides = {each.lastgroup: each[0] for each in _asides().finditer(whole)}
    text = " ".join(_asides().sub(" ", whole).split())
    if "apiece" in asides:
        other_ways += (rf"{whole_word('things', verb)} ?(?P<thing>\D.*?) {COUNT}",)
    matches = (re.fullmatch(way, text, re.IGNORECASE) for way in (*_ways(verb, held), *other_ways))
    if not (found := next(filter(None, matches), None)):
        return None
    parts = found.groupdict()
    counter, thing = (
        parts.get("counter") or counters.money_of(view, view.own),
        parts.get("thing", ""),
    )
    times = name_and_count(thing)[1] if thing and "apiece" in asides else 1
    price = times * int(found["count"].replace(",", ""))
    return _Deal(thing, counter, price, asides.get("description", ""))


def _gain(typed: Typed[AnyView]) -> Action | None:
    """Where nobody counts money, a price is only part of the story."""
    if not ((deal := _deal(typed, "buy")) and (deal.counter or deal.thing)):
        return None
    described = f"{deal.thing} {deal.description}"
    gain = read_inner(typed, typed.view, "item", described) if deal.thing else None
    typed.accept()
    typed.found |= {"counter": deal.counter, "price": deal.price}
    return gain


def _loss(typed: Typed[AnyView]) -> str | None:
    """A bare number is how many are sold, if the seller has as many, and otherwise their price."""
    view, sell = typed.view, whole_word("things", "sell")
    deal = _deal(typed, "sell", rf"{sell} ?(?P<thing>\D.*?) {COUNT}")
    if not (deal and deal.thing and view.own and (sheet := view.sheet(view.own))):
        return None
    name, count = name_and_count(deal.thing)
    is_bare = without_particles(plain(typed.text)).endswith(f"{name} {deal.price}")
    names = on_sheets(view, [view.own], view.system.items)
    is_named = not typed.read_part(name, names) and names.value
    stack = stacks.find(view.system.items(sheet), names.value or "") if is_named else None
    if is_bare and (not stack or deal.price <= stack.count):
        return None
    typed.accept()
    if not stack:
        raise cast.not_carried(view.own, name)
    counter = deal.counter or view.t.word("things", "cash")
    typed.found |= {"count": count, "counter": counter, "price": deal.price}
    return names.value


Bought = Annotated[Action | None, Slot(parse=_gain)]
"""It also fills the command's `counter` and `price` slots."""
Sold = Annotated[str, Slot(parse=_loss)]
"""It also fills the command's `counter`, `price` and `count` slots."""
