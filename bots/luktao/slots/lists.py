"""What `/pick` takes: a list, a table, a range or a chance. `/save` takes the same tables."""

import re
from functools import cache
from typing import Annotated

from msgspec import Struct

from luktao.play.game_view import AnyView
from luktao.reading import random_tables
from luktao.reading.scanner import only_particles, split_at, without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, Pattern
from luktao.reading.typed import Typed
from luktao.table import limits
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, plain
from luktao.text.word_patterns import any_word
from luktao_rules.random_table import RandomTable, from_stored, plain_list
from luktao_rules.refusal import Refusal

_PERCENT = re.compile(r"([0-9]{1,6}) ?%")
_LIST_SEPARATOR = re.compile(r"[,，、|\n]")
_ALL_THAI = re.compile(r"[ก-๎ ]+")
_RUN_ON_ROWS = re.compile(r"0*1-[0-9]+ \D+(?: [0-9]+(?:-[0-9]+)? \D+)+")
_LONGEST_NAME_IN_WORDS = 8


def options_in(text: str) -> list[str]:
    parts = [each for part in _LIST_SEPARATOR.split(text) for each in split_at(part, "or")]
    options = [part for part in parts if part]
    if options[1:] and not _LIST_SEPARATOR.search(text) and _ALL_THAI.fullmatch(options[0]):
        # Thai parts a list with spaces, and puts หรือ before the last.
        options[:1] = options[0].split()
    if len(options) == 1 and _RUN_ON_ROWS.fullmatch(options[0]):
        options = re.split(r" (?=[0-9])", options[0])
    options = options if len(options) > 1 else list(filter(None, split_at(text, "and")))
    options = options if len(options) > 1 else text.split()
    options = options if len(options) > 1 else list(filter(None, _thai_or().split(text)))
    options = options if len(options) > 1 else list(filter(None, text.split("/")))
    if len(options) > 2 and only_particles(options[-1]) and "," not in text:
        options.pop()
    return options


@cache
def _thai_or() -> re.Pattern[str]:
    """Thai's word for `or`, which needs no spaces around it."""
    return re.compile("|".join(each for each in spellings("option", "or") if not each.isascii()))


def table_in(saved: str) -> RandomTable | None:
    """None for a saved roll."""
    if "\n" in saved:
        return from_stored(saved)
    if "," not in saved:
        return None
    try:
        return random_tables.read_options(options_in(saved))
    except Refusal:
        # A list that an earlier version saved, without looking at its numbers.
        return plain_list(options_in(saved))


def _listed(typed: Typed[AnyView]) -> list[str]:
    if "," in typed.text or split_at(typed.text, "or")[1:]:
        typed.accept()
    return options_in(typed.text or typed.body)


def _lines_below(typed: Typed[AnyView]) -> list[str]:
    lines = list(filter(str.strip, typed.body.splitlines()))
    if len(lines) > limits.TABLE_LINES or (lines and len(typed.whole) > limits.RANDOM_TABLE):
        typed.accept()
        raise Refusal("table.too_long", most=limits.RANDOM_TABLE, lines=limits.TABLE_LINES)
    return lines


def _read(typed: Typed[AnyView], *lines: str) -> RandomTable:
    typed.accept()
    return random_tables.read("\n".join(lines))


def _pasted(typed: Typed[AnyView]) -> RandomTable | None:
    """A table on the lines below. After a list, a chance or a saved name, they are only prose."""
    text, lines = without_particles(typed.text), _lines_below(typed)
    if not text or only_particles(text):
        return _read(typed, *lines) if lines[1:] else None
    if not lines or name_key(text) in map(name_key, typed.view.saved):
        return None
    table = random_tables.read(typed.whole)
    is_plain = not table.dice and table.rows and table.rows[0].text == text
    if is_plain and (not lines[1:] or len(options_in(text)) > 1 or text[0].isdigit()):
        return None
    typed.accept()
    typed.found["may_have_title"] = bool(is_plain)
    return table


