"""A check with several ways or a price, or written as forum GMs do: `the door [Str 4c]`.

The ways and the price are taken out of the text here, and the game reads the rest as a plain check.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from luktao.play.check_rules import CheckRules
from luktao.play.checks import PLAIN, WantedWay
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.exact import read_inner
from luktao.reading.messages import Candidate, Proof
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, OneOf
from luktao.reading.typed import Typed
from luktao.slots.characters import on_sheets
from luktao.table import limits
from luktao.table.actions import Action
from luktao.text.catalog import vocabulary
from luktao.text.fold import name_key, one_line, plain
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.refusal import Refusal

_LONGEST_CHECK = 1000
_BRACKET = re.compile(r"(?<!\[)\[([^\[\]]{1,200})\]")
_BULLET = re.compile(r"\A\s*(?:[-*•·▪>]+|\d{1,2}[.)](?!\d))\s*")


class _Patterns(NamedTuple):
    difficulty: re.Pattern[str]
    amount: re.Pattern[str]
    price: re.Pattern[str]
    units: Mapping[str, str]


@cache
def _patterns(rules: CheckRules) -> _Patterns:
    units = rules.price_patterns()
    unit = f"(?:{'|'.join(units.values()) or '(?!)'})"
    amount = rf"(?:-?\d{{1,6}} ?{unit}|{unit} ?-?\d{{1,6}})"
    amounts = rf"{amount}(?:,? ?(?:{whole_word('particle', 'joining')} ?)?{amount})?"
    failing, loses = whole_word("check", "failing"), whole_word("check", "loses")
    price = rf"{failing}[ ,:]*(?:{loses} ?)?{amounts}|{loses} ?{amounts},? ?{failing}"
    compiled = (re.compile(e, re.IGNORECASE) for e in (rules.difficulty_pattern(), amount, price))
    return _Patterns(next(compiled), next(compiled), next(compiled), units)


@cache
def _word(kind: str, word: str, pattern: str = "{}") -> re.Pattern[str]:
    return re.compile(pattern.format(whole_word(kind, word)), re.IGNORECASE)


@cache
def _marked() -> re.Pattern[str]:
    """A bracket that could be nothing but a difficulty."""
    tn, c = any_word("option", ["tn"]), whole_word("option", "c")
    return re.compile(rf"\[ ?(?:{tn}[ :]*\d|[^\[\]]{{0,30}}\d ?{c})", re.IGNORECASE)


def spot_checks(line: str) -> list[Candidate]:
    if "[" in line and _marked().search(plain(line[:_LONGEST_CHECK])):
        return [Candidate("posted_check", line, Proof.WHOLE)]
    return []


def is_another_check(first: str, line: str) -> bool:
    """Whether a line below `/check` sets a further check. Below a bare one, any number does."""
    numbered = _BRACKET.findall(line) if first.strip() else [line]
    begins_as_one = _marked().match(f"[{plain(line[:_LONGEST_CHECK])}")
    return bool(begins_as_one) or any(each.isdigit() for text in numbered for each in text)


def _posted(typed: Typed[AnyView]) -> Action | None:
    view = typed.view
    if not (view.is_gm and view.is_chosen and view.command("check")):
        return None
    text = _BULLET.sub("", plain(typed.text))
    return _read(typed, text, bracket) if (bracket := _bracket(view, text, marked=True)) else None


def _written(typed: Typed[AnyView]) -> Action | None:
    view, text = typed.view, plain(typed.text)
    unlisted = _BULLET.sub("", text)
    # In `10 Runner[2]` the difficulty has been given already.
    is_given = _patterns(view.system.checks).difficulty.match(unlisted)
    if not is_given and (bracket := _bracket(view, unlisted)):
        return _read(typed, unlisted, bracket)
    return _read(typed, text, None)


def _bracket(view: AnyView, text: str, *, marked: bool = False) -> re.Match[str] | None:
    difficulty = _patterns(view.system.checks).difficulty
    found = (
        e for e in _BRACKET.finditer(text[:_LONGEST_CHECK]) if not marked or _marked().match(e[0])
    )
    return next((each for each in found if difficulty.match(_inside(each))), None)


def _inside(bracket: re.Match[str]) -> str:
    return _word("option", "tn", r"\A{}[ :]*").sub("", bracket[1].strip())


def _read(typed: Typed[AnyView], text: str, bracket: re.Match[str] | None) -> Action | None:
    view, patterns = typed.view, _patterns(typed.view.system.checks)
    if len(text) > _LONGEST_CHECK and not bracket:
        return None
    price = _price(patterns, text)
    parts = (
        [_inside(bracket), text[: bracket.start()], text[bracket.end() :]] if bracket else [text]
    )
    spec, *around = (patterns.price.sub("", each).strip(" ,:") for each in parts)
    ways, spec = _ways(typed, spec)
    if not (bracket or ways or price):
        return None
    try:
        check = read_inner(typed, view, "check", _joined(typed, spec, *around) if around else spec)
    finally:
        typed.accept()
    check = check.filled(setup=replace(check.slots.get("setup", PLAIN), ways=ways, price=price))
    if bracket:
        # The GM's own line is just above, so the reply repeats only its label.
        check.slots.pop("says", None)
    return check


def _joined(typed: Typed[AnyView], spec: str, before: str, after: str) -> str:
    """A bracket and the text around it, in a plain check's order: difficulty, names, label."""
    aside = read_inner(typed, typed.view, "check", spec).slots.get("says", "")
    if not typed.read_part(after, Names(by_name(typed.view), limits.CHARACTERS, exact=True)):
        before, after = f"{after} {before}", ""
    return f"{spec.removesuffix(aside)} {', '.join(filter(None, [before, after, aside]))}".strip()


