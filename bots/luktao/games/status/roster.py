"""Where one Status NPC ends and the next begins: at a new name whose values are its own."""

from collections.abc import Iterator, Sequence

from luktao.games.status import grammar
from luktao.games.status.notation import SEPARATORS
from luktao.games.status.prose import is_a_remark
from luktao.reading.roster_text import Piece
from luktao.reading.sheet_text import clean_lines


def npc_starts(pieces: Sequence[Piece]) -> Iterator[int]:
    given: set[str] = set()
    is_counted = in_prose = in_a_list = False
    lone_name = 0
    for at, piece in enumerate(pieces):
        text = "".join(clean_lines(piece.text))
        label, draft = grammar.last_list_label(text), grammar.read(text)
        values = {*draft.values, *draft.tallies}
        in_prose &= not piece.starts_line
        is_entry = in_prose or in_a_list or bool(label and not label.start())
        name = "" if is_entry or is_a_remark(draft.name, pieces[0].text) else draft.name
        is_apart = values & given or (is_counted and (values if given else piece.how_many))
        start = (at if name else 0 if draft.name else lone_name) if is_apart else 0
        if start:
            yield start
            given, is_counted = set(), False
        given |= set() if is_entry and draft.name else values
        is_counted |= bool(piece.how_many and (piece.counts_sheet or start or not at))
        lone_name = at if name and piece.starts_line and not (values or draft.items) else 0
        in_prose = (in_prose or bool(label)) and not piece.counts_sheet
        if label or (values and not draft.name):
            in_a_list = bool(label and not text[label.end() :].strip(SEPARATORS))
