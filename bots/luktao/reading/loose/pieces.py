"""Cuts a line into known words, names, numbers and dice, and the other words between them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise

from msgspec import Struct

from luktao.reading.loose.lexicon import Meaning, lexicon
from luktao.reading.loose.senses import (
    COMMA,
    COMMAND,
    DICE,
    FILLER,
    HOUSE_RULE,
    LANGUAGE,
    MENDED,
    NAME,
    NOTATION,
    NUMBER,
    OPTION,
    QUOTE,
    RATING,
    RULE,
    STAT,
    STRANGE,
    Senses,
)
from luktao.reading.terms import MARK
from luktao.text.fold import fold, name_key, plain
from luktao.text.numerals import number_words
from luktao.text.thai import dictionary

Named = Mapping[str, Senses]
"""The names at a table, each with what it names: `<pc>`, `<npc>`, `<ability>` or `<item>`."""

TONE_MARK = re.compile("[\u0e47-\u0e4b]")
_DICE = re.compile(r"[0-9]*d(?:[0-9]+|%|f(?![a-z]))[!-~]*(?<![.,?])")
_NUMBER = re.compile(r"[-+x×]?[0-9]+|[(\[][0-9/]+(?:d[0-9]+)?[)\]]")
_NOISE = re.compile(r"5{3,}\+*|[^\wก-๛?#%+*<>=]|ๆ")
_LATIN_WORD = re.compile(r"[a-z]+")
_LEADING_VOWELS = "เแโใไ"
_LONGEST_THAI_WORD = 16
_PUNCTUATION = {",": COMMA, ":": QUOTE}
_KINDS_OF_NUMBER = {"+": "<+n>", "-": "<-n>", "(": RATING, "[": RATING}

# The cheapest cut wins. So a Thai word that we do not list is kept whole, rather than cut into a
# known word and something else, but two known words are taken for what they are.
_NAME_COST, _KNOWN_COST, _THAI_WORD_COST, _STRANGE_COST = 8, 10, 21, 30


class Piece(Struct, frozen=True):
    text: str
    """As it was typed, with the space before it if it had one."""
    senses: Senses = frozenset()
    value: str = ""
    """What a command's slot is given for it, where that is not its text."""

    @property
    def word(self) -> str:
        return self.value or self.text.strip()

    @property
    def starts_chunk(self) -> bool:
        return self.text.startswith(" ")

    @property
    def is_unknown(self) -> bool:
        return self.senses <= {STRANGE}

    @property
    def is_a_term(self) -> bool:
        """A word that some slot may read."""
        return self.has_any(OPTION, STAT, LANGUAGE, RULE, HOUSE_RULE, COMMAND, NOTATION)

    @property
    def is_value(self) -> bool:
        return self.has_any(NAME, NUMBER, DICE)

    @property
    def is_a_name(self) -> bool:
        """A name that was not misspelt."""
        return NAME in self.senses and MENDED not in self.senses

    def has_any(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    def is_a_word_for(self, meaning: Meaning) -> bool:
        """Whether it is one of the meaning's own words, and not only a value for its slots."""
        return any(not each.startswith("<") for each in meaning.cues & self.senses)

    def fits(self, meaning: Meaning) -> bool:
        """Whether it is a value, a filler, or one of the meaning's words."""
        return self.is_value or self.has_any(FILLER, *meaning.cues & self.senses)


def senses_of(pieces: Iterable[Piece]) -> Senses:
    return frozenset[str]().union(*(each.senses for each in pieces))


def as_typed(pieces: list[Piece]) -> str:
    return "".join(each.text for each in pieces).strip()


def takes_a_number(piece: Piece, pieces: list[Piece]) -> bool:
    """An option such as the `dc` of `dc 13`, without which the number would be so many dice."""
    pairs = pairwise(pieces) if OPTION in piece.senses else ()
    return any(each is piece and NUMBER in after.senses for each, after in pairs)


def are_one_word(first: Piece, second: Piece) -> bool:
    """Two of our words may together be another, as ทิ้ง and ตัว are."""
    return not second.starts_chunk and first.word + second.word in dictionary()


def cut(line: str, named: Named, *, without_tones: bool = False) -> list[Piece]:
    """`without_tones` also finds words and names whose tone marks were left out."""
    chunks = [each if len(fold(each)) == len(each) else fold(each) for each in plain(line).split()]
    cutter = _Cutter([fold(each).replace(" ", "_") for each in chunks], named, without_tones)
    typed = "".join(chunks)
    pieces = [
        Piece(" " * (start in cutter.gaps) + cutter.with_gaps(typed, start, end), senses, value)
        for start, end, senses, value in cutter.cheapest()
    ]
    return _with_ordinals(pieces, named)


_Step = tuple[int, int, Senses, str]


class _Cutter:
    def __init__(self, chunks: list[str], named: Named, without_tones: bool) -> None:
        self.text = "".join(chunks)
        self._toneless_names = _by_toneless_spelling(named) if without_tones else None
        self._named = named
        self.gaps = {0, *accumulate(map(len, chunks))}
        keyed = ((name_key(name), senses) for name, senses in named.items())
        self._present = {key: senses | {NAME} for key, senses in keyed if key and key in self.text}
        self._can_cut = [self._is_a_boundary(at) for at in range(len(self.text) + 1)]
        self._allow_a_compound()

    def with_gaps(self, typed: str, start: int, end: int) -> str:
        return "".join(" " * (at in self.gaps) + typed[at] for at in range(start, end)).lstrip()

    def _is_a_boundary(self, at: int) -> bool:
        if at in self.gaps:
            return True
        pair = self.text[at - 1 : at + 1]
        within_a_word = pair.isascii() and (pair.isalpha() or pair.isdigit())
        return not (within_a_word or pair[0] in _LEADING_VOWELS or MARK.match(pair, 1))

    def _allow_a_compound(self) -> None:
        """The first word may be two, as in `startfight`."""
        known = lexicon().senses
        if (first := _LATIN_WORD.match(self.text, 0, self._chunk_end(0))) and first[0] not in known:
            for at in range(2, first.end() - 1):
                halves = first[0][:at], first[0][at:]
                if all(each in known and known[each] - {FILLER} for each in halves):
                    self._can_cut[at] = True

    def _chunk_end(self, at: int) -> int:
        return min((each for each in self.gaps if each > at), default=at)

    def cheapest(self) -> list[_Step]:
        best: dict[int, tuple[int, list[_Step]]] = {0: (0, [])}
        for at in range(len(self.text)):
            if at not in best:
                continue
            cost, path = best[at]
            for end, price, senses, value in self._steps(at):
                if self._can_cut[end] and (end not in best or cost + price < best[end][0]):
                    best[end] = cost + price, [*path, (at, end, senses, value)]
        return best[len(self.text)][1]

    def _steps(self, at: int) -> Iterator[tuple[int, int, Senses, str]]:
        """Where each thing that begins here ends, with its cost, its senses and its value."""
        text, words, limit = self.text, lexicon(), self._chunk_end(at)
        for key, kinds in self._present.items():
            if text.startswith(key, at):
                also = words.senses.get(key, frozenset())
                yield at + len(key), _NAME_COST, kinds | also, ""
        yield from self._figures(at, limit)
        yield from self._toneless(at, limit)
        end = at + 1
        while end <= len(text) and (key := text[at:end]) in words.beginnings:
            senses = words.senses.get(key)
            if senses and (end <= limit or key in words.spaced or not key.isascii()):
                yield end, _KNOWN_COST, senses, ""
                if (drawn_out := _past_repeats(text, end, limit)) > end + key.isascii():
                    yield drawn_out, _KNOWN_COST + 1, senses, key
            end += 1
        for end in range(at + 2, min(limit, at + _LONGEST_THAI_WORD) + 1):
            if (number := number_words().get(text[at:end])) is not None:
                also = words.senses.get(text[at:end], frozenset())
                yield end, _KNOWN_COST - 1, also | {NUMBER}, str(number)
            elif not text[at].isascii() and text[at:end] in dictionary():
                yield end, _THAI_WORD_COST, frozenset(), ""
        yield self._can_cut.index(True, at + 1), _STRANGE_COST, frozenset([STRANGE]), ""

    def _toneless(self, at: int, limit: int) -> Iterator[tuple[int, int, Senses, str]]:
        if self._toneless_names is None:
            return
        for end in range(at + 2, limit + 1):
            typed = self.text[at:end]
            if name := self._toneless_names.get(typed):
                yield end, _NAME_COST + 1, self._named[name] | {NAME}, name
            elif word := _toneless_words().get(typed):
                doubt = {MENDED} if typed in dictionary() else set()
                yield end, _KNOWN_COST + 2, lexicon().senses[word] | doubt, word

    def _figures(self, at: int, limit: int) -> Iterator[tuple[int, int, Senses, str]]:
        if noise := _NOISE.match(self.text, at, limit):
            senses = frozenset([FILLER, _PUNCTUATION.get(noise[0], FILLER)])
            yield noise.end(), _KNOWN_COST - 1, senses, ""
        if dice := _DICE.match(self.text, at, limit):
            yield dice.end(), _NAME_COST, frozenset([DICE]), ""
        if number := _NUMBER.match(self.text, at, limit):
            kind = _KINDS_OF_NUMBER.get(number[0][0], NUMBER)
            yield number.end(), _KNOWN_COST, frozenset([NUMBER, kind]), ""


def _by_toneless_spelling(words: Iterable[str]) -> dict[str, str]:
    return {TONE_MARK.sub("", name_key(each)): each for each in words if TONE_MARK.search(each)}


@cache
def _toneless_words() -> dict[str, str]:
    return _by_toneless_spelling(sorted(lexicon().senses))


def _past_repeats(text: str, end: int, limit: int) -> int:
    """People draw a word out, as in หน่อยยย."""
    while end < limit and text[end] == text[end - 1]:
        end += 1
    return end


def _with_ordinals(pieces: list[Piece], named: Named) -> list[Piece]:
    """โจรตัวที่สอง and `the second bandit` are the name with that number."""
    places = {"FIRST": "1", "SECOND": "2", "THIRD": "3"}

    def place(piece: Piece) -> str:
        return "".join(places.get(each, "") for each in piece.senses)

    def numbered(run: list[Piece], ahead: list[Piece]) -> str:
        match run:
            case [name, link, number] if "NUMBERED" in link.senses and NUMBER in number.senses:
                return name.word + number.word
            case [name, number] if number.word.isdecimal() and NUMBER in senses_of(ahead):
                # In `โจร 2 5` the 5 is the amount, so the 2 is part of the name.
                return name.word + number.word
            case [first, second] if place(first) or place(second):
                return second.word + place(first) if place(first) else first.word + place(second)
        return ""

    joined: list[Piece] = []
    for at, piece in enumerate(pieces, 1):
        joined.append(piece)
        for run in (joined[-3:], joined[-2:]):
            key = name_key(numbered(run, pieces[at : at + 1]))
            if name := key and next((each for each in named if name_key(each) == key), ""):
                typed = "".join(each.text for each in run)
                joined[-len(run) :] = [Piece(typed, named[name] | {NAME}, name)]
                break
    return joined
