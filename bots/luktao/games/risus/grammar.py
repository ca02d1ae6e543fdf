"""Reads a Risus sheet as people write one: labels first, then each rating and its name."""

import re
from functools import cache

from luktao.play.system import Written
from luktao.reading.sheet_text import Labels, clean_lines
from luktao.table import limits
from luktao.text.catalog import spellings
from luktao.text.fold import fold, name_key
from luktao_rules.refusal import Refusal
from luktao_rules.risus.sheet import Cliche, Gear, Sheet

RATING = re.compile(
    r"(?P<open>[(\[]) ?(?P<now>\d{1,6})(?: ?/ ?(?P<full>\d{1,6}))? ?[)\]]", re.ASCII
)
_RATING_FIRST = re.compile(r"^([(\[]\d[)\]]) ?([^\d()\[\]]+)$", re.ASCII)
_DICE_RATING = re.compile(r"([(\[]) ?(\d{1,6}) ?d(\d{0,6}) ?([)\]])", re.ASCII | re.IGNORECASE)
_BARE_BEFORE_SEPARATOR = re.compile(
    r"(?<=[^\d(\[/+,;.])[ :=-]{0,3}(?<![\d+/])(\d{1,2})(?= ?(?:[,;]|$))", re.ASCII
)
_BARE_BEFORE_SPACE = re.compile(r"(?<=[^\d(\[/+,;.])[ :=-]{0,3}(?<![\d+/])(\d{1,2})(?= )", re.ASCII)
_GEAR = re.compile(r"(.+?) ?(?:[(\[] ?\+? ?(\d{1,6}) ?[)\]]|\+ ?(\d{1,6}))\.?", re.ASCII)
_GEAR_ENDS = re.compile(r"[,;]|(?<=\+\d) |(?<=\d\)) ")
_SHOTS = re.compile(r"(\d{1,6})(?: ?/ ?(\d{1,6}))?", re.ASCII)
_BOX = re.compile(r"\[ ?\]|\( ?\)|[☐□○⬜]")
_NAME_ENDS = re.compile(r" ?: ?| [-–—] ")
_NOTE_BEGINS = re.compile(r" ?(?:--|[–—:]|- )")
_SEPARATORS = " ,;.|/·&+-–—:"
_PROSE = ("description", "hook", "tale", "note")
_HIGHEST_BARE_RATING = 10
"""So that `อายุ 25` is no cliché."""


@cache
def _labels() -> Labels:
    return Labels(("name", "cliches", "lucky_shots", "tools", "bonus_gear", *_PROSE))


def claims(text: str) -> int:
    bracketed = len(RATING.findall(text)) + len(_DICE_RATING.findall(text))
    return bracketed or int(len(RATING.findall("\n".join(map(_bracketed, text.splitlines())))) > 1)


def read(text: str, *, npc: bool, name_first: bool = True) -> Written:
    """Without `name_first`, the text only changes a sheet, so it may be any part of one."""
    reader = _Reader()
    lines = clean_lines(_DICE_RATING.sub(_only_d6, text))
    lines = [_RATING_FIRST.sub(r"\2\1", line) for line in lines]
    if name_first and lines:
        on_command_line = not text.startswith("\n")
        lines = reader.take_name(lines, split=on_command_line, npc=npc)
    for line in lines:
        reader.line(line)
    written = reader.written
    if npc and not written.name and reader.sheet.cliches:
        written.name = reader.sheet.cliches[0].name
    return written


def read_gear(text: str) -> list[Gear]:
    found = []
    for part in filter(None, (each.strip(_SEPARATORS) for each in _GEAR_ENDS.split(text))):
        bonus = _GEAR.fullmatch(part)
        gear = Gear(bonus[1].strip(), int(bonus[2] or bonus[3])) if bonus else Gear(part)
        found.append(gear)
        _check_name(gear.name)
    return found


def _check_name(name: str) -> None:
    if len(name) > limits.NAME:
        raise Refusal("character.name_too_long", most=limits.NAME)


def _only_d6(rating: re.Match[str]) -> str:
    if rating[3] not in ("", "6"):
        raise Refusal("risus.sheet.only_d6", rating=rating[0])
    return rating[1] + rating[2] + rating[4]


def _bracketed(line: str) -> str:
    """`นักสืบ 4` is `นักสืบ(4)`, for keyboards on which brackets are a chore."""

    def bracket(bare: re.Match[str]) -> str:
        return f"({bare[1]})" if int(bare[1]) <= _HIGHEST_BARE_RATING else bare[0]

    line = _counted_in_dice().sub("", line)
    ends_with_number = _BARE_BEFORE_SEPARATOR.search(line) or _double_pump().search(line)
    if ends_with_number and not RATING.search(line):
        line = _BARE_BEFORE_SPACE.sub(bracket, line)
    return _BARE_BEFORE_SEPARATOR.sub(bracket, line)


@cache
def _counted_in_dice() -> re.Pattern[str]:
    words = "|".join(spellings("sheet", "dice"))
    return re.compile(rf"(?<=[0-9]) ?(?:{words})(?![^ )\],;])", re.IGNORECASE)


@cache
def _leading_and() -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(spellings('sheet', 'and'))}) ")


@cache
def _double_pump() -> re.Pattern[str]:
    words = "|".join(
        "[ -]?".join(map(re.escape, word)) for word in spellings("sheet", "double_pump")
    )
    return re.compile(rf" ?\(?(?:{words})\)?", re.IGNORECASE)


