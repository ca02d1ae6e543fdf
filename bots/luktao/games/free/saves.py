"""Finds the save that a sheet writes beside a roll, as in `Sacred Flame: DC 13 Dex, 1d8`."""

import re
from functools import cache

from luktao.text.word_patterns import any_word, whole_word

_DICE = r"(?<![a-z])\d*d\d"


@cache
def _save() -> re.Pattern[str]:
    """An ability with a number after it is the sheet's own, as in `DC 13 Dex +2`."""
    ability, save = whole_word("ability", "names"), any_word("free", ["save"])
    return re.compile(
        rf"(?:, |\()?(?:{save} ?)?(?:(?<![+-])(?P<first>{ability}) (?:{save} ?)?)?"
        rf"(?<![a-z])DC ?(?P<number>\d\d?)(?!\d)"
        rf"(?: (?:{save} ?)?(?P<last>{ability})(?!:? ?[+-]?\d++(?!d\d)))?(?: ?{save})?\)?"
        rf"(?P<dice>[,;]? (?={_DICE}))?",
        re.IGNORECASE,
    )


def is_all_that_it_says(line: str) -> bool:
    """Of a spell that has no dice, such as `Hold Person: DC 13 Wis`."""
    found = _save().fullmatch(line.partition(": ")[2])
    return bool(found and _ability(found))


def named_in(text: str) -> tuple[str, str]:
    """The text without the first save that names an ability, and that save. Else no save."""
    found = next((each for each in _save().finditer(text) if _ability(each)), None)
    return (text.replace(found[0], " ", 1), _written(found)) if found else (text, "")


def _ability(found: re.Match[str]) -> str:
    return found["first"] or found["last"] or ""


def _written(found: re.Match[str]) -> str:
    return f"{_ability(found).title()} DC {found['number']}".strip()


def taken_from(line: str) -> tuple[str, list[tuple[str, str]]]:
    """The line without its saves, and each of them with all that stood before it."""
    saves = []

    def take(found: re.Match[str]) -> str:
        before = line[: found.start()]
        is_a_save = _ability(found) or found[0].startswith("(")
        follows_dice = is_a_save and re.search(rf"{_DICE}\S*(?: [^\s\d]+)? ?$", before[-40:])
        if not (found["dice"] or follows_dice):
            return found[0]
        saves.append((before, _written(found)))
        return " "

    without = _save().sub(take, line)
    return " ".join(without.split()) if saves else line, saves
