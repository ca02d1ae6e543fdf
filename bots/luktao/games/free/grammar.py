"""Reads any game's sheet as names, each followed by a number or a roll. The rest is notes."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from luktao.games.free import saves
from luktao.play.system import Written
from luktao.reading.counts import name_and_count
from luktao.reading.roster_text import Piece
from luktao.reading.sheet_tables import labelled_row, without_tables
from luktao.reading.sheet_text import clean_lines, without_title
from luktao.text.catalog import spellings, vocabulary
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.free.sheet import AC, HP, Roll, Sheet, Stat, require_few_enough
from luktao_rules.stack import Stack

ITEMS = "🎒"
"""Heads a sheet's items as it is shown, which people paste back."""
_PICTURES = re.compile("[\u2300-\u2bff\ufe0f\U0001f000-\U0001faff]")
_SEPARATORS = " ,;.|/·:=-–—("
_DICE = r"(?<![a-z\d])\d{0,4}d(?:\d+|%|f\b)[a-z\d!<>=]*"
_ROLL = rf"{_DICE}(?:(?: ?[+*] ?|-| - (?=\d))(?:{_DICE}|\d+|[a-zก-๎]+))*"
_NUMBER = (
    r"(?<![\d.])(?!(?<=[a-zก-๎])\d+:? \d)"
    r"(?P<number>[+-]?\d{1,9}(?:,\d{3}){0,2}(?!\d))(?P<full>(?: ?/ ?\d{1,9})*)(?:\.\d+)?%?"
    r"(?: ?(?P<modifier>\((?:[+-]\d{1,9}|0)\)| [+-]\d\d?(?=$|,| \w+ \d+\b))| ?\([^()]{1,40}\))?"
)
"""As in `+3`, `21/24`, `55%`, `16 (+3)` and `15 (shield)`. The 1 of `Lv1 4/4` is part of a name."""
_LEVEL_WORD, _NTH = r"(?:lvl?\.?|level|ระดับ|เลเวล)", "(?:st|nd|rd|th)"
_LEVEL = rf"{_LEVEL_WORD}? ?([1-9]){_NTH}?(?: level)?[ :=]+(\d\d?)(?:/(\d\d?))?(?![\dd/])(?: ?ช่อง)?"
"""As in `1st 4` and `Lv2: 1/2`."""
_NUMBERS = ("hp", "initiative", "dexterity", "foreign", "common")
_MOST_WORDS_IN_A_NAME = 4
_ENOUGH_TO_TELL = 500
"""Characters, to tell which game a sheet is for."""
_LONGEST_UNIT = 20
_HIGHEST_RATING = 10
"""The most that a Risus or Status sheet usually has. Larger numbers suggest the free game."""


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    damage, unit = any_word("free", ["damage"]), whole_word("free", "unit")
    then = rf"(?:[ ,;/:(]|{damage}){{1,6}}"
    to_hit = rf" ?{any_word('free', ['to_hit'])}(?:[^+]{{0,80}}?: \d+ \()?"
    known = any_word("free", _NUMBERS)
    patterns = {
        # An attack's bonus with its damage; a roll after a colon, words and all; a roll; a number.
        "value": rf"(?P<bonus>(?<![\d)])[+-]\d+)(?:{to_hit})?(?:{then})?(?P<damage>{_ROLL})\)?"
        rf"|(?<=: )(?P<worded>(?:[a-z]+ )?(?>{_ROLL})(?:(?>{_ROLL})|[^\d:|])*?)(?=$|[,|][^:,]+:)"
        rf"|\+?(?P<roll>{_ROLL}(?:{then}{_ROLL})*)\)?|{_NUMBER}(?: ?{unit}\.?)?\)?",
        "polite": rf"(?: |(?<=[\d)])){any_word('particle', ['polite'])}{{1,3}}$",
        "known": rf"(?<![a-z])(?!(?<=[ก-๎])[ก-๎]){known}$",
        "new_part": rf":|^{known}[ =]*[+-]?\d|{_DICE}",
        "sum": rf"(?P<amount>\d[\d,]{{0,11}}) ?(?P<money>{any_word('things', ['money'])})",
        "slots": rf"(?P<name>{any_word('free', ['slots'])})(?: ?: ?| ?(?={_LEVEL_WORD}|\d{_NTH}))"
        rf"(?P<levels>{_LEVEL}(?:[ ,;|]+{_LEVEL})*)",
        "slots_in_a_row": rf"(?P<name>{any_word('free', ['slots'])})[ :]+"
        r"(?P<levels>\d(?:/\d)+)(?!\d)",
        # Under any label, a list whose only numbers are counts: `Pack: rope, potion x2`.
        "counted": r"[^\d:]++:(?=.*,)(?P<items>(?:\D*?(?<![a-z])[x×] ?\d++)++\D*+)",
        "saves": r"(?:[^\d,+-]++[+-]\d++[, ]*+)+",
        "label": rf"(?P<label>{any_word('free', ['name', 'items', 'notes', 'saves', 'heading'])}"
        rf"|{any_word('free', ['save'])}(?=:))"
        r"(?: ?[:=] ?| |$)",
        "mark": rf"{whole_word('free', 'initiative', 'dexterity', 'foreign')}[ :=|]*[+-]?\d"
        rf"|(?<![(\[])(?<![(\[] )(?=\d|d\d+[+-]){_DICE}",
    }
    return {name: re.compile(each, re.IGNORECASE) for name, each in patterns.items()}