class _Reader:
    def __init__(self) -> None:
        self.sheet = Sheet()
        self.written = Written(self.sheet)
        self.open_fields: tuple[str, ...] = ()
        """What a following line without a label belongs to."""

    def take_name(self, lines: list[str], *, split: bool, npc: bool) -> list[str]:
        first, *rest = lines
        labelled = [_labels().split(line, RATING) for line in lines]
        if labelled[0][0].labels or any(
            "name" in part.labels for each in labelled for part in each
        ):
            return lines
        head = labelled[0][0].text
        rated = RATING.search(head if any(map(RATING.search, rest)) else _bracketed(head))
        if not rated:
            self.written.name, self.open_fields = head.strip(_SEPARATORS), ("description",)
            return [first.removeprefix(head).strip(_SEPARATORS), *rest]
        before = head[: rated.start()].strip()
        ends = _NAME_ENDS.search(before)
        # A Thai cliché has no spaces in it, but `/npc Dire Wolf(4)` is all one name.
        if not ends and split and not (npc and before.isascii()):
            ends = re.search(", ", before) or re.search(" ", before)
        if ends:
            self.written.name = first[: ends.start()]
            return [first[ends.end() :], *rest]
        return lines

    def line(self, line: str) -> None:
        for position, (labels, text) in enumerate(_labels().split(line, RATING)):
            if labels:
                self.open_fields = labels
                self._field(labels, text, beside_cliche=position > 0)
            elif self._is_rated(text):
                self._field(("cliches",), text)
            elif set(self.open_fields) & {*_PROSE, "tools", "bonus_gear"}:
                self._field(self.open_fields, text)
            elif text:
                self.written.unread.append(text)

    def _is_rated(self, text: str) -> bool:
        if "bonus_gear" in self.open_fields and self.sheet.cliches:
            return False
        in_a_story = self.sheet.cliches and set(self.open_fields) & set(_PROSE)
        return bool(RATING.search(text if in_a_story else _bracketed(text)))

    def _field(self, labels: tuple[str, ...], text: str, *, beside_cliche: bool = False) -> None:
        if fold(text).strip(" .-–—") in ("", *spellings("sheet", "nothing")):
            return
        for label in labels:
            match label:
                case "name":
                    self.written.name, self.open_fields = text.strip(_SEPARATORS), ("description",)
                case "cliches":
                    self.open_fields = ()
                    self._cliches(text)
                case "lucky_shots":
                    self._lucky_shots(text)
                case "tools" if beside_cliche and self.sheet.cliches:
                    self._tools_of_last_cliche(text)
                case "tools" | "bonus_gear":
                    self.sheet.gear += read_gear(text)
                case "note":
                    self.sheet.notes.append(text)
                case _:
                    setattr(self.sheet, label, f"{getattr(self.sheet, label)} {text}".strip())

    def _cliches(self, text: str) -> None:
        text, at, last = _bracketed(text), 0, None
        for rating in RATING.finditer(text):
            name = _leading_and().sub("", text[at : rating.start()].strip(_SEPARATORS))
            at = rating.end()
            if not name_key(name):
                self.written.unread.append(rating[0])
                continue
            if marked_after := _double_pump().match(text, at):
                at = marked_after.end()
            unmarked = _double_pump().sub("", name).strip() or name
            last = self._add(unmarked, rating, bool(marked_after) or unmarked != name)
        tail = text[at:]
        if last and (_NOTE_BEGINS.match(tail) or tail.strip().startswith("(")):
            last.note = tail.strip(" -–—:")
        elif tail.strip(_SEPARATORS):
            self.written.unread.append(tail.strip(_SEPARATORS))

    def _add(self, name: str, rating: re.Match[str], doubled: bool) -> Cliche:
        _check_name(name)
        if any(name_key(each.name) == name_key(name) for each in self.sheet.cliches):
            raise Refusal("risus.sheet.twice", name=name)
        self.sheet.cliches.append(cliche := rated_cliche(name, rating))
        cliche.double_pump |= doubled
        return cliche

    def _tools_of_last_cliche(self, text: str) -> None:
        rating = RATING.search(text)
        tools, comma, _ = text[: rating.start() if rating else 0].rpartition(",")
        gear = read_gear(tools if comma else text)
        self.sheet.cliches[-1].tools = ", ".join(each.name for each in gear if not each.bonus)
        self.sheet.gear += [each for each in gear if each.bonus]
        self.open_fields = ()
        if comma:
            self._cliches(text[len(tools) :])

    def _lucky_shots(self, text: str) -> None:
        number, boxes = _SHOTS.search(text), len(_BOX.findall(text))
        if number:
            self.sheet.lucky_shots = int(number[2] or number[1])
            self.sheet.lucky_spent = self.sheet.lucky_shots - int(number[1])
        elif boxes:
            self.sheet.lucky_shots = boxes
        else:
            self.written.unread.append(text)
            return
        name = _BOX.sub("", _SHOTS.sub("", text, count=1)).strip(_SEPARATORS + "()[]×")
        self.sheet.lucky_name = "" if name_key(name) in spellings("sheet", "shots") else name


def rated_cliche(name: str, rating: re.Match[str]) -> Cliche:
    now, full = int(rating["now"]), int(rating["full"] or rating["now"])
    return Cliche(name, full, full - now, double_pump=rating["open"] == "[")
