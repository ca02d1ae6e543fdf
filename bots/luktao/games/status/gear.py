"""Splits a sheet's list of gear, which Thai writes with spaces where English has commas."""

import re
from functools import cache

from luktao.games.status import notation, prose
from luktao.text.word_patterns import any_word, whole_word

_THAI_WORDS = re.compile(r"[ก-๎ ]+")


@cache
def _field() -> re.Pattern[str]:
    """Such as `อาชีพ หมอ`."""
    label = any_word("things", ["field"])
    return re.compile(rf"(?<![^ ,]){label}(?: ?: ?|(?<=[ก-๎]) )[^ ,()]+(?![^(]*\))", re.IGNORECASE)


@cache
def _before_money() -> re.Pattern[str]:
    """The space in `ดาบ เงิน 50`, but not in `ดาบ เงิน 2 เล่ม`, which are silver swords."""
    money, coins = any_word("things", ["money", "cash"]), any_word("things", ["coins"])
    return re.compile(rf"(?<=[ก-๎\d)]) (?={money} ?\d[\d,]*(?: ?{coins}|$))", re.IGNORECASE)


@cache
def _end_of_a_thing() -> re.Pattern[str]:
    """A count, an attack or a closing bracket, where a Thai word follows outside any brackets."""
    pieces, attack = any_word("things", ["pieces"]), whole_word("stat", "atk")
    ends = rf"\d ?{pieces}|(?:[x×+]|{attack} ?)\d+|\)"
    return re.compile(rf"(?:{ends})(?= (?!{pieces} )[ก-๎](?![^(]*\)))", re.IGNORECASE)


def split(text: str) -> tuple[list[str], list[str]]:
    """The text of each item, and of each field that stood among them. Commas prevail."""
    fields, text = _field().findall(text), _field().sub("", text)
    listed = notation.split_list(text)
    if listed[1:]:
        return listed, fields
    parts = (part for each in listed for part in _before_money().split(each))
    return [thing for part in parts for thing in _at_spaces(part)], fields


def _at_spaces(text: str) -> list[str]:
    if _THAI_WORDS.fullmatch(text):
        pieces = text.split()
    else:
        pieces = _end_of_a_thing().sub("\\g<0>\n", text).split("\n ")
    things: list[str] = []
    for piece in pieces:
        if things and (prose.opens_with_a_verb(piece) or notation.has_no_name(piece)):
            things[-1] += f" {piece}"
        else:
            things.append(piece)
    return things
