"""How likely each meaning is, by a linear model learnt from the examples in `locale`."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from math import exp

from luktao.reading.loose.lexicon import lexicon
from luktao.reading.loose.pieces import Piece, are_one_word, senses_of
from luktao.reading.loose.senses import ABILITY, COUNTER, DICE, FILLER, ITEM, NPC, NUMBER, PC
from luktao.text.catalog import LOCALE_DIR
from luktao.text.fold import fold
from luktao.text.word_list import WordList

QUIET = "quiet"
"""The label of a line that wants no reply."""
WEIGHTS_FILE = LOCALE_DIR / "weights.txt"
ALWAYS = "always"
"""The feature that every line has."""
SCALE = 100
"""Weights are written as whole numbers, this many times too large."""

# Likelihoods, by the names that the decisions go by.
POSSIBLE, SLIGHT, PLAUSIBLE, EVEN, LIKELY, NEARLY_CERTAIN = 0.01, 0.1, 0.2, 0.5, 0.6, 0.8

_STAND_INS = {PC: "P", NPC: "E", ABILITY: "A", ITEM: "I", COUNTER: "C", DICE: "D", NUMBER: "N"}
_LONGEST_GRAM = 4
_FEATURE = re.compile(rb"(?m)^([^\t\n]*)\t")


def ways_met(pieces: list[Piece]) -> dict[str, int]:
    """For each meaning that the line meets, how many parts its longest such way has."""
    senses = senses_of(pieces)
    sizes = {
        label: max((len(way) for way in meaning.ways if way <= senses), default=0)
        for label, meaning in lexicon().meanings.items()
        if not meaning.cues.isdisjoint(senses)
    }
    return {label: size for label, size in sizes.items() if size}


def _is_known(piece: Piece) -> bool:
    return not piece.is_unknown and not piece.is_value


def features(pieces: list[Piece], met: dict[str, int]) -> Iterator[str]:
    """Names, dice and numbers count only by their kind."""
    words = [
        next((mark for kind, mark in _STAND_INS.items() if kind in each.senses), fold(each.word))
        for each in pieces
    ]
    text = f"^{''.join(words)}$".replace(" ", "")
    for size in range(2, _LONGEST_GRAM + 1):
        yield from (text[at : at + size] for at in range(len(text) - size + 1))
    yield ALWAYS
    yield from (f"word {each}" for each in words)
    yield from (f"first {each}" for each in words[:1])
    yield from (f"sense {sense}" for each in pieces for sense in each.senses if sense[0] != "=")
    yield f"chunks {min(sum(each.starts_chunk for each in pieces), 4)}"
    yield from (f"last {each}" for each in words[-1:])
    yield f"unknown {min(sum(each.is_unknown for each in pieces), 4)}"
    yield from ("compound" for pair in pairwise(pieces) if are_one_word(*pair))
    opening = [each for each in takewhile(_is_known, pieces) if FILLER not in each.senses]
    after = pieces[len(list(takewhile(_is_known, pieces))) :]
    if opening and after:
        yield f"then {'a space' if after[0].starts_chunk else 'no space'}"
    for label, size in met.items():
        yield f"met {label} {min(size, 2)}"
        if all(each.fits(lexicon().meanings[label]) for each in pieces):
            yield f"explains {label}"


class _Weights:
    """Each feature's weights are left in the file's bytes until they are needed."""

    def __init__(self, stored: bytes) -> None:
        _, labels, self._rows = stored.split(b"\n", 2)
        self.labels = labels.decode().strip().split("\t")
        self._starts = array("I", (each.end() for each in _FEATURE.finditer(self._rows)))
        self._features = WordList(each[1].decode() for each in _FEATURE.finditer(self._rows))

    def of(self, feature: str) -> list[tuple[int, int]]:
        """Each label's place, and its weight."""
        if (place := self._features.find(feature)) is None:
            return []
        start = self._starts[place]
        return _pairs(self._rows[start : self._rows.index(b"\n", start)])


@cache
def _weights() -> _Weights:
    return _Weights(WEIGHTS_FILE.read_bytes() + b"\n")


@lru_cache(maxsize=512)
def _pairs(row: bytes) -> list[tuple[int, int]]:
    numbers = map(int, row.split())
    return list(zip(numbers, numbers, strict=True))


def likelihoods(pieces: list[Piece], met: dict[str, int]) -> dict[str, float]:
    weights = _weights()
    scores = [0] * len(weights.labels)
    for feature in set(features(pieces, met)):
        for label, weight in weights.of(feature):
            scores[label] += weight
    top = max(scores)
    shares = [exp((each - top) / SCALE) for each in scores]
    total = sum(shares)
    return defaultdict(float, zip(weights.labels, (each / total for each in shares), strict=True))
