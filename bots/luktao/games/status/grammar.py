"""Reads a Status sheet as people write one: labels in any language, on one line or many."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from luktao.games.status import gear, notation, prose
from luktao.games.status.notation import LETTER, SEPARATORS, number, stat_of
from luktao.reading.sheet_tables import labelled_row, without_tables
from luktao.reading.sheet_text import clean_lines, without_polite_ending, without_title
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal
from luktao_rules.status.sheet import VALUES, Bonus, Item, Skill, Trait, Value, label

_TALLIES = ("level", "exp", "point", "cmb")
_FIELDS = ("name", "sex", "race", "traits", "skills", "inventory", "remarks")
_LISTS = ("traits", "skills", "inventory", "remarks")
_FLAGS = re.IGNORECASE | re.ASCII

_LINK = re.compile(r"(?:\[img\]|\()?(https?://[^\s)\[]+)(?:\[/img\]|\))?", re.IGNORECASE)
_DIFFICULTY = re.compile(rf"(?<![a-z\d])\d{{1,3}}c(?![{LETTER}\d])", _FLAGS)
_SIGN = re.compile(r" ?[-–—:=]")
_BONUS = re.compile(r" ?([+-]) ?(\d+)(?: ?[(\[]([^()\[\]]*)[)\]])?", re.ASCII)
_SPELLED_OUT = re.compile(r"([+-]) ?(\d+)([^+-]*)", re.ASCII)


@dataclass
class Draft:
    """What a text says of a sheet, with nothing filled in."""

    name: str = ""
    values: dict[str, Value] = field(default_factory=dict)
    extra: dict[str, list[Bonus]] = field(default_factory=dict)
    """Bonuses written with no value before them, as in `Str +1 (blessed)`."""
    now: dict[str, int] = field(default_factory=dict)
    tallies: dict[str, int] = field(default_factory=dict)
    sex: str = ""
    race: str = ""
    traits: list[Trait] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list, compare=False)


@cache
def _rated() -> re.Pattern[str]:
    return re.compile(
        rf"(?<![{LETTER}])(?P<stat>{any_word('stat', (*VALUES, *_TALLIES))})"
        r"(?: ?\([^()\d]{1,30}\))?(?:(?P<negative>(?: ?[:=] ?| )-)(?=\d)| ?[-–—:=.]? ?)(?=\+? ?\d)"
        r"(?:(?P<now>\d+) ?/ ?(?=\d))?(?P<learned>\d+)?"
        rf"(?P<bonuses>(?:{_BONUS.pattern})*)"
        r"(?: ?\((?P<base>\d+) ?(?P<spelled>[+-][^()]*)\)| ?= ?\d+)?",
        _FLAGS,
    )


@cache
def _field() -> re.Pattern[str]:
    """At the start of a line, a Thai label may be glued to what it labels."""
    words = {each: any_word("sheet", [each]) for each in _FIELDS}
    # ของ also begins ordinary words, such as ของเล่น, so it must stand alone.
    words["inventory"] += rf"|{any_word('sheet', ['belongings'])}(?![^ :])"
    labels = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in words.items())
    aside = r"(?: ?\([\d/ ]+\)| ?\([^()]{1,40}\)(?= ?(?::|$)))"
    return re.compile(rf"(?<![^ ,;|\d)])(?:{labels})(?!(?<=[a-z])[a-z]){aside}?", _FLAGS)


@cache
def _heading() -> re.Pattern[str]:
    """`Status (5 Point)` only announces the values."""
    word, point = any_word("sheet", ["traits", "stats"]), any_word("stat", ["point"])
    stats = any_word("sheet", ["stats"])
    return re.compile(rf"{word} ?[-:]? ?(?:\( ?\d+ ?{point} ?\)|\d+ ?{point}$)|^{stats}:?$", _FLAGS)


def claims(text: str) -> int:
    """`Str 2` can only be this game's, where `Strength 2` or `เสน่ห์ 2` might be a cliché."""
    rated = (each for line in _lines(text) for each in _rated().finditer(line))
    words = [each["stat"].lower() for each in rated if each["learned"]]
    weights = [1 + (word in VALUES) for word in words if stat_of(word) in VALUES]
    return sum(weights) + 2 * len(_DIFFICULTY.findall(text))


