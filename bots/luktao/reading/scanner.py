"""Finds terms in a text, from its start: names first, then options, and polite particles last."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from luktao.reading.narration import find_late
from luktao.reading.terms import Folded, Names, Number, Term, Unclear
from luktao.text.catalog import spellings, vocabulary
from luktao.text.fold import fold

_MOST_TERMS_IN_A_CHUNK = 12
_MOST_CHUNKS = 400
_CHUNKS_PLUCKED_FROM = 30
_MOST_PARTICLES_IN_A_ROW = 6
_PUNCTUATION = ",:;.()"
_LATIN_AMID_THAI = re.compile(r"(?<![^\s\dก-๛])[a-z]+(?![^\s\dก-๛])", re.IGNORECASE)


class _Found(Struct):
    start: int
    end: int
    term: Term[Any] | None = None
    """None for a particle."""
    value: Any = None
    could_be: Sequence[str] = ()
    """If the text is only part of a name: every name that it could be part of."""


class Scanner:
    """Works through one text, and keeps account of how much of it has made sense."""

    def __init__(self, text: str, meanings: Mapping[str, str] | None = None) -> None:
        self.text = text.strip()
        self.meanings = meanings or {}
        """For each unclear piece of the text, the name to take it for."""
        self.unread = self.text
        self.names_something = False
        self.has_notation = False
        """Whether a grammar, such as that of dice or of a sheet, has read some of it."""
        self.first_chunk_understood = not self.text
        self.guessed = False
        """Whether part of a name was taken for the whole."""

    def accept(self, rest: str = "") -> None:
        """Record that a grammar, such as that of dice, has read everything before `rest`."""
        glued = rest[:1].strip() and not self.text.removesuffix(rest)[-1:].isspace()
        self.first_chunk_understood = not glued or only_particles(rest.split()[0])
        self.names_something = self.has_notation = True
        self.unread = rest.strip()

    def read(self, *terms: Term[Any]) -> str:
        """Fill the terms, up to the first chunk not wholly understood, and return the rest."""
        if not self.unread:
            return ""
        search = _Search(self.unread.split(maxsplit=_MOST_CHUNKS), terms, self.meanings)
        from_the_start, text = self.unread == self.text, search.folded.text
        if from_the_start and any(t.proves_intent and t.matches(search.folded, 0) for t in terms):
            self.first_chunk_understood = True
        at = meant = idle = 0
        while idle <= _MOST_PARTICLES_IN_A_ROW and (found := search.chunk(at)):
            self.first_chunk_understood |= from_the_start
            at, idle = found[-1].end, idle + 1
            for each in found:
                if len(each.could_be) > 1:
                    raise Unclear(text[each.start : each.end], each.could_be)
                if each.term is not None:
                    each.term.values.append(each.value)
                    self.names_something = True
                    self.guessed |= bool(each.could_be)
                    meant, idle = at, 0
        if at == len(text):
            self.first_chunk_understood = True
            self.unread = ""
        else:
            self.unread = self.unread.split(maxsplit=search.folded.chunk_at(meant))[-1]
            if any(term.counts_late != "never" for term in terms):
                self.guessed |= find_late(self.unread, terms, self.meanings)
            search.question_near_miss(at)
        return self.unread

    def read_part(self, part: str, *terms: Term[Any]) -> str:
        """Read some text by itself, such as one side of a `vs`, and return what is left of it."""
        return Scanner(part, self.meanings).read(*terms)


class _Search:
    def __init__(
        self, chunks: list[str], terms: Sequence[Term[Any]], meanings: Mapping[str, str]
    ) -> None:
        self.folded = Folded(chunks)
        self.names: list[Names[Any]] = []
        self.options: list[Term[Any]] = []
        for term in sorted(terms, key=lambda term: term.gives_way):
            if not isinstance(term, Names):
                self.options.append(term)
            elif term.named:
                self.names.append(term)
                for typed, name in meanings.items():
                    term.take_for(typed, name)
        self.dead_ends: set[tuple[int, bool]] = set()

    def chunk(self, at: int) -> list[_Found]:
        if at == len(self.folded.text):
            return []
        return self._extend([], at, guess=False) or self._extend([], at, guess=True)

    def _extend(self, path: list[_Found], at: int, *, guess: bool) -> list[_Found]:
        """Extends the path to the end of a chunk, or gives []. `guess` allows one partial name."""
        if path and at in self.folded.ends:
            return path
        if (at, guess) in self.dead_ends or len(path) == _MOST_TERMS_IN_A_CHUNK:
            return []
        for step in self._steps(path, at, guess=guess):
            if way := self._extend([*path, step], step.end, guess=guess and not step.could_be):
                return way
        self.dead_ends.add((at, guess))
        return []

    def _steps(self, path: list[_Found], at: int, *, guess: bool) -> Iterator[_Found]:
        taken = [step.term for step in path]

        def has_room(term: Term[Any]) -> bool:
            return len(term.values) + taken.count(term) < term.most

        for terms in (self.names, self.options):
            steps = [
                _Found(at, end, term, value)
                for term in terms
                for end, value in term.matches(self.folded, at)
                if has_room(term)
            ]
            yield from sorted(steps, key=self._unlikelihood) if steps[1:] else steps
        if guess:
            guesses = [
                _Found(at, end, term, term.named[could_be[0]], could_be)
                for term in filter(has_room, self.names)
                for end, could_be in term.parts(self.folded, at)
            ]
            yield from sorted(guesses, key=self._unlikelihood)
        text = self.folded.text
        if text[at] in _PUNCTUATION or (text[at] == "+" and text[at + 1 : at + 2].isalpha()):
            yield _Found(at, at + 1)
        if text.startswith("--", at) and text[at + 2 : at + 3].isalpha():
            yield _Found(at, at + 2)
        for end in self.folded.word_ends(_particles(), at):
            yield _Found(at, end)

    def _unlikelihood(self, step: _Found) -> tuple[bool, int]:
        return isinstance(step.term, Names) and self._swallows_a_number(step), -step.end

    def _swallows_a_number(self, step: _Found) -> bool:
        """In `/hurt โจร 2` the 2 is the harm, though โจร2 exists. In `/attack โจร 2` it is not."""
        last = self.folded.chunk_at(step.end - 1)
        return (
            last > self.folded.chunk_at(step.start)
            and self.folded.chunks[last].isdigit()
            and any(isinstance(term, Number) and term.bare and not term for term in self.options)
            and not any(chunk.lstrip("+-").isdigit() for chunk in self.folded.chunks[last + 1 :])
        )

    def question_near_miss(self, at: int) -> None:
        """Raise `Unclear` if the chunk here is nearly a name that is still wanted."""
        index = self.folded.chunk_at(at)
        for term in self.names:
            wanted = not term.optional and (not term or term.most > 1)
            if wanted and (near := term.near(self.folded.chunks[index])):
                raise Unclear(self.folded.chunks[index], near)


@cache
def _particles() -> tuple[str, ...]:
    return tuple(vocabulary("particle"))


def pluck(text: str, *terms: Term[Any]) -> str:
    """Read options that may stand anywhere in a line, and return the line without them.

    To find an option and leave its words in the narration, use `Term.anywhere`.
    """
    kept, chunks = [], text.split()
    for _ in range(_CHUNKS_PLUCKED_FROM):
        if not chunks:
            break
        scanner = Scanner(" ".join(chunks[:_CHUNKS_PLUCKED_FROM]))
        rest = scanner.read(*terms)
        if scanner.names_something:
            chunks = rest.split() + chunks[_CHUNKS_PLUCKED_FROM:]
        else:
            kept.append(chunks.pop(0))
    return " ".join(kept + chunks)


def only_particles(text: str) -> bool:
    return not Scanner(text).read()


def without_particles(text: str) -> str:
    """Drops polite words from the end. Most need a space before them, since ล้ำค่า is one word."""
    words = text.split()
    while len(words) > 1 and fold(words[-1]) in spellings("particle", "polite"):
        words.pop()
    return _closing_particles().sub("", " ".join(words))


@cache
def _closing_particles() -> re.Pattern[str]:
    thai = "|".join(each for each in spellings("particle", "closing") if not each.isascii())
    return re.compile(rf"(?<=\S\S)(?:{thai}){{1,3}}$")


def sides_in(text: str) -> list[str]:
    """Cut a text at `vs`, or if it has none, at `and`."""
    parts = split_at(text, "vs")
    return parts if parts[1:] else split_at(text, "and")


def split_at(text: str, word: str) -> list[str]:
    """Cut a text wherever an option word, such as `vs`, stands by itself."""
    parts: list[list[str]] = [[]]
    ways = spellings("option", word)
    text = _LATIN_AMID_THAI.sub(lambda it: f" {it[0]} " if it[0].lower() in ways else it[0], text)
    for chunk in text.split():
        if fold(chunk) in ways:
            parts.append([])
        else:
            parts[-1].append(chunk)
    return [" ".join(part) for part in parts]
