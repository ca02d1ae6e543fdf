"""What the sentence that describes a check says of its SP cost and its special chance."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from luktao.games.status.notation import number
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.status.sheet import COMPARABLE

_REACH = 60
"""How far a word may stand from the number that it explains."""


@dataclass
class Stakes:
    sp: int | None = None
    chance: int | None = None
    more_chances: tuple[int, ...] = ()
    maybe_sp: int | None = None
    """A number that the sentence holds without saying what it is for."""
    maybe_chance: int | None = None


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    sp, costs = whole_word("option", "sp"), whole_word("sheet", "costs")
    stat = whole_word("stat", *COMPARABLE)
    patterns = {
        "mention": rf"(?<!\d)(?P<chance>\d+) ?{any_word('option', ['percent'])}"
        rf"|(?<!\d)(?P<sp>\d+) ?{sp}|{sp} ?[:=]? ?(?P<sp_after>\d+)(?!\d| ?%)"
        rf"|(?P<free>{whole_word('sheet', 'without')} ?(?:{costs} ?)?{sp}(?: {costs})?)",
        "notation": rf"(?:\d ?{whole_word('option', 'c')}|{stat} ?\d+)[ ,]*$",
        "price": rf"{costs}[ :]*(?:{whole_word('particle', 'joining')} ?)?$",
        "outcome": whole_word("sheet", "outcome"),
        "gain": rf"{whole_word('sheet', 'restores', 'lowers')} ?$|\+ ?$",
        "regained": whole_word("sheet", "regained"),
        "chance": whole_word("option", "chance"),
    }
    return {name: re.compile(each, re.IGNORECASE | re.ASCII) for name, each in patterns.items()}


@cache
def phrase_pattern() -> str:
    """An amount of SP or a percentage, with the words that lead into it."""
    mention = re.sub(r"\?P<\w+>", "?:", _patterns()["mention"].pattern)
    leads = f"{whole_word('sheet', 'outcome')}|{whole_word('option', 'chance')}"
    costs, chance = whole_word("sheet", "costs"), whole_word("option", "chance")
    lead = rf"(?:{leads})[^,;\d]{{0,{_REACH}}}?|{costs} ?"
    return rf"(?:{lead})?(?:{mention})(?: ?{chance}[^,;\d]*)?"


def around_mentions(text: str, change: Callable[[str], str]) -> str:
    """Change all of a text but its amounts of SP and its percentages."""
    parts, at = [], 0
    for mention in _patterns()["mention"].finditer(text):
        parts += [change(text[at : mention.start()]), mention[0]]
        at = mention.end()
    return " ".join(filter(None, [*parts, change(text[at:])]))


def read(text: str) -> Stakes:
    patterns, stakes, at, was_setting = _patterns(), Stakes(), 0, False
    for mention in patterns["mention"].finditer(text):
        before = text[max(at, mention.start() - _REACH) : mention.start()]
        after = text[mention.end() : mention.end() + _REACH]
        in_a_run = (was_setting and not before.strip(" ,")) or patterns["notation"].search(before)
        if mention["chance"]:
            named = patterns["chance"].search(before) or (
                "%" not in after and patterns["chance"].match(after.lstrip())
            )
            field, amount = "chance", mention["chance"]
            verdict = True if in_a_run or named else None
        else:
            field, amount = "sp", mention["sp"] or mention["sp_after"] or "0"
            verdict = True if in_a_run else _is_the_cost(mention, before, after)
        field = field if verdict else f"maybe_{field}"
        if verdict is not False and getattr(stakes, field) is None:
            setattr(stakes, field, number(amount))
        elif field == "chance":
            stakes.more_chances += (number(amount),)
        at, was_setting = mention.end(), bool(verdict)
    return stakes


def _is_the_cost(mention: re.Match[str], before: str, after: str) -> bool | None:
    """Whether an amount of SP is the check's cost, or None if the sentence leaves that open."""
    patterns, clause = _patterns(), re.split("[,;.(]", before)[-1]
    rest = re.split("[,;.()]", after)[0]
    priced = mention["free"] or patterns["price"].search(clause)
    gain = patterns["gain"].search(clause)
    is_shorthand = mention[0].isalnum() and before[-1:] in ("", " ", "(")
    if patterns["regained"].fullmatch(rest.strip()) or (gain and not (priced or is_shorthand)):
        return False
    if gain or patterns["outcome"].search(f"{clause} {rest}"):
        return None
    if mention["free"]:
        return None if mention[0].isascii() and clause.strip() and rest.strip() else True
    return True if priced or is_shorthand or not (clause + rest).strip() else None
