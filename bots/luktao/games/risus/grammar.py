"""Reads a Risus sheet as people write one: labels first, then each rating and its name."""

import re
from functools import cache, partial

from luktao.games.risus.name_splitting import name_ends, other_splits
from luktao.games.risus.ratings import (
    DICE_RATING,
    NOTE_BEGINS,
    RATING,
    SEPARATORS,
    after_their_names,
    bracketed,
    double_pump,
    with_plain_ratings,
    with_remarks,
)
from luktao.games.risus.sheet_tables import row_text
from luktao.games.risus.stocks import read_lucky_shots, read_quest
from luktao.play.lookup import find_named
from luktao.play.system import Written
from luktao.reading.counts import name_and_count
from luktao.reading.sheet_labels import ASIDE, Labels, Part
from luktao.reading.sheet_tables import without_tables
from luktao.reading.sheet_text import clean_lines, without_polite_ending, without_title
from luktao.table import limits
from luktao.text.catalog import spellings
from luktao.text.fold import fold, name_key
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal
from luktao_rules.risus.sheet import Cliche, Gear, Sheet

_GEAR = re.compile(r"(.+?) ?(?:[(\[] ?\+? ?(\d{1,6}) ?[)\]]|\+ ?(\d{1,6}))\.?", re.ASCII)
_GEAR_ENDS = re.compile(r";|,(?!\d{3})|(?:(?<=\+\d)|(?<=\d\))) (?![x×]? ?\d)")
_ONLY_A_RATING = re.compile(rf"{RATING.pattern} ?(?:[,;.]|$)")
_HEADING = re.compile(r"[^:()\[\]\d]{1,40}: ?(?=[^\W\d])")
_PROSE = ("description", "hook", "tale", "note")
_GEAR_FIELDS = ("tools", "bonus_gear")
_KEEP_THEIR_BRACKETS = {"lucky_shots", "questing", "sidekick", "note"}


@cache
def labels() -> Labels:
    return Labels(
        ("name", "cliches", "lucky_shots", "questing", "sidekick", *_GEAR_FIELDS, *_PROSE)
    )


def claims(text: str) -> int:
    in_brackets = len(RATING.findall(DICE_RATING.sub("(1)", text)))
    return in_brackets or int(len(RATING.findall("\n".join(map(bracketed, text.splitlines())))) > 1)


def read(text: str, *, npc: bool, name_first: bool = True) -> Written:
    """Without `name_first`, the text only changes a sheet, so it may be any part of one."""
    reader = _Reader()
    lines = list(without_tables(clean_lines(with_plain_ratings(text)), partial(row_text, labels())))
    lines = after_their_names(lines)
    if name_first and lines:
        on_command_line = not text.startswith("\n")
        lines = reader.take_name(lines, split=on_command_line, npc=npc)
    reader.lines(lines)
    written = reader.written
    if npc and not written.name and reader.sheet.cliches:
        written.name = reader.sheet.cliches[0].name
    return written


def read_sidekick(line: str) -> Written:
    written = read(line, npc=True)
    written.name = " ".join(written.name.split())
    check_name(written.name)
    if not name_key(written.name):
        raise Refusal("character.needs_name")
    written.content.check_limits()
    return written


def check_limits(sheet: Sheet) -> None:
    sheet.check_limits()
    for line in sheet.sidekicks:
        read_sidekick(line)


def read_gear(text: str) -> list[Gear]:
    found = []
    for part in filter(None, (each.strip(SEPARATORS) for each in _GEAR_ENDS.split(text))):
        name, count = name_and_count(part)
        bonus = _GEAR.fullmatch(name)
        gear = Gear(bonus[1].strip(), int(bonus[2] or bonus[3])) if bonus else Gear(name)
        gear.name, before_its_bonus = name_and_count(gear.name)
        gear.count = count * before_its_bonus
        found.append(gear)
        check_name(gear.name)
    return found


