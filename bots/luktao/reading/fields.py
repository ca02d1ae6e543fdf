"""Finds the labelled lines of a sheet that are no game's own: an age, a class, a biography."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache

from luktao.reading.sheet_text import clean_lines
from luktao.text.catalog import languages, spellings, vocabulary
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word

Fields = dict[str, list[str]]
"""By label, the lines of each."""

_LABELLED = re.compile(r"(?P<label>[^\W\d][^:,()\[\]\d]{0,29}?) ?:(?!//) ?(?P<text>.*)")
_ENDS_AS_A_VALUE = re.compile(r"\d[)\]]?$")


@cache
def _before_a_common_label() -> re.Pattern[str]:
    return re.compile(rf"[,;|·]? (?={any_word('things', ['field'])} ?:)", re.IGNORECASE)


@cache
def _numbered() -> re.Pattern[str]:
    label = any_word("things", ["field", "money", "cash"])
    return re.compile(rf"(?P<label>{label}) ?(?P<text>\d[\d,]*(?: ?[^\d:]+)?)", re.IGNORECASE)


@cache
def _label_after_a_name() -> re.Pattern[str]:
    """Thai is spaced between phrases only, where `Middle Class Joe` is all one name."""
    label, job = any_word("things", ["field"]), any_word("things", ["job"])
    ends = r" ?: ?| ?(?=\d)|(?<=[ก-๎]) "
    # A job needs no colon: `Ann class Ranger`, in lower case, and `มะลิ อาชีพหมอ`.
    ways = rf"(?i:{label}(?={ends}))|{job}(?= |(?<=[ก-๎])[ก-๎])"
    return re.compile(rf",? ({ways}) ?:? ?(?=.)")


def name_and_fields(name: str) -> tuple[str, Fields]:
    """A name ends at a label that many sheets have, as in `มะลิ อายุ 19`."""
    name, *rest = _label_after_a_name().split(name)
    return name, {label: [text] for label, text in zip(rest[::2], rest[1::2], strict=True) if text}


def name_and_job(name: str) -> tuple[str, str]:
    """For `มะลิ นักดาบ`, the name and `อาชีพ: นักดาบ`. English needs a comma: `Ann, knight`."""
    peoples, jobs = any_word("things", ["peoples"]), any_word("things", ["jobs"])
    pattern = rf"(?:, | (?=[ก-๎])|(?<=[ก-๎]) )((?:{peoples} ?)?{jobs})(?![^ ,])"
    found = re.search(pattern, name, re.IGNORECASE)
    if not found or name[: found.start()].rstrip(":").endswith(spellings("things", "field")):
        return name, ""
    t = languages()["en" if found[1].isascii() else "th"]
    return name.replace(found[0], "", 1), f"{t.word('things', 'job')}: {found[1]}"


def labelled(lines: Iterable[str]) -> tuple[Fields, list[str]]:
    """Those of the form `Label: text`, and the rest. `Age 19` and `อาชีพ หมอ` need no colon."""
    fields, rest = Fields(), list[str]()
    for line in lines:
        found = _LABELLED.fullmatch(line) or _numbered().fullmatch(line)
        before, common = name_and_fields(f" {line}")
        if found and found["text"] and (before or len(common) < 2):
            fields[found["label"]] = [found["text"]]
        elif common and not before:
            fields |= common
        else:
            rest.append(line)
    return fields, rest


def take_fields(
    text: str, is_notation: Callable[[str], object], games_own: Container[str]
) -> tuple[Fields, str]:
    """The fields with a label that many sheets have, and the text that is left for the game."""
    fields, kept = Fields(), list[str]()
    biography: list[str] | None = None
    for typed in text.split("\n"):
        line = "".join(clean_lines(typed))
        label, colon, rest = (each.strip() for each in line.partition(":"))
        if name_key(label) in spellings("things", "biography") and name_key(label) not in games_own:
            biography = fields[label] = [rest] if rest else []
        elif biography is not None and _is_prose(line, is_notation):
            biography += [line] if line else []
        elif colon and not is_notation(line) and (common := _common_fields(line)):
            fields, biography = fields | common, None
        else:
            kept, biography = [*kept, typed], None
    return {label: lines for label, lines in fields.items() if lines}, "\n".join(kept)


def _common_fields(line: str) -> Fields:
    """Empty unless the line holds nothing else, as `อายุ: 20 อาชีพ: หมอ` does."""
    fields, rest = labelled(_before_a_common_label().split(line))
    are_common = all(name_key(label) in spellings("things", "field") for label in fields)
    holds_more = rest or any(re.search(r":|, \D+ \d", each[0]) for each in fields.values())
    return fields if are_common and not holds_more else {}


def _is_prose(line: str, is_notation: Callable[[str], object]) -> bool:
    """Whether a line goes on with the biography above it."""
    first = name_key(line.partition(" ")[0])
    is_a_heading = (first == name_key(line) or not first.isascii()) and (
        first in vocabulary("sheet") or first in vocabulary("free")
    )
    is_a_value = _ENDS_AS_A_VALUE.search(line) and len(line.split()) <= 4 and len(line) <= 24
    return not (is_a_heading or is_a_value or _LABELLED.match(line) or is_notation(line))