def kind_of(name: str) -> str:
    """The id of the catalogs' word that a name is, if any."""
    return vocabulary("free").get(name_key(name), "")


def marks(text: str) -> int:
    return sum(len(_patterns()["mark"].findall(line)) for line in _lines(text[:_ENOUGH_TO_TELL]))


def claims(text: str) -> int:
    stats = read(text[:_ENOUGH_TO_TELL]).content.stats
    is_large = sum(each.value > _HIGHEST_RATING for each in stats) > 1
    return marks(text) + is_large + sum(each.is_modifier or each.name == HP for each in stats)


def _row_text(headings: list[str], cells: list[str]) -> str:
    return labelled_row(headings, cells, across=any(map(_patterns()["known"].fullmatch, headings)))


def _lines(text: str) -> Iterator[str]:
    """Names on one line may have their numbers on the next."""
    text = re.sub(r"[−–](?=\d)", "-", text).replace(ITEMS, "Items:")
    text = _PICTURES.sub(" ", text)
    lines = [*without_tables(clean_lines(text), _row_text), ""]
    for at, line in enumerate(lines):
        values = [each[0] for each in re.finditer(_NUMBER, "".join(lines[at + 1 : at + 2]))]
        names = line.split() if values[1:] else [line]
        if len(names) == len(values) and lines[at + 1] == " ".join(values):
            line, lines[at + 1] = ", ".join(map(" ".join, zip(names, values, strict=True))), ""
        if line:
            yield _patterns()["polite"].sub("", line)


def read(text: str, *, name_first: bool = True) -> Written:
    """Without `name_first`, the text only changes a sheet."""
    written, lines, heading = Written(Sheet()), list(_lines(text)), ""
    if name_first and lines:
        is_alone = not lines[1:]
        written.name, lines[0] = _name_and_rest(without_title(lines[0]), is_alone=is_alone)
    for line in filter(None, lines):
        label = _patterns()["label"].match(line)
        kind, rest = (kind_of(label["label"]), line[label.end() :]) if label else ("", line)
        kind = "saves" if kind == "save" else kind  # Thai has one word for both.
        if label and not rest:
            heading = kind
        elif not label and not _goes_on(heading, line):
            heading = ""
        kind = kind or heading
        if not kind and (counted := _patterns()["counted"].fullmatch(line)):
            kind, rest = "items", counted["items"]
        if kind == "name" and rest:
            written.name, rest = _name_and_rest(rest, is_alone=False)
        if kind == "items":
            written.content.items += items_in(rest)
        elif rest and (kind == "notes" or not _read_line(written, rest, kind)):
            written.content.notes.append(rest if kind == "name" else line)
        heading = "" if label and rest else heading
    return written


