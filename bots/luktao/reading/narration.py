"""Finds the names and options that stand in a player's own words, so that none is dropped."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from luktao.reading.terms import MARK, Folded, Names, Number, Term, Unclear
from luktao.text.catalog import spellings, vocabulary

_MOST_LETTERS = 600
_MOST_JOINING_WORDS = 3
_SHORTEST_NAME_WITHIN_WORDS = 3
_ONLY_NARRATION = re.compile(r'"[^"]*"|“[^”]*”|(?<!\S)#.*', re.DOTALL)
_DICE = re.compile(r"d[0-9%]")
_PUNCTUATION = ",:;.!?()"


def without_quotes(text: str) -> str:
    """What is in quotes, or after `#`, is only ever narration."""
    return _ONLY_NARRATION.sub(" … ", text)


def find_late(text: str, terms: Sequence[Term[Any]], meanings: Mapping[str, str]) -> bool:
    """Fills those terms that count anywhere. Returns whether it found a name within the words."""
    folded = Folded(without_quotes(text)[:_MOST_LETTERS].split())
    guessed = False
    for term in terms:
        if term.counts_late == "as a word" and term.could_be_in(folded.text):
            _find_words(folded, term, meanings)
        elif term.counts_late == "within words" and not term and not _DICE.search(folded.text):
            guessed |= _find_the_one_name(folded, term)
    return guessed


def _find_words(folded: Folded, term: Term[Any], meanings: Mapping[str, str]) -> None:
    for start, end, value in _standing_apart(folded, term):
        if len(term.values) >= term.most:
            return
        word = folded.text[start:end]
        # A Thai option set apart by spaces is meant. In `cut it in half`, English is unclear.
        if word.isascii() and word.isalpha() and not isinstance(term, Names):
            if word not in meanings:
                raise Unclear(word, [word, f"💬 “{word}”"])
            if meanings[word] != word:
                continue
        term.values.append(value)


def _standing_apart(folded: Folded, term: Term[Any]) -> Iterator[tuple[int, int, Any]]:
    """A Thai option that has its number, as in ปั๊ม1, needs no space before it."""
    text, end = folded.text, 0
    starts = set(_word_starts(folded))
    numbered = isinstance(term, Number) and any(map(str.isdigit, text))
    for start in range(len(text)) if numbered else sorted(starts):
        fitting = [
            (stop, value)
            for stop, value in term.matches(folded, start)
            if start >= end and _ends_a_word(folded, stop)
            if start in starts or (text[stop - 1].isdigit() and not text[start].isascii())
        ]
        if fitting:
            end, value = max(fitting, key=lambda each: each[0])
            yield start, end, value


def _word_starts(folded: Folded) -> Iterator[int]:
    """Where each chunk starts, and where joining words at its head end, as ขอใช้ in ขอใช้ดวง."""
    joining = spellings("particle", "joining")
    for start in (0, *folded.ends[:-1]):
        yield start + 2 * folded.text.startswith("--", start)
        heads = [] if folded.text[start : start + 1].isascii() else [start]
        for _ in range(_MOST_JOINING_WORDS):
            ends = (end for at in heads for end in folded.word_ends(joining, at))
            yield from (heads := [end for end in ends if end not in folded.ends])


def _ends_a_word(folded: Folded, end: int) -> bool:
    rest = folded.text[end : folded.ends[folded.chunk_at(end - 1)]].strip(_PUNCTUATION)
    return not rest or (not rest.isascii() and rest in vocabulary("particle"))


def _find_the_one_name(folded: Folded, term: Term[Any]) -> bool:
    """Fills the term only if just one name is there. With two, the command will ask which."""
    found, at = [], 0
    while at < len(folded.text):
        fitting = [
            each for each in term.matches(folded, at) if _could_be_a_name(folded, at, each[0])
        ]
        at, value = max(fitting, key=lambda each: each[0], default=(at + 1, None))
        if value is not None and value not in found:
            found.append(value)
    term.values += found if len(found) == 1 else []
    return bool(term)


def _could_be_a_name(folded: Folded, start: int, end: int) -> bool:
    text = folded.text
    if text[start:end].isascii():
        return start in (0, *folded.ends) and _ends_a_word(folded, end)
    goes_on = MARK.match(text, end) or (end not in folded.ends and text[end].isdigit())
    return end - start >= _SHORTEST_NAME_WITHIN_WORDS and not goes_on
