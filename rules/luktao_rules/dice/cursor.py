"""A place in what someone typed, and the two ways that reading can stop there."""

import re
from typing import NamedTuple

from luktao_rules.dice.expression import Note
from luktao_rules.dice.limits import MOST_CHARACTERS
from luktao_rules.dice.symbols import Vocabulary, in_symbols
from luktao_rules.refusal import Refusal

_LONGEST_QUOTE = 20


class Meaning(NamedTuple):
    text: str
    """The whole request, rewritten so that it can mean only this."""
    hint: str = ""
    """The id of its button's label, where its notation would not tell it from the others."""


class Ambiguous(Refusal):
    """A piece of the text that could mean several things."""

    def __init__(self, typed: str, meanings: list[Meaning]) -> None:
        super().__init__("dice.ambiguous", text=typed)
        self.typed, self.meanings = typed, meanings


class Cursor:
    """Patterns are matched against `text`, which is in symbols."""

    def __init__(self, typed: str, vocabulary: Vocabulary) -> None:
        self._typed = typed
        self.text, self._places = in_symbols(typed, vocabulary)
        self.at = 0
        self.notes: list[Note] = []

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def skip(self, pattern: re.Pattern[str]) -> bool:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return bool(found)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """For notation, whose numbers are about to be converted, and so must be short."""
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
            self.check_length(found.start())
        return found

    def check_length(self, start: int) -> None:
        if self.at - start > MOST_CHARACTERS:
            raise Refusal("dice.too_long", limit=MOST_CHARACTERS)

    def typed(self, start: int, end: int | None = None) -> str:
        """Some of the text, as it was typed."""
        return self._typed[self._places[start] : self._places[-1 if end is None else end]].strip()

    def broken(self, code: str = "dice.broken") -> Refusal:
        return Refusal(code, text=self.typed(self.at).partition("\n")[0][:_LONGEST_QUOTE])

    def ambiguous(self, start: int, end: int, *instead: str | Meaning) -> Ambiguous:
        """Each of `instead` could stand from `start` to `end`. `{}` in it is what stands there."""
        piece = self.typed(start, end)
        before, after = self._typed[: self._places[start]], self._typed[self._places[end] :]
        meanings = [Meaning(each) if isinstance(each, str) else each for each in instead]
        return Ambiguous(
            piece[: 2 * _LONGEST_QUOTE],
            [Meaning(before + text.replace("{}", piece) + after, hint) for text, hint in meanings],
        )


ONLY_WORDS = Meaning(' "{}" ', "dice.hint.only_words")
