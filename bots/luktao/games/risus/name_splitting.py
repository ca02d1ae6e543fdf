"""Where a character's name ends and its first cliché begins, when they share a line."""

import re
from functools import cache

from luktao.text.word_patterns import whole_word

_NAME_ENDS = re.compile(r" ?: ?| [-–—] ")
_ENDS_IN_THAI = re.compile(r" [ก-๛]{3,}$")
_CAPITALS_THEN_NONE = re.compile(r"((?:[A-Z]\S* )+)[a-z][^A-Z]*")
_OTHER_SPLITS = 2


def name_ends(before_rating: str, *, split: bool, npc: bool) -> re.Match[str] | None:
    """What parts the two: a colon, a dash or `is a`, and with `split`, a comma or a space."""
    ends = _NAME_ENDS.search(before_rating) or _is_a().search(before_rating)
    if ends or not split:
        return ends
    # A Thai cliché has no spaces in it, but `/npc Dire Wolf(4)` is all one name.
    by_space = None if npc and before_rating.isascii() else _likeliest_space(before_rating)
    return re.search(", (?:an? )?", before_rating) or by_space


def _likeliest_space(words: str) -> re.Match[str] | None:
    """The last in Thai, the one where capitals stop in `Big Tom brawler`, or else the first."""
    spaces = list(re.finditer(" ", words))
    if _ENDS_IN_THAI.search(words):
        return spaces[-1]
    capitalised = _CAPITALS_THEN_NONE.fullmatch(words)
    return spaces[capitalised[1].count(" ") - 1] if capitalised else next(iter(spaces), None)


def other_splits(words: str, taken: re.Match[str]) -> list[tuple[str, str]]:
    spaces = [each for each in re.finditer(" ", words) if each.start() != taken.start()]
    splits = [(words[: each.start()], words[each.end() :]) for each in spaces]
    return splits[:_OTHER_SPLITS] if taken[0] == " " else []


@cache
def _is_a() -> re.Pattern[str]:
    return re.compile(rf",? {whole_word('sheet', 'is_a')} ?(?=.)")
