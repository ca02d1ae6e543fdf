"""Near misses: a slip, tone marks left out, and a keyboard left in the other language."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from luktao.reading.loose.lexicon import lexicon
from luktao.reading.loose.pieces import TONE_MARK, Named, Piece, as_typed, cut, senses_of
from luktao.reading.loose.senses import COMMAND, DICE, FILLER, MENDED, NPC, PART, STRANGE, Senses
from luktao.text.fold import name_key
from luktao.text.thai import dictionary, on_the_other_keyboard

_PLAIN_DICE = re.compile(r"[0-9]*d[0-9]+(?:[-+][0-9]+)?")
_SHORTEST_THAI, _SHORTEST_LATIN, _SHORTEST_OF_REAL_WORDS = 3, 4, 6
_SHORTEST_WITH_TWO_SLIPS = 10
_MOST_UNKNOWN_PIECES = 6


def mended(line: str, named: Named) -> list[Piece]:
    """The line's pieces. A long story is left as it is, being full of words that we do not list."""
    with_parts = _with_parts_of_names(named, line)
    pieces = cut(line, with_parts)
    if _unknown(pieces) and not (line.isascii() or TONE_MARK.search(line)):
        pieces = min(pieces, cut(line, with_parts, without_tones=True), key=_unknown)
    if not 0 < _unknown(pieces) <= _MOST_UNKNOWN_PIECES:
        return pieces
    if retyped := _retyped(line, named):
        return retyped
    names, runs = list(map(name_key, named)), list(_runs(pieces))
    # Further on, a word that is nearly one of ours is more likely a word that we do not list.
    verb = next((run for run in runs if not run[0].is_value), None)
    return [
        each
        for run in runs
        for each in _respelled(run, [*names, *_cues()] if run is verb else names, named)
    ]


def _unknown(pieces: list[Piece]) -> int:
    return sum(each.is_unknown for each in pieces)


def _with_parts_of_names(named: Named, line: str) -> Named:
    """Add short names for enemies: ปู for ปูยักษ์, and crab for Giant Crab."""
    parts: dict[str, Senses] = {}
    enemies = (name for name, senses in named.items() if NPC in senses)
    for name in (e for e in enemies if e.isascii() or e[:2] in line or e[-3:] in line):
        ends = (end for at in range(2, len(name)) for end in (name[:at], name[-at - 1 :]))
        words = name.lower().split() if name.isascii() else filter(dictionary().__contains__, ends)
        unknown = (e for e in words if len(e) > 1 + e.isascii() and e not in lexicon().senses)
        parts |= dict.fromkeys(unknown, named[name] | {PART})
    return {**parts, **named}


def _retyped(line: str, named: Named) -> list[Piece]:
    """With each chunk that makes no sense read from the other keyboard, if all then makes sense."""
    pieces: list[Piece] = []
    began_wrong = False
    for chunk in line.split():
        found = cut(chunk, named)
        if any(each.is_unknown for each in found):
            other = on_the_other_keyboard(chunk)
            found = cut(other, named)
            began_wrong |= not pieces and chunk not in dictionary() and len(chunk) > 1
            if not (_PLAIN_DICE.fullmatch(other) or (began_wrong and _are_words(found))):
                return []
        pieces += found
    return pieces


def _are_words(pieces: list[Piece]) -> bool:
    has_a_cue = any(FILLER not in each.senses for each in pieces)
    is_clean = not any(each.is_unknown or DICE in each.senses for each in pieces)
    return has_a_cue and is_clean and all(each.word[0].isalnum() for each in pieces)


@cache
def _cues() -> list[str]:
    cues = frozenset[str]().union(*(each.cues for each in lexicon().meanings.values()))
    words = lexicon().senses.items()
    found = [key for key, senses in words if senses & cues and FILLER not in senses]
    # Of equally near words, the first wins.
    return sorted(found, key=lambda key: (COMMAND not in lexicon().senses[key], key))


def _runs(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """The pieces between one space, name or number and the next."""
    chunk = 0

    def place(piece: Piece) -> tuple[int, bool]:
        nonlocal chunk
        chunk += piece.starts_chunk
        return chunk, piece.is_value

    return (list(run) for _, run in groupby(pieces, place))


def _respelled(run: list[Piece], spellings: list[str], named: Named) -> list[Piece]:
    unknown = [at for at, each in enumerate(run) if each.is_unknown]
    if not unknown:
        return run
    first, last = unknown[0], unknown[-1] + 1
    for start, end in [
        (0, len(run)),
        (0, last),
        (first - 1, last),
        (first, last + 1),
        (first, last),
    ]:
        span = run[max(start, 0) : end]
        if word := _nearest(span, spellings):
            space = " " * span[0].starts_chunk
            senses = senses_of(cut(word, named)) | {MENDED}
            return [*run[: max(start, 0)], Piece(space + as_typed(span), senses, word), *run[end:]]
    return run


def _nearest(span: list[Piece], spellings: list[str]) -> str:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extractOne

    typed = name_key(as_typed(span))
    is_strange = any(STRANGE in each.senses or len(each.word) < 3 for each in span)
    shortest = _SHORTEST_THAI if is_strange else _SHORTEST_OF_REAL_WORDS
    if len(typed) < (_SHORTEST_LATIN if typed.isascii() else shortest) or typed in dictionary():
        return ""
    found = extractOne(
        typed,
        spellings,
        scorer=OSA.distance,
        score_cutoff=1 + (len(typed) >= _SHORTEST_WITH_TWO_SLIPS),
    )
    return found[0] if found and len(found[0]) >= _SHORTEST_THAI and found[0][0] == typed[0] else ""