def marks(text: str) -> int:
    """HP, Str and Cha are on other games' sheets too."""
    rated = (stat_of(each["stat"]) for line in _lines(text) for each in _rated().finditer(line))
    own = sum(each in ("sp", "acc", "agi", "vit", "plt", "cmb", "point") for each in rated)
    return own + len(_DIFFICULTY.findall(text)) + bool(notation.find("attack", text))


def read(text: str, *, name_first: bool = True) -> Draft:
    """Without `name_first`, the text only changes a sheet, so it may be any part of one."""
    lines, on_command_line = _lines(_LINK.sub(" ", text)), not text.startswith("\n")
    if name_first:
        lines[:1] = filter(None, map(without_title, lines[:1]))
        lines = list(map(_labels_first, lines))
    reader = _Reader(
        name_first, name_first and on_command_line, len(lines) == 1, amends=not name_first
    )
    reader.draft.notes += _LINK.findall(text)
    for line in lines:
        for position, part in enumerate(_heading().split(line)):
            if position:
                reader.listing, reader.before_labels = "", False
            reader.line(part.strip())
    draft, titles = reader.draft, reader.titles
    if titles and not draft.name:
        draft.name = titles[0 if on_command_line else -1]
        draft.unread[:0] = titles[1:] if on_command_line else []
    return draft


def last_list_label(line: str) -> re.Match[str] | None:
    """The label, such as `Skills:`, whose list a line ends in."""
    labels = [each for each in _field().finditer(line) if each.lastgroup in _LISTS]
    return next((e for e in labels[::-1] if not e.start() or _SIGN.match(line, e.end())), None)


def _lines(text: str) -> list[str]:
    return list(without_tables(clean_lines(text), _row_text))


def _row_text(headings: list[str], cells: list[str]) -> str:
    return labelled_row(headings, cells, across=any(_rated().match(f"{e} 0") for e in headings))


def _values_in_a_row(text: str, wanted: int) -> bool:
    for _ in range(wanted):
        found = _rated().match(text)
        if not found or not found["learned"]:
            return False
        text = text[found.end() :].lstrip(SEPARATORS)
    return True


def _is_sp(found: re.Match[str]) -> bool:
    return stat_of(found["stat"]) == "sp"


def _is_the_sheets_sp(found: re.Match[str], entry: str, *, ends_a_list: bool) -> bool:
    """For an `SP 2` that follows a skill or an item on one line, and so might be its cost."""
    if sum(map(_is_sp, _rated().finditer(found.string))) > 1:
        return False
    is_bare = not (any(map(str.isdigit, entry)) or prose.ends_in_a_verb(entry))
    return ends_a_list or is_bare


def _labels_first(line: str) -> str:
    """Rewrites `Ann 3 HP 2 SP` as `Ann HP 3 SP 2`."""
    pair = rf"(\d+) ?({any_word('stat', VALUES)})(?![{LETTER}])"
    run = re.fullmatch(rf"(\D*)((?:{pair}[ ,]*){{2,}})(?P<rest>[^\d :=+-].*|)", line, _FLAGS)
    if not run or _field().search(run[1]) or _rated().search(f"{run[1]}0"):
        return line
    return run[1] + re.sub(pair, r"\2 \1", run[2], flags=_FLAGS) + run["rest"]


def _penalty(found: re.Match[str], after: str) -> Bonus | None:
    """`Str -1 (poisoned)`. Without its cause, the dash may only stand between label and value."""
    written = _BONUS.fullmatch(found.string[found.end("stat") : found.end()])
    has_a_cause = after.startswith("(") or (
        found["negative"] and not notation.find("attack", after)
    )
    if not (written and written[1] == "-" and after and has_a_cause):
        return None
    return Bonus(-number(written[2]), after.strip("()"))