def _price(patterns: _Patterns, text: str) -> tuple[tuple[str, int], ...]:
    amounts = patterns.amount.findall(" , ".join(patterns.price.findall(text)))
    return tuple(
        (what, int("".join(filter(str.isdigit, amount))))
        for amount in amounts
        for what, word in patterns.units.items()
        if re.search(word, amount, re.IGNORECASE)
    )


def _ways(typed: Typed[AnyView], text: str) -> tuple[tuple[WantedWay, ...], str]:
    """A check's ways, and its text with only the first. No ways if one difficulty is for all."""
    text = _difficulties_first(typed.view, text)
    found = list(_patterns(typed.view.system.checks).difficulty.finditer(text))
    for first in range(min(len(found), limits.WAYS)):
        ways, rest = _run_of_ways(typed, text, found[first:])
        if len(ways) > limits.WAYS:
            raise Refusal("check.too_many_ways", most=limits.WAYS)
        if ways[1:] or ways[0].who or ways[0].ability:
            head = text[: found[first].start()]
            # Where only the last has a cost after it, that is the cost of them all.
            costs = [each.cost for each in ways if each.cost is not None]
            ways = [replace(e, cost=costs[0]) if costs and e.cost is None else e for e in ways]
            return tuple(ways), f"{found[first][0]} {head} {rest}".strip()
    return (), text


def _run_of_ways(
    typed: Typed[AnyView], text: str, found: list[re.Match[str]]
) -> tuple[list[WantedWay], str]:
    """The ways that follow one another from the first difficulty found, and the text after them."""
    ways: list[WantedWay] = []
    is_for, either = _word("check", "for", r"\A\s*{}"), _word("option", "or", r"(?:{}|[,/;]|\s)*\Z")
    for this, following in zip(found, [*found[1:], None], strict=True):
        gap = text[this.end() : following.start()] if following else ""
        link = either.search(gap)
        said = gap[: link.start()] if link else gap
        whom = is_for.match(said)
        way, unread = (
            _for_whom(typed, _way(this), said[whom.end() :]) if whom else (_way(this), said)
        )
        if following and whom and unread and is_for.match(text[following.end() :]):
            raise Refusal("check.for_whom", typed=one_line(unread, 40))
        is_linked = whom or (gap.strip() and way.stat)
        if following and is_linked and not unread and said.strip() != (whom and whom[0].strip()):
            ways.append(way)
            continue
        rest = text[this.end() :]
        if whom := is_for.match(rest):
            way, unread = _for_whom(typed, _way(this), rest[whom.end() :])
            is_known = unread != rest[whom.end() :].strip()
            if ways and not is_known:
                raise Refusal("check.for_whom", typed=one_line(unread, 40))
            rest = unread if is_known else rest
        return [*ways, way], rest
    return ways, ""


def _way(found: re.Match[str]) -> WantedWay:
    groups = found.groupdict()
    stat, cost = groups.get("stat") or groups.get("stat_after"), groups.get("cost")
    stat = vocabulary("stat").get(name_key(stat), "") if stat else ""
    return WantedWay(int(groups["number"]), stat, int(cost) if cost else None)


def _abilities(view: AnyView) -> Names[str]:
    public = view.but(alone=False)
    players = (each for each in public.figures if not each.npc)
    return on_sheets(public, players, view.system.abilities, optional=True)


def _for_whom(typed: Typed[AnyView], way: WantedWay, text: str) -> tuple[WantedWay, str]:
    named = Names(by_name(typed.view.but(alone=False)), limits.CHARACTERS, exact=True)
    ability = Names(_abilities(typed.view).named, exact=True)
    unread = typed.read_part(text, named, ability, OneOf(["others"], kind="check"))
    who = tuple(each.id for each in named.values)
    return replace(way, who=who, ability=ability.value or ""), unread


def _difficulties_first(view: AnyView, text: str) -> str:
    """Rewrite `Cook 10 Ann 15` as `10 for Cook 15 for Ann`."""
    names = sorted([*by_name(view.but(alone=False)), *_abilities(view).named], key=len)[::-1]
    whom = "|".join([*map(re.escape, names), any_word("check", ["others"])])
    difficulty = _patterns(view.system.checks).difficulty
    if difficulty.match(text) or len(difficulty.findall(text)) < 2:
        return text
    pair = rf"(?<![a-z])(?P<whom>{whom}):? ?(?P<way>{difficulty.pattern})"
    swap = rf"\g<way> {view.t.word('check', 'for')} \g<whom>"
    swapped, count = re.subn(pair, swap, text, flags=re.IGNORECASE)
    return swapped if count > 1 else text


WrittenCheck = Annotated[Action, Slot(parse=_written)]
PostedCheck = Annotated[Action | None, Slot(parse=_posted)]
