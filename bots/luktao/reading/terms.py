"""The things a command can look for in its arguments. Each keeps what was found for it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate
from typing import Generic, Literal, Self, TypeVar

from luktao.telling.times import DAY, HOUR, MINUTE
from luktao.text.catalog import spellings
from luktao.text.fold import THAI_MARKS, fold, name_key
from luktao.text.numerals import number_words

T = TypeVar("T")

_NUMBER = re.compile(r"[0-9]{1,6}(?![0-9])")
_SIGNED = re.compile(r"[+-]?[0-9]{1,6}(?![0-9])")
MARK = re.compile(f"[{THAI_MARKS}ะาำ]")
"""No Thai word begins with one, so no name can end just before one."""


class Unclear(Exception):
    """Text that could be any of several names, or that is nearly one."""

    def __init__(self, typed: str, names: Sequence[str]) -> None:
        super().__init__(typed)
        self.typed, self.names = typed, names


class Folded:
    """Folded text with its spaces taken out, since Thai may or may not have them."""

    def __init__(self, chunks: list[str]) -> None:
        self.chunks = [fold(chunk).replace(" ", "") for chunk in chunks]
        self.text = "".join(self.chunks)
        self.ends = list(accumulate(map(len, self.chunks)))

    def chunk_at(self, at: int) -> int:
        return bisect_right(self.ends, at)

    def match(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        """Within one chunk, so that `pump 1 2` is never `pump 12`."""
        if at >= len(self.text):
            return None
        return pattern.match(self.text, at, self.ends[self.chunk_at(at)])

    def word_ends(self, words: tuple[str, ...], at: int) -> list[int]:
        if not self.text.startswith(words, at):
            return []
        return [at + len(word) for word in words if self.text.startswith(word, at)]


class Term(Generic[T]):
    gives_way = False
    """Where it and another term match the same text, the other takes it."""
    proves_intent = False
    """A text that begins with it was meant for the command, whatever is glued on after it."""
    counts_late: Literal["never", "as a word", "within words"] = "never"
    """Whether it is also looked for in the narration."""

    def __init__(self, most: int = 1) -> None:
        self.most = most
        self.values: list[T] = []

    @property
    def value(self) -> T | None:
        return self.values[0] if self.values else None

    @property
    def terms(self) -> "tuple[Term[T]]":
        return (self,)

    def result(self) -> T | list[T] | None:
        """For a slot that is this one term."""
        return self.value if self.most == 1 else self.values or None

    def __bool__(self) -> bool:
        return bool(self.values)

    def anywhere(self, *, within_words: bool = False) -> Self:
        """Have it looked for in the narration too."""
        self.counts_late = "within words" if within_words else "as a word"
        return self

    def could_be_in(self, key: str) -> bool:
        """A quick look at a folded text, which saves searching one that lacks the term."""
        return True

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, T]]:
        """Each way to read this term at a position, as where it ends and what it means."""
        raise NotImplementedError


class Flag(Term[bool]):
    """An option word."""

    def __init__(self, word: str) -> None:
        super().__init__()
        self.words = spellings("option", word)

    def could_be_in(self, key: str) -> bool:
        return any(word in key for word in self.words)

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, bool]]:
        return [(end, True) for end in folded.word_ends(self.words, at)]


class OneOf(Term[str]):
    """One of several option words. Its value is the word's id."""

    def __init__(self, words: Iterable[str], most: int = 1, kind: str = "option") -> None:
        super().__init__(most)
        self.words = {word: spellings(kind, word) for word in words}

    def could_be_in(self, key: str) -> bool:
        return any(word in key for ways in self.words.values() for word in ways)

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, str]]:
        return [
            (end, word) for word, ways in self.words.items() for end in folded.word_ends(ways, at)
        ]


class Number(Term[int]):
    """A whole number: bare, `after` an option word (`pump 2`), or `before` one (`2sp`).

    It may carry a `sign` that adds nothing to its meaning, as in `/hurt Ann -1` and `pump+1`.
    """

    def __init__(
        self,
        *,
        after: str = "",
        before: str = "",
        default: int | None = None,
        signed: bool = False,
        sign: str = "",
        most: int = 1,
    ) -> None:
        super().__init__(most)
        self.leading = spellings("option", after) if after else ("",)
        self.trailing = spellings("option", before) if before else ("",)
        self.bare = not after and not before
        self.default, self.sign = default, sign
        self.pattern = _SIGNED if signed else _NUMBER

    def could_be_in(self, key: str) -> bool:
        return any(word in key for word in self.leading)

    def matches(self, folded: Folded, at: int) -> Iterator[tuple[int, int]]:
        for start in folded.word_ends(self.leading, at):
            start += start > at and folded.text[start : start + 1] in ("=", ":")
            apart = start > at and start in folded.ends
            sign = self.sign if not apart and folded.text.startswith(self.sign, start) else ""
            if number := folded.match(self.pattern, start + len(sign)):
                for end in folded.word_ends(self.trailing, number.end()):
                    yield end, int(number[0])
            elif self.default is not None:
                yield start, self.default