def _read_line(written: Written, line: str, kind: str) -> bool:
    """Each save goes to the roll whose name is the last before it."""
    if saves.is_all_that_it_says(line):
        return False
    sheet: Sheet = written.content
    known, (line, found) = len(sheet.rolls), saves.taken_from(line)
    if not _read_entries(written, _name_first(line), kind):
        return False
    for before, save in found:
        if rolls := {before.rfind(each.name): each for each in sheet.rolls[known:]}:
            rolls[max(rolls)].save = save
    return True


def _name_first(line: str) -> str:
    """Rewrites `10 gp` and `Slots: 1st 4, 2nd 2` as names, each followed by its number."""
    if found := _patterns()["sum"].fullmatch(line):
        return f"{found['money']} {found['amount']}"
    line = _patterns()["slots_in_a_row"].sub(_with_their_levels, line)
    return _patterns()["slots"].sub(_pool_for_each_level, line)


def with_short_levels(text: str) -> str:
    """Writes `level 1` as the name of a pool of slots does: `Lv1`."""
    return re.sub(rf"(?i){_LEVEL_WORD} ?(?=\d)", " Lv", text)


def _with_their_levels(found: re.Match[str]) -> str:
    """`4/2` and `4/3/2` are the slots of each level, where `2/4` is two left of four."""
    first, second, *_ = counts = found["levels"].split("/")
    if len(counts) == 2 and first <= second:
        return found[0]
    return " ".join([found["name"], *(f"Lv{at} {n}" for at, n in enumerate(counts, 1))])


def _pool_for_each_level(found: re.Match[str]) -> str:
    levels = re.findall(_LEVEL, found["levels"], re.IGNORECASE)
    return ", ".join(f"{found['name']} Lv{n} {left}/{full or left}" for n, left, full in levels)


def _goes_on(heading: str, line: str) -> bool:
    """Whether a line still belongs to the list that a heading above it began."""
    if heading == "saves":
        return bool(_patterns()["saves"].fullmatch(line))
    return not _patterns()["new_part"].search(line)