class NamedTable(Struct):
    name: str
    table: RandomTable


def _named_table(typed: Typed[AnyView]) -> NamedTable | None:
    """The name may be followed on its line by the table's dice, or by its first row."""
    words, lines = typed.text.split(), _lines_below(typed)
    if not lines:
        table = random_tables.read_options(options_in(" ".join(words[1:])))
        return _named(typed, words[:1], table) if table.dice else None
    if not words:
        words, lines = lines[0].strip("#* ").split(), lines[1:]
    cuts = range(1, min(len(words), _LONGEST_NAME_IN_WORDS))
    numbered = [cut for cut in cuts if random_tables.is_numbered(words[cut])][:2]
    for cut in cuts:
        rest = " ".join(words[cut:])
        if random_tables.dice_named_in(words[cut]):
            is_header = not re.search("[+-]", rest) and not words[cut + 1 :]
            is_table = lines[1:] and (is_header or random_tables.is_numbered(lines[-1]))
            return _named(typed, words[:cut], _read(typed, rest, *lines)) if is_table else None
        if cut in numbered and _is_first_row(rest, lines):
            return _named(typed, words[:cut], _read(typed, rest, *lines))
    if not lines[1:] or len(_LIST_SEPARATOR.split(typed.text.rstrip(", "))) > 1:
        return None
    return _named(typed, words, _read(typed, *lines))


def _is_first_row(text: str, lines: list[str]) -> bool:
    """The `1 loot` of `Level 1 loot` is no first row, if a row 1 follows."""
    try:
        rows = random_tables.read("\n".join([text, *lines])).rows
    except Refusal:
        return False
    return bool(rows) and text.endswith(f" {rows[0].text}")


def _named(typed: Typed[AnyView], words: list[str], table: RandomTable) -> NamedTable:
    typed.accept()
    name = without_particles(" ".join(words)).rstrip(":= ")
    if len(table.rows) < 2 or not name_key(name):
        raise Refusal("save.usage")
    return NamedTable(name, table)


def _percent(typed: Typed[AnyView]) -> int | None:
    """With a comma, `10%, 20%` is a list."""
    typed.read(chance := Pattern(_PERCENT, lambda found: int(found[1])))
    return None if "," in typed.text else chance.value


@cache
def _range_pattern() -> re.Pattern[str]:
    opening, to = any_word("table", ["from"]), any_word("table", ["to", "and"])
    number = r"([0-9]{1,3},[0-9]{3}(?=\s|$)|[0-9]{1,6})"
    return re.compile(
        rf"(?:{opening} ?){{0,3}}(?:{number} ?(?:[-–—~]|\.\.|{to}) ?|(?=[1-9]))"
        rf"{number}(?P<rest>[^0-9,|]*)",
        re.IGNORECASE,
    )


def _range(typed: Typed[AnyView]) -> list[int] | None:
    """Words may follow `1-50`, but `3 apples` is no range."""
    found = _range_pattern().fullmatch(" ".join(plain(typed.text).split()))
    if found is None or split_at(typed.text, "or")[1:]:
        return None
    is_polite = only_particles(found["rest"])
    if not is_polite and not (found[1] and found["rest"].startswith(" ")):
        return None
    typed.accept("" if is_polite else found["rest"])
    return sorted(int(each.replace(",", "")) for each in (found[1] or "1", found[2]))


def _saved_names(view: AnyView) -> Names[str]:
    listed, known = ({name: name for name in each} for each in (view.listed_saved, view.saved))
    return Names(listed, optional=True, unlisted=known)


Listed = Annotated[list[str], Slot(parse=_listed)]
SavedList = Annotated[str, Slot(_saved_names)]
Pasted = Annotated[RandomTable, Slot(parse=_pasted)]
NewTable = Annotated[NamedTable, Slot(parse=_named_table)]
Percent = Annotated[int, Slot(parse=_percent)]
Range = Annotated[tuple[int, int], Slot(parse=_range)]
