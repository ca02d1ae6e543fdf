"""Cuts a list of NPCs into one text for each, and finds how many of each are wanted."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from luktao.reading.sheet_text import without_polite_ending
from luktao.text.catalog import vocabulary
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.refusal import Refusal

_VALUE_ENDS = re.compile(r"\d[)\]]?[ :=-]*$")
_RATING_THEN_NAME = r"(?<=\d[)\]]) ?(?=[^\W\d])"
_BRACKETED = re.compile(r"[(\[][^()\[\]]{0,200}[)\]]")


class Piece(NamedTuple):
    """The smallest text that could be an NPC: a line, or the part of one between separators."""

    lead: str
    """What parts it from the piece before."""
    text: str
    """Without its count."""
    typed: str
    how_many: str = ""
    counts_sheet: bool = False
    """Its count stands after the values, and so ends its NPC."""

    @property
    def starts_line(self) -> bool:
        return self.lead == "\n"


class Entry(NamedTuple):
    text: str
    copies: int


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    numeral = rf"(?:{any_word('numeral', set(vocabulary('numeral').values()))}"
    numeral += rf"|{any_word('sheet', ['large_number'])})"
    amount = rf"(?:(?<!\d)\d{{1,6}}|(?<![a-z]){numeral}(?:[ -]?{numeral}){{0,3}})"
    counted = rf"{amount} ?{any_word('option', ['copies'])}"
    times = r"(?<![a-z])[x×*] ?\d{1,6}"
    count = rf"(?:{times}|{counted}|(?<= )\d{{1,6}}[x×]|\((?:{times}|{counted})\))"
    joins = rf"(?:(?!{any_word('sheet', ['not_and'])}){whole_word('sheet', 'and')}|[&+](?= ))"
    plural = (
        rf"(?:[^\W\d]+ ){{0,2}}[^\W\d]+{any_word('sheet', ['plural'])}(?= ?[(\[:\d]| \w+ ?\d|$)"
    )
    patterns = {
        "count": rf"(?P<last>{count})\.?$|(?P<inner>(?-i:(?<= )x\d{{1,6}})|{counted})(?=[ :(\[])"
        rf"|^(?P<first>\d{{1,6}} ?[x×]|{amount}(?= {plural})) ",
        "cut": rf"(?P<count> ?{count})(?P<then> ?(?:[,;] ?)?(?:{joins} ?|(?<=[,; ])(?=\S)))"
        rf"| ?[,;] ?(?:{joins} )?|(?<=[\d)\]]) ?{joins} ?|{_RATING_THEN_NAME}(?!{count})",
        "amount": amount,
    }
    return {name: re.compile(each, re.IGNORECASE) for name, each in patterns.items()}


def entries(text: str, npc_starts: Callable[[Sequence[Piece]], Iterable[int]]) -> list[Entry]:
    """`npc_starts` is the game's say on which pieces, after the first, begin another NPC."""
    pieces = list(_pieces(text))
    starts = [0, *npc_starts(pieces)]
    first_line_ends = next((at for at, each in enumerate(pieces[1:]) if each.starts_line), -1)
    found = []
    for start, end in zip(starts, [*starts[1:], len(pieces)], strict=True):
        parts, counts = [], []
        for at, piece in enumerate(pieces[start:end], start):
            # Elsewhere, as in `Tools: arrows x20`, it counts something that the NPC has.
            counts_npcs = piece.counts_sheet or at == start or piece is pieces[first_line_ends]
            counts += [piece.how_many] if piece.how_many and counts_npcs else []
            parts += [piece.lead, piece.text if counts_npcs else piece.typed]
        if counts[1:]:
            raise Refusal("npc.two_counts", first=counts[0], second=counts[1])
        below_command = "\n" if not start and text.startswith("\n") else ""
        found.append(Entry(below_command + "".join(parts[1:]), _amount(counts[0]) if counts else 1))
    return found


def _pieces(text: str) -> Iterator[Piece]:
    for typed_line in filter(str.strip, text.splitlines()):
        line = " ".join(typed_line.split())
        if _patterns()["count"].search(bare := without_polite_ending(line)):
            line = bare
        outside = _BRACKETED.sub(lambda each: re.sub("[,;]", "\0", each[0]), line)
        lead, at = "\n", 0
        for cut in _patterns()["cut"].finditer(outside):
            end = cut.end("count") if cut["count"] else cut.start()
            in_the_name = cut["count"] and not _VALUE_ENDS.search(line[at : cut.start()][-8:])
            if end > at and not (in_the_name and not cut["then"].strip()):
                yield _piece(lead, line[at:end])
                lead, at = line[end : cut.end()], cut.end()
        yield _piece(lead, line[at:])


def _piece(lead: str, typed: str) -> Piece:
    found = _patterns()["count"].search(typed)
    if found is None:
        return Piece(lead, typed, typed)
    before, after = typed[: found.start()], typed[found.end() :]
    if found["inner"] and any(map(str.isdigit, before)):
        return Piece(lead, typed, typed)
    counts_sheet = bool(found["last"] and (not before or _VALUE_ENDS.search(before[-8:])))
    return Piece(lead, (before.rstrip() + after).strip(), typed, found[0].strip(), counts_sheet)


def _amount(count: str) -> int:
    found = _patterns()["amount"].search(count)
    assert found
    amount = vocabulary("numeral").get(name_key(found[0]), found[0])
    if not amount.isdigit():
        raise Refusal("npc.count_in_digits", typed=count)
    return int(amount)