class Span:
    """Seconds, from the likes of `24h`, `3 วัน` and `1d 12h`."""

    def __init__(self) -> None:
        units = {"minutes": MINUTE, "hours": HOUR, "days": DAY, "weeks": 7 * DAY}
        self._amounts = {seconds: Number(before=unit) for unit, seconds in units.items()}
        self.terms = tuple(self._amounts.values())

    def result(self) -> int | None:
        return sum(size * (amount.value or 0) for size, amount in self._amounts.items()) or None


class Pattern(Term[T]):
    """A pattern of folded text, within one chunk, and what a match of it means."""

    def __init__(self, pattern: re.Pattern[str], meaning: Callable[[re.Match[str]], T]) -> None:
        super().__init__()
        self.pattern, self.meaning = pattern, meaning

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, T]]:
        found = folded.match(self.pattern, at)
        return [(found.end(), self.meaning(found))] if found else []


def _ordinals(folded: Folded, at: int) -> Iterator[tuple[int, int]]:
    """Where a ตัวที่ 2 or a ตัวที่สอง after a name ends, and its number."""
    for start in folded.word_ends(spellings("sense", "numbered"), at):
        if digits := folded.match(_NUMBER, start):
            yield digits.end(), int(digits[0])
        for word, number in number_words().items():
            if folded.text.startswith(word, start):
                yield start + len(word), number
    yield from ((end, 1) for end in folded.word_ends(spellings("sense", "first"), at))


class Names(Term[T]):
    """One of some things that people have named.

    `exact` takes whole names only. `optional` names are not suggested for a near miss.
    `unlisted` names are secrets: they work when typed in full, and are never suggested.
    """

    def __init__(
        self,
        named: Mapping[str, T],
        most: int = 1,
        *,
        exact: bool = False,
        optional: bool = False,
        unlisted: Mapping[str, T] | None = None,
    ) -> None:
        super().__init__(most)
        self.named = {**(unlisted or {}), **named}
        self.exact = exact
        self.optional = optional or exact
        self._listed = named
        self._keyed = [(key, each) for name, each in self.named.items() if (key := name_key(name))]

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key: name for name in self._listed if (key := name_key(name))}

    def could_be_in(self, key: str) -> bool:
        return any(name in key for name, _ in self._keyed)

    def take_for(self, typed: str, name: str) -> None:
        """Let some text stand for one of the names."""
        if name in self._listed and not self.exact:
            self._keyed.append((typed, self.named[name]))

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, T]]:
        text = folded.text
        found = [(key, value) for key, value in self._keyed if text.startswith(key, at)]
        numbered = [
            (end, value)
            for stem, _ in found
            for end, number in _ordinals(folded, at + len(stem))
            for key, value in self._keyed
            if key == f"{stem}{number}"
        ]
        return numbered + [(at + len(key), value) for key, value in found]

    def parts(self, folded: Folded, at: int) -> list[tuple[int, list[str]]]:
        """Each piece of text here that is part of some names, with those names. Longest first."""
        found = []
        keys = [] if self.exact else [key for key in self._by_key if key[0] != "@"]
        for end in range(at + 2, len(folded.text) + 1):
            piece = folded.text[at:end]
            keys = [key for key in keys if piece in key]
            if not keys or piece.isdigit():
                break
            likeliest = [key for key in keys if key.startswith(piece)]
            if not likeliest and (len(piece) > 2 or not piece.isascii()):
                likeliest = keys
            if likeliest and not MARK.match(folded.text, end):
                found.append((end, self._without_numbered_twins(likeliest)))
        return found[::-1]

    def _without_numbered_twins(self, keys: list[str]) -> list[str]:
        stems = set(keys)
        twins = {key for key in keys if key[-1].isdigit() and key.rstrip("0123456789") in stems}
        return self._one_for_each_thing([key for key in keys if key not in twins])

    def _one_for_each_thing(self, keys: list[str]) -> list[str]:
        names: dict[int, str] = {}
        for key in keys:
            names.setdefault(id(self.named[self._by_key[key]]), self._by_key[key])
        return list(names.values())

    def near(self, typed: str) -> list[str]:
        return self._one_for_each_thing(get_close_matches(typed[:100], self._by_key, cutoff=0.66))
