"""How players write a skill, an item or a trait, on a sheet or after a command."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice

from luktao.games.status.prose import description_start
from luktao.reading.counts import name_and_count
from luktao.reading.effect_text import held_effect
from luktao.reading.power_text import Power, Usable, read_power
from luktao.text.catalog import languages, vocabulary
from luktao.text.fold import name_key, unbracketed
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.effects import Effect
from luktao_rules.status.sheet import BOOSTABLE, POOLS, Item, Skill, Trait, label

LETTER = "a-z\u0e01-\u0e4e"
SEPARATORS = " ,;.|/·:=-–—"
_LIST_SEPARATOR = re.compile(r"(?:[,;·](?![^()\[\]]{0,200}[)\]]))")
_NAME_ENDS = re.compile(r" ?[:(\n] ?| [-–—] ")
_GAP = re.compile(r"(?P<open>[(\[])?[ ,;/·]{0,3}\n[ ,;/·\n]*(?P<close>[)\]])?")
_NUMBERED = ("attack", "boost", "bare_boost", "cost")
_MOST_TERMS_TRIED = 10


def number(digits: str) -> int:
    """A number too long to be legal stays too large, and is cheap to read."""
    return int(digits[:10])


def stat_of(word: str) -> str:
    return vocabulary("stat")[name_key(word)]


@cache
def modifiable() -> dict[str, str]:
    words = [t.words["stat"] for t in languages().values()]
    return {way: label(stat) for stat in BOOSTABLE for each in words for way in each[stat]}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    word = whole_word
    boostable, sp, uses = word("stat", *BOOSTABLE), word("stat", "sp"), word("sheet", "costs")
    deals = rf"(?<![{LETTER}]){any_word('sheet', ['deals'])}"
    patterns = {
        "attack": rf"(?:{deals} ?)?{word('stat', 'atk')} ?[:=+]? ?(\d+)",
        "pierce": rf"(?<![{LETTER}]){any_word('option', ['pierce'])}(?![{LETTER}])",
        "boost": rf"({boostable}) ?\+ ?(\d+)|(?<!\d)\+ ?(\d+) ?({boostable})",
        "bare_boost": rf"(?<=[ (])({boostable}) ?(\d+)(?! ?{sp}(?! ?\d)|\d)",
        "cost": rf"(?:{uses} ?)?(?:(?<![\d+])(\d+) ?{sp}(?! ?\d)|{sp} ?[:=]? ?(\d+))",
        "defence": rf"(?<=[ (])(?:{word('sheet', 'defence')}|{word('stat', 'vit')}) ?[:=+]? ?(\d+)"
        r"(?= ?(?:$|[,)]|x\d))",
        "passive": word("effect", "passive"),
        "level": rf"{word('stat', 'level')}\.? ?(\d+)",
        "points": rf"(?<!\d)(\d+) ?{word('stat', 'point')}|{word('stat', 'point')} ?\+ ?(\d+)",
    }
    return {name: re.compile(each, re.IGNORECASE | re.ASCII) for name, each in patterns.items()}


def _terms(kind: str, text: str) -> Iterator[tuple[re.Match[str], int | None]]:
    """Each with the start of the description that it is part of, if any."""
    for term in islice(_patterns()[kind].finditer(text), _MOST_TERMS_TRIED):
        yield term, None if kind == "level" else description_start(kind, term)


def find(kind: str, text: str) -> re.Match[str] | None:
    """The first term of a kind that is a setting."""
    return next((term for term, described in _terms(kind, text) if described is None), None)


def _description_at(text: str) -> int | None:
    starts = (start for kind in _NUMBERED for _, start in _terms(kind, text))
    return min((each for each in starts if each is not None), default=None)


def _power(text: str) -> Power:
    return read_power(text, modifiable(), map(label, POOLS), every_roll=False)


def _as_usable(thing: Skill | Item) -> Usable:
    if isinstance(thing, Item):
        return Usable(thing.name)
    return Usable(thing.name, thing.note, is_item=False, cost=thing.sp)


def power_in(thing: Skill | Item) -> Power:
    return _power(_as_usable(thing).text)


@lru_cache(maxsize=4096)
def _does_something(text: str) -> bool:
    """A GM's loose line asks this of every NPC's every skill."""
    return _power(text).is_known


def usables(things: Iterable[Skill | Item]) -> list[Usable]:
    """A weapon or armour is never used up, and a bonus counts in the move that names it."""

    def is_usable(thing: Skill | Item) -> bool:
        if isinstance(thing, Item):
            return not (thing.attack or thing.passive)
        is_a_bonus = thing.boosts or thing.pierce or thing.passive
        return not is_a_bonus or _does_something(_as_usable(thing).text)

    return [_as_usable(each) for each in things if is_usable(each)]


def unapplied(thing: Skill | Item) -> str:
    """The part of its text that looks like a setting, and is none."""
    if usables([thing]) and power_in(thing).is_known:
        return ""
    if isinstance(thing, Skill) and any(_patterns()[each].search(thing.note) for each in _NUMBERED):
        return thing.note
    start = _description_at(thing.name)
    return "" if start is None else unbracketed(thing.name[start:].strip())


def _closed_up(text: str) -> str:
    """Without the commas and brackets that stood around the terms taken from it."""

    def close(gap: re.Match[str]) -> str:
        if gap["open"] and gap["close"]:
            return " "
        return gap["open"] or gap["close"] or (", " if "," in gap[0] else " ")

    return " ".join(_GAP.sub(close, text).split()).strip(SEPARATORS)


class _Phrase:
    """A text from which terms are taken, each leaving a line break, so a name and a note remain."""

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

    @property
    def is_a_power(self) -> bool:
        """Its numbers are for `/use`, as in `Rage Cmb+2 for 2 rounds`, and so are no settings."""
        rest = _Phrase(name_and_count(self.text)[0])
        for setting in ("level", "cost"):
            rest.take(setting)
        power = _power(rest.text)
        lasts = power.effect and not held_effect(rest.text, modifiable())
        return bool(power.harms or lasts)

    def take_passive(self) -> Effect | None:
        if written := held_effect(self.text, modifiable()):
            self.text = written.gapped
        return written.effect if written else None

    def name_and_note(self) -> tuple[str, str]:
        """The name stops at a colon, a bracket, the first term or a description."""
        text = self.text.lstrip(SEPARATORS + "\n")
        ends = found.start() if (found := _NAME_ENDS.search(text)) else len(text)
        described, power = _description_at(text), _power(text)
        if power.is_known:
            ends = min(ends, len(power.title))
        if described and text[described - 1] == " ":
            ends = min(ends, described)
        return text[:ends].strip(SEPARATORS), unbracketed(_closed_up(text[ends:]))


def split_list(text: str) -> list[str]:
    """At commas, unless what follows one only says more of the same thing."""
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, _LIST_SEPARATOR.split(text))):
        if pieces and has_no_name(piece):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    return pieces


def has_no_name(piece: str) -> bool:
    return _description_at(piece) == 0 or not (read_skill(piece).name and read_item(piece).name)


def read_skill(text: str) -> Skill:
    phrase, skill = _Phrase(text), Skill("")
    if _patterns()["passive"].search(text) and (passive := phrase.take_passive()):
        skill.passive, phrase.text = passive, _without_passive(phrase.text)
    for part in [] if phrase.is_a_power else phrase.take("boost") or phrase.take("bare_boost"):
        if part.isdigit():
            skill.bonus = number(part)
        else:
            skill.boosts = stat_of(part)
    skill.level, skill.sp = phrase.take_number("level", 1), phrase.take_number("cost")
    skill.pierce = bool(phrase.take("pierce"))
    skill.name, skill.note = phrase.name_and_note()
    if skill.passive:
        skill.passive.name = skill.name
    return skill


def _without_passive(text: str) -> str:
    """Drop the word "passive", unless the skill has no other name."""
    rest = _patterns()["passive"].sub("\n", text, 1)
    return rest if _closed_up(rest) else text


def read_item(text: str) -> Item:
    phrase = _Phrase(text)
    # What other games call defence is Vit here.
    if (found := find("defence", phrase.text)) and not phrase.is_a_power:
        phrase.text = f"{phrase.text[: found.start()]}Vit+{found[1]}{phrase.text[found.end() :]}"
    attack, pierce = (
        0 if phrase.is_a_power else phrase.take_number("attack"),
        bool(phrase.take("pierce")),
    )
    passive = phrase.take_passive()
    name, count = name_and_count(_closed_up(phrase.text))
    if passive:
        passive.name = name
    return Item(name, attack or int(pierce), pierce, passive, count=count)


def read_trait(text: str) -> Trait:
    phrase = _Phrase(text)
    points = phrase.take_number("points")
    name, *note = _NAME_ENDS.split(text, maxsplit=1)
    if points and not note:
        name, *note = text.split(maxsplit=1)
    return Trait(name.strip(SEPARATORS), "".join(note).strip(SEPARATORS + ")"), points)