@dataclass
class _Reader:
    before_labels: bool
    name_is_next: bool
    on_one_line: bool
    amends: bool
    listing: str = ""
    """The list whose label stood alone, so that the lines below it are its entries."""
    draft: Draft = field(default_factory=Draft)
    titles: list[str] = field(default_factory=list)

    def _labels(self, line: str) -> Iterator[re.Match[str]]:
        found = [*_rated().finditer(line), *_field().finditer(line)]
        done, in_prose = 0, bool(self.listing)
        for each in sorted(found, key=lambda each: (each.start(), -each.end())):
            before = line[: each.start()]
            if each.start() < done or before.count("(") > before.count(")"):
                continue
            if each.re is _field():
                counts = self._is_field(each, line[done : each.start()] if done else None)
            else:
                # Within a skill or a trait, `SP 1` is no label, but a run of values ends it.
                run = (2 if self.on_one_line else 3) if in_prose and before else 0
                counts = _values_in_a_row(line[each.start() :], run)
                if run and self.on_one_line and not self.amends and _is_sp(each):
                    counts = _is_the_sheets_sp(each, line[done : each.start()], ends_a_list=counts)
            if counts:
                done, in_prose = each.end(), each.re is _field() and each.lastgroup in _LISTS
                yield each

    def _is_field(self, found: re.Match[str], since_label: str | None) -> bool:
        """`Race Car` and `เผ่ากินคน` are names when they stand where the name should."""
        after = found.string[found.end() :]
        if _SIGN.match(after):
            return True
        if not found.start():
            return found.lastgroup == "name" or not self.name_is_next
        follows_label = since_label is not None and not since_label.strip(SEPARATORS)
        return follows_label or (self.on_one_line and after.startswith(" "))

    def line(self, line: str) -> None:
        labels, self.name_is_next = list(self._labels(line)), False
        starts = [*(each.start() for each in labels), len(line)]
        self._unlabelled(line[: starts[0]].strip(SEPARATORS))
        for found, end in zip(labels, starts[1:], strict=True):
            text, self.before_labels, self.listing = line[found.end() : end], False, ""
            if found.re is _rated():
                after = without_polite_ending(found[0] + text)[len(found[0]) :]
                self._value(found, after.strip(SEPARATORS))
            else:
                kind, text = found.lastgroup or "", text.strip(SEPARATORS)
                self.listing = kind if kind in _LISTS and not text else ""
                self._field(kind, text)

    def _unlabelled(self, text: str) -> None:
        attack = notation.find("attack", text)
        if self.listing:
            self._field(self.listing, text)
        elif self.before_labels and text:
            cut = attack.start() if attack else len(text)
            self.titles.append(text[:cut].strip(SEPARATORS))
            self._field("inventory", text[cut:])
        elif attack:
            self._field("inventory", text)
        elif text:
            self.draft.unread.append(text)

    def _field(self, kind: str, text: str) -> None:
        draft = self.draft
        if not text or name_key(text) in spellings("sheet", "nothing"):
            return
        if kind == "traits":
            trait = notation.read_trait(text)
            plain_list = [] if trait.note else notation.split_list(text)
            draft.traits += map(Trait, plain_list) if plain_list else [trait]
        elif kind == "skills":
            skills = [notation.read_skill(each) for each in notation.split_list(text)]
            draft.skills += [each for each in skills if each.name]
            draft.unread += [] if all(each.name for each in skills) else [text]
        elif kind == "inventory":
            things, fields = gear.split(text)
            draft.items += map(notation.read_item, things)
            draft.unread += fields
        elif kind == "remarks":
            draft.notes.append(text)
        else:
            setattr(draft, kind, text)

    def _value(self, found: re.Match[str], after: str) -> None:
        draft, stat = self.draft, stat_of(found["stat"])
        if self.amends and (penalty := _penalty(found, after)) and stat in VALUES:
            draft.extra.setdefault(stat, []).append(penalty)
            return
        if found["negative"]:
            raise Refusal("status.sheet.negative", what=label(stat))
        written = _SPELLED_OUT.findall(found["spelled"] or "") or _BONUS.findall(found["bonuses"])
        bonuses = [Bonus(number(sign + digits), source.strip()) for sign, digits, source in written]
        if bonuses and not bonuses[-1].source and not notation.find("attack", after):
            bonuses[-1].source, after = after, ""
        if stat in draft.values or stat in draft.tallies:
            draft.unread.append(found[0])
        elif stat in _TALLIES and found["learned"]:
            draft.tallies[stat] = number(found["now"] or found["learned"])
        elif stat in _TALLIES:
            draft.unread.append(found[0])
        elif found["learned"]:
            draft.values[stat] = Value(number(found["base"] or found["learned"]), bonuses)
            if found["now"] and stat in ("hp", "sp"):
                draft.now[stat] = number(found["now"])
            elif found["now"]:
                draft.values[stat].learned = number(found["now"])
        else:
            draft.extra.setdefault(stat, []).extend(bonuses)
        self._unlabelled(after)