def check_name(name: str) -> None:
    if len(name) > limits.NAME:
        raise Refusal("character.name_too_long", most=limits.NAME)


@cache
def _leading_and() -> re.Pattern[str]:
    return re.compile(rf"^{any_word('sheet', ['and'])} ")


def _without_name_label(name: str) -> str:
    fields, text = labels().split(name, RATING)[0]
    return text if fields == ("name",) and text else name


class _Reader:
    def __init__(self) -> None:
        self.sheet = Sheet()
        self.written = Written(self.sheet)
        self.open_fields: tuple[str, ...] = ()
        """What a following line without a label belongs to."""
        self.is_gear_list = False
        """The label stood alone, so `candles 3` below it is no cliché."""
        self.has_plain_cliches = False

    def take_name(self, lines: list[str], *, split: bool, npc: bool) -> list[str]:
        untitled, rest = without_title(lines[0]), lines[1:]
        if not untitled and rest:
            untitled, *rest = rest
            lines, split = [untitled], False
        first, split = untitled, split or untitled != lines[0]
        opening = labels().split(first, RATING)[0]
        if opening.labels == ("name",) and opening.text:
            first, split = first[first.rindex(opening.text) :], True
        elif opening.labels or any(
            "name" in part.labels
            for line in [first, *rest]
            for part in labels().split(line, RATING)
        ):
            return [first, *rest]
        head = opening.text
        rated = RATING.search(head if any(map(RATING.search, rest)) else bracketed(head))
        words = head[: rated.start()].strip() if rated else ""
        if ends := name_ends(words, split=split, npc=npc):
            self.written.name = _without_name_label(first[: ends.start()])
            self.written.other_splits = other_splits(words, ends)
            return [first[ends.end() :], *rest]
        if rated and not opening.labels:
            return [first, *rest]
        self.written.name = head.strip(SEPARATORS)
        self.open_fields = ("description",)
        return [first.removeprefix(head).strip(SEPARATORS), *rest]

    def lines(self, lines: list[str]) -> None:
        parted = [labels().split(line, RATING) for line in lines]
        self.has_plain_cliches = any("cliches" in e.labels and e.text for p in parted for e in p)
        for parts in parted:
            for position, part in enumerate(parts):
                self._part(part, beside_cliche=position > 0)

    def _part(self, part: Part, *, beside_cliche: bool) -> None:
        fields, text = part
        if fields:
            aside = None if _KEEP_THEIR_BRACKETS & set(fields) else ASIDE.match(text)
            if aside and ("cliches" in fields or not RATING.match(text)):
                text = text[aside.end() :].strip()
            self.open_fields, self.is_gear_list = fields, "tools" in fields and not text
            self._field(fields, text, beside_cliche=beside_cliche)
        elif self.open_fields == ("sidekick",):
            self._sidekick(text)
        elif self._is_rated(text):
            # Beside plain clichés, `Gang: Old Moss (3)` is something that the character has.
            has_heading = bool(_HEADING.match(text))
            is_aside = has_heading and self.has_plain_cliches
            self.has_plain_cliches |= not has_heading
            self._field(("note",) if is_aside else ("cliches",), text)
        elif set(self.open_fields) & {*_PROSE, *_GEAR_FIELDS}:
            self._field(self.open_fields, text)
        elif text:
            self.written.unread.append(text)

    def _is_rated(self, text: str) -> bool:
        if "bonus_gear" in self.open_fields and self.sheet.cliches:
            return False
        counts_things = self.sheet.cliches and (
            self.is_gear_list or set(self.open_fields) & set(_PROSE)
        )
        return bool(RATING.search(text if counts_things else bracketed(text)))

    def _field(self, fields: tuple[str, ...], text: str, *, beside_cliche: bool = False) -> None:
        if fold(text).strip(" .-–—") in ("", *spellings("sheet", "nothing")):
            return
        for label in fields:
            match label:
                case "name":
                    self.written.name = text.strip(SEPARATORS)
                    self.open_fields = ("description",)
                case "cliches":
                    self.open_fields, self.is_gear_list = (), False
                    self._cliches(text)
                case "lucky_shots":
                    self._lucky_shots(without_polite_ending(text))
                case "questing":
                    self._quest(without_polite_ending(text))
                case "sidekick":
                    self.open_fields = ("note",)
                    self._sidekick(text)
                case "tools" if beside_cliche and self.sheet.cliches:
                    self._tools_of_last_cliche(text)
                case "tools" | "bonus_gear":
                    self.sheet.gear += read_gear(text)
                case "note":
                    self.sheet.notes.append(text)
                case _:
                    setattr(self.sheet, label, f"{getattr(self.sheet, label)} {text}".strip())

    def _cliches(self, text: str) -> None:
        for run, remark in with_remarks(text):
            if last := self._run_of_cliches(bracketed(run)):
                last.note = remark or last.note
            elif remark:
                self.written.unread.append(remark)

    def _run_of_cliches(self, text: str) -> Cliche | None:
        at, last = 0, None
        for rating in RATING.finditer(text):
            name = _leading_and().sub("", text[at : rating.start()].strip(SEPARATORS))
            at = rating.end()
            if not name_key(name):
                self.written.unread.append(rating[0])
                continue
            if marked_after := double_pump().match(text, at):
                at = marked_after.end()
            unmarked = double_pump().sub("", name).strip() or name
            last = self._add(unmarked, rating, bool(marked_after) or unmarked != name)
        tail = text[at:]
        if last and (NOTE_BEGINS.match(tail) or tail.strip().startswith("(")):
            last.note = tail.strip(" -–—:")
        elif tail.strip(SEPARATORS):
            self.written.unread.append(tail.strip(SEPARATORS))
        return last

    def _add(self, name: str, rating: re.Match[str], doubled: bool) -> Cliche:
        check_name(name)
        if find_named(self.sheet.cliches, name):
            raise Refusal("risus.sheet.twice", name=name)
        self.sheet.cliches.append(cliche := rated_cliche(name, rating))
        cliche.double_pump |= doubled
        return cliche

    def _tools_of_last_cliche(self, text: str) -> None:
        rating = RATING.search(text)
        tools, comma, _ = text[: rating.start() if rating else 0].rpartition(",")
        gear = read_gear(tools if comma else text)
        self.sheet.cliches[-1].tools = ", ".join(str(each) for each in gear if not each.bonus)
        self.sheet.gear += [each for each in gear if each.bonus]
        self.open_fields = ()
        if comma:
            self._cliches(text[len(tools) :])

    def _lucky_shots(self, text: str) -> None:
        if shots := read_lucky_shots(text):
            self.sheet.lucky_name, left, self.sheet.lucky_shots = shots
            self.sheet.lucky_spent = self.sheet.lucky_shots - left
        else:
            self.written.unread.append(text)

    def _sidekick(self, text: str) -> None:
        is_rated = RATING.search(bracketed(text)) and not _ONLY_A_RATING.match(text)
        (self.sheet.sidekicks if is_rated else self.sheet.notes).append(text)

    def _quest(self, text: str) -> None:
        if self.sheet.quest_dice:
            self.written.unread.append(text)
            return
        if (alone := _ONLY_A_RATING.match(text)) and RATING.search(text, alone.end()):
            self._cliches(text[alone.end() :])
            text = alone[0]
        self.sheet.quest, left, self.sheet.quest_dice = read_quest(text)
        self.sheet.quest_spent = self.sheet.quest_dice - left


def rated_cliche(name: str, rating: re.Match[str]) -> Cliche:
    now, full = int(rating["now"]), int(rating["full"] or rating["now"])
    sides = int(rating["sides"] or 6)
    return Cliche(name, full, full - now, double_pump=rating["open"] == "[", sides=sides)
