"""How players write a skill, an item or a trait, on a sheet or after a command."""

import re
from collections.abc import Iterable
from functools import cache

from luktao.text.catalog import languages, vocabulary
from luktao.text.fold import name_key
from luktao_rules.status.sheet import BOOSTABLE, Item, Skill, Trait

LETTER = "a-z\u0e01-\u0e4e"
SEPARATORS = " ,;.|/·:=-–—"
_LIST_SEPARATOR = re.compile(r"(?:[,;·](?![^()]{0,200}\)))")
_NAME_ENDS = re.compile(r" ?[:(] ?| [-–—] ")
_EMPTIED_BRACKETS = re.compile(r"[(\[][ ,;]*[)\]]")


def number(digits: str) -> int:
    """A number too long to be legal stays too large, and is cheap to read."""
    return int(digits[:10])


def any_word(context: str, word_ids: Iterable[str]) -> str:
    """A pattern for some of the catalogs' words, in any language."""
    words = {
        spelling
        for language in languages().values()
        for word_id in word_ids
        for spelling in language.words[context][word_id]
    }
    ways = "|".join(re.escape(each) for each in sorted(words, key=lambda each: (-len(each), each)))
    return "(?:" + ways.replace("ำ", "(?:ำ|\u0e4d\u0e32)").replace("แ", "(?:แ|เเ)") + ")"


def stat_of(word: str) -> str:
    return vocabulary("stat")[name_key(word)]


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    def word(context: str, *ids: str) -> str:
        return rf"(?<![a-z]){any_word(context, ids)}(?![a-z])"

    boostable, sp, uses = word("stat", *BOOSTABLE), word("stat", "sp"), any_word("sheet", ["costs"])
    patterns = {
        "attack": rf"{word('stat', 'atk')} ?[:=+]? ?(\d+)",
        "pierce": rf"(?<![{LETTER}]){any_word('option', ['pierce'])}(?![{LETTER}])",
        "boost": rf"({boostable}) ?\+ ?(\d+)|(?<!\d)\+ ?(\d+) ?({boostable})",
        "bare_boost": rf"(?<=[ (])({boostable}) ?(\d+)(?! ?{sp}(?! ?\d)|\d)",
        "cost": rf"(?:{uses} ?)?(?:(?<![\d+])(\d+) ?{sp}(?! ?\d)|{sp} ?[:=]? ?(\d+))",
        "level": rf"{word('stat', 'level')}\.? ?(\d+)",
        "points": rf"(?<!\d)(\d+) ?{word('stat', 'point')}|{word('stat', 'point')} ?\+ ?(\d+)",
    }
    return {name: re.compile(each, re.IGNORECASE | re.ASCII) for name, each in patterns.items()}


def find(kind: str, text: str) -> re.Match[str] | None:
    return _patterns()[kind].search(text)


class _Phrase:
    """A text from which terms are taken, leaving a name and a note."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())

    def take(self, kind: str) -> list[str]:
        found = find(kind, self.text)
        if found is None:
            return []
        self.text = f"{self.text[: found.start()]}\n{self.text[found.end() :]}"
        return [each for each in found.groups() if each] or [found[0]]

    def take_number(self, kind: str, default: int = 0) -> int:
        return next(map(number, self.take(kind)), default)

    def name_and_note(self) -> tuple[str, str]:
        """The name stops at a colon, a bracket or the first term."""
        first, _, rest = self.text.strip(SEPARATORS + "\n").partition("\n")
        name, *more = _NAME_ENDS.split(first, maxsplit=1)
        note = " ".join(" ".join([*more, rest]).split())
        return name.strip(SEPARATORS), note.strip(SEPARATORS + "()")


def split_list(text: str) -> list[str]:
    """At commas, unless what follows one is only more terms for the same thing."""
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, _LIST_SEPARATOR.split(text))):
        if pieces and not (read_skill(piece).name and read_item(piece).name):
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
    return pieces


def read_skill(text: str) -> Skill:
    phrase, skill = _Phrase(text), Skill("")
    for part in phrase.take("boost") or phrase.take("bare_boost"):
        if part.isdigit():
            skill.bonus = number(part)
        else:
            skill.boosts = stat_of(part)
    skill.level, skill.sp = phrase.take_number("level", 1), phrase.take_number("cost")
    skill.pierce = bool(phrase.take("pierce"))
    skill.name, skill.note = phrase.name_and_note()
    return skill


def read_item(text: str) -> Item:
    phrase = _Phrase(text)
    attack, pierce = phrase.take_number("attack"), bool(phrase.take("pierce"))
    name = _EMPTIED_BRACKETS.sub("", " ".join(phrase.text.split()))
    return Item(name.strip(SEPARATORS), attack or int(pierce), pierce)


def read_trait(text: str) -> Trait:
    phrase = _Phrase(text)
    points = phrase.take_number("points")
    name, *note = _NAME_ENDS.split(text, maxsplit=1)
    if points and not note:
        name, *note = text.split(maxsplit=1)
    return Trait(name.strip(SEPARATORS), "".join(note).strip(SEPARATORS + ")"), points)