def read_within_limits(text: str, *, name_first: bool) -> Written:
    """Refuse a huge text before reading it, allowing three lines or numbers for each entry."""
    require_few_enough(max(text.count("\n"), len(re.findall(r"\d+", text))) // 3)
    written = read(text, name_first=name_first)
    written.content.check_limits()
    return written


def npc_starts(pieces: Sequence[Piece]) -> Iterator[int]:
    """A new NPC starts at the name before a repeated HP, or before a repeat of the first number."""
    given, named_at = list[str](), 0
    require_few_enough(len(pieces) // 2)
    for at, piece in enumerate(pieces):
        written = read(piece.text)
        sheet: Sheet = written.content
        names = [name_key(each.name) for each in sheet.stats]
        is_name = piece.starts_line and written.name and not re.search("[.:,]", piece.text)
        if written.name and names:
            named_at = at
        elif is_name and not sheet.rolls and not kind_of(written.name):
            named_at = named_at or at
        if named_at and {*given[:1], name_key(HP)}.intersection(given, names):
            yield named_at
            given = []
        given += names
        named_at = 0 if names or sheet.rolls else named_at


def items_in(text: str) -> list[Stack]:
    names = (each.strip() for each in re.split(r"[,;·](?![^()]{0,200}\)|\d{3})", text))
    counted = (name_and_count(each) for each in names if name_key(each).strip("-"))
    return [Stack(name, count=count) for name, count in counted]


def _name_and_rest(line: str, *, is_alone: bool) -> tuple[str, str]:
    """Split a first line where the name of its first number begins.

    `Unit 7` alone is all a name.
    """
    if _patterns()["label"].match(line):
        return "", line
    cut = len(line)
    for between, value in _entries(line):
        before, name = _split(between, value)
        start, is_known = value.start() - len(between), _patterns()["known"].search(name)
        if before or is_known or (start and name):
            cut = start + between.rindex(name) if name else cut
            break
        if " " in name and (is_alone or line[value.end() :].strip() or not value[0].isdigit()):
            cut = start + between.rindex(name.split()[-1])
            break
    name = re.split(r"[,(|·]| [-–—] ", line[:cut])[0]
    return name.strip(_SEPARATORS), line[len(name) :].lstrip(" ,|·-–—")


def _entries(line: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each value, with the text between it and the one before."""
    at = 0
    for value in _patterns()["value"].finditer(line):
        yield line[at : value.start()], value
        at = value.end()


def _split(between: str, value: re.Match[str]) -> tuple[str, str]:
    """What is left over from before, and the name of the value that follows."""
    between = between.rstrip(_SEPARATORS)
    known = _patterns()["known"].search(between) if value["number"] else None
    cut = known.start() if known else max(map(between.rfind, ",;|·:")) + 1
    return between[:cut].strip(_SEPARATORS), between[cut:].strip(_SEPARATORS)


def _read_entries(written: Written, line: str, kind: str) -> bool:
    """Add a line's named numbers and rolls to the sheet. False if it is prose and has none."""
    sheet: Sheet = written.content
    entries = [(*_split(between, value), value) for between, value in _entries(line)]
    if entries and entries[0][2]["bonus"]:
        # `Scimitar. Melee Weapon Attack: +4 to hit` is the Scimitar's.
        before, name, value = entries[0]
        entries[0] = before, name.partition(". ")[0], value
    are_named = [0 < len(name.split()) <= _MOST_WORDS_IN_A_NAME for _, name, _ in entries]
    if not entries or not (all(are_named) or kind_of(entries[0][1]) in _NUMBERS):
        return False
    last = line[entries[-1][2].end() :]
    unit = "" if re.match(r" ?[,;|·]", last) or len(last) > _LONGEST_UNIT else last.rstrip(" .")
    for at, (_, name, value) in enumerate(entries):
        if kind == "saves" or (at and kind_of(name) == "damage"):
            name = f"{name} save" if kind == "saves" else f"{entries[at - 1][1]} {name}"
        after = unit if value is entries[-1][2] else ""
        if are_named[at]:
            _add(written, name, value, after)
        else:
            sheet.notes.append(f"{name} {value[0]}{after}".strip())
    left = [before for before, _, _ in entries if ":" in before or f"{before}:" not in line]
    sheet.notes += filter(None, [*left, "" if unit else last.strip(_SEPARATORS)])
    return True


def _add(written: Written, name: str, value: re.Match[str], unit: str) -> None:
    sheet: Sheet = written.content
    name = HP if kind_of(name) == "hp" and value["number"] else name
    name = AC if name.upper() == AC else name
    taken = [each.name for each in sheet.stats] + [each.name for each in sheet.rolls]
    if name_key(name) in map(name_key, taken):
        written.unread.append(f"{name} {value[0]}")
    elif value["bonus"] and kind_of(name) in _NUMBERS:
        sheet.stats.append(Stat(name, int(value["bonus"]), 0, True, value["bonus"]))
        sheet.rolls.append(Roll("damage", value["damage"] + unit))
    elif value["bonus"]:
        sheet.rolls.append(Roll(name, f"1d20{value['bonus']}; {value['damage']}{unit}"))
    elif value["worded"]:
        sheet.rolls.append(Roll(name, value["worded"].strip(" .")))
    elif value["roll"]:
        # In `Cure Wounds heals 1d8`, the last word says what the dice do.
        *words, last = name.split()
        if words[1:] and name_key(last) in spellings("remedy", "verbs"):
            name, unit = " ".join(words), f" {last}{unit}"
        sheet.rolls.append(Roll(name, "; ".join(re.findall(_ROLL, value["roll"], re.I)) + unit))
    else:
        amount = (value["modifier"] or value["number"]).strip("( )")
        fulls = value["full"].split("/")[1:]
        shown = value[0] if "(" in value[0] else value[0].rstrip(")")
        stat = Stat(name, int(amount.replace(",", "")), written=shown + unit)
        stat.is_modifier = bool(value["modifier"]) or amount[0] in "+-"
        if len(fulls) == 1 and stat.value <= int(fulls[0]) and "(" not in shown:
            stat.value, stat.full, stat.is_modifier = max(0, stat.value), int(fulls[0]), False
        elif kind_of(name) in ("hp", "slots") and not stat.is_modifier:
            stat.full = stat.value
        sheet.stats.append(stat)
