"""Where one Risus NPC ends and the next begins."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from luktao.games.risus.grammar import labels
from luktao.games.risus.name_splitting import name_ends
from luktao.games.risus.ratings import DICE_RATING, NOTE_BEGINS, RATING, bracketed, is_prose
from luktao.reading.roster_text import Piece
from luktao.reading.sheet_text import clean_lines, without_title


class _Shape(Enum):
    CLICHE = auto()
    """`Orc(3)` or `Dire Wolf(4)`, an NPC that is named after its one cliché."""
    WORDS = auto()
    """`บอส นักดาบ(4)`, a name and a cliché, which more clichés may follow."""
    NAMED = auto()
    """`Porters: Surly Porter(3)`."""
    HEADING = auto()
    """`Porters:`."""
    NAME_LABEL = auto()
    LABEL = auto()
    TEXT = auto()


_RATED = (_Shape.CLICHE, _Shape.WORDS, _Shape.NAMED)


def npc_starts(pieces: Sequence[Piece]) -> Iterator[int]:
    """The index of each piece that begins another NPC. `first` is how the current one began."""
    first, is_roster, is_counted, in_prose, in_a_list = _Shape.TEXT, False, False, False, False
    for at, piece in enumerate(pieces):
        text = DICE_RATING.sub(r"(\2)", "".join(clean_lines(piece.text)))
        shape = _shape(text, by_space=piece.starts_line or is_counted or first is _Shape.CLICHE)
        if not at and _is_a_numbered_name(text, pieces[1:]):
            shape = _Shape.TEXT
        in_prose &= not piece.starts_line
        if shape is _Shape.NAME_LABEL:
            begins = first is _Shape.NAME_LABEL
        elif in_prose or in_a_list or _is_a_sentence(text, pieces[0].text):
            begins = False
        elif shape in (_Shape.NAMED, _Shape.HEADING):
            begins = first in (*_RATED, _Shape.HEADING)
        else:
            stands_apart = first is _Shape.CLICHE or (
                first is _Shape.WORDS and (is_roster or piece.starts_line or is_counted)
            )
            is_closed = first in _RATED and pieces[at - 1].counts_sheet
            is_a_counted_line = first is _Shape.NAMED and piece.starts_line and piece.counts_sheet
            begins = shape in _RATED and (stands_apart or is_closed or is_a_counted_line)
        if begins:
            yield at
        if begins or not at:
            first, is_roster, is_counted, in_a_list = shape, begins, False, False
        is_counted |= bool(piece.how_many)
        last = labels().split(text, RATING)[-1]
        remarked = any(NOTE_BEGINS.match(text, each.end()) for each in RATING.finditer(text))
        in_prose = (in_prose or bool(last.labels) or remarked) and not piece.counts_sheet
        in_a_list = not last.text if last.labels else in_a_list


def _is_a_numbered_name(first: str, rest: Sequence[Piece]) -> bool:
    """`Unit 7` is a name when the clichés below it have their dice in brackets."""
    is_a_line = bool(rest) and rest[0].starts_line and first[-1:].isdigit()
    is_unlike_the_rest = not RATING.search(first) and any(RATING.search(e.text) for e in rest)
    return is_a_line and is_unlike_the_rest and not labels().split(first, RATING)[0].labels


def _is_a_sentence(text: str, first: str) -> bool:
    """`attacks in packs of 4` ends in a number, and is no NPC."""
    return not RATING.search(text) and is_prose(text, 0, first)


def _shape(text: str, *, by_space: bool) -> _Shape:
    opening = labels().split(text, RATING)[0]
    if "name" in opening.labels or without_title(text) != text:
        return _Shape.NAME_LABEL
    if opening.labels:
        return _Shape.LABEL
    rating = RATING.search(bracketed(opening.text))
    if not rating or text.startswith("|"):
        return _Shape.HEADING if text.endswith(":") else _Shape.TEXT
    before = opening.text[: rating.start()].strip()
    if not before:
        return _Shape.TEXT
    if name_ends(before, split=by_space, npc=True):
        return _Shape.NAMED
    return _Shape.WORDS if " " in before and not before.isascii() else _Shape.CLICHE
