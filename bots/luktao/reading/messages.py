"""Finds the lines of a message that may be commands. It needs no table, so chatter costs little."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import NamedTuple

from luktao.text.catalog import languages, spellings, vocabulary
from luktao.text.fold import fold, name_key

_PREFIXED = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*(?:[!！]|[/／] {0,2})(\S+)(.*)", re.DOTALL)
_AFTER_PROSE = re.compile(r"(.*\S)\s+/([^\s/]+)(.*)")
_ADDRESSED = re.compile(r"(.+)@(\w+)", re.ASCII)
_LATIN_WORD_GOES_ON = re.compile(r"(?!d[\d%f])[a-z]")
_LONGEST_WORD = 40
_MOST_LOOSE_LINES = 3
"""Only so many of a message's first lines are read loosely, which bounds its cost."""


class Proof(Enum):
    """How much of its text a command must understand, to show that the line was meant for it."""

    NONE = "nothing"
    GLUED = "the tail that is glued to the command's word"
    WHOLE = "all of it"


class Candidate(NamedTuple):
    """A command's word that a line may hold, and the text that would follow it."""

    word: str
    text: str
    proof: Proof = Proof.NONE
    could_be_emote: bool = False
    """Typed as a word that role-players also use to act, which every Thai word is."""
    needs_whole_message: bool = False
    """Counts only if its line is all that the message says."""


Spotter = Callable[[str], list[Candidate]]
"""Finds commands in a line of text that does not begin with a command's word."""


@dataclass(slots=True)
class CommandLine:
    candidates: list[Candidate]
    """The likeliest first."""
    body: list[str] = field(default_factory=list)
    said: str = ""
    """All that follows its prefix, if it may be read loosely."""
    below: list[str] = field(default_factory=list)
    """The lines down to the next command. They are prose, unless a loose reading takes them."""
    typed: str = ""
    """The whole line, if it is also in `Split.prose`, from which a loose reading removes it."""
    source: str = ""
    """The whole line, if it has a prefix."""
    lead: str = ""
    """The prose before it on its line."""

    @property
    def is_a_command(self) -> bool:
        """It begins with a command's word, and nothing is joined on to that."""
        return bool(self.candidates) and self.candidates[0].proof is Proof.NONE


@dataclass(slots=True)
class Split:
    lines: list[CommandLine] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    for_another_bot: bool = False


def split_message(
    text: str,
    spotters: Sequence[Spotter],
    take_lines: Container[str],
    verbatim: Container[str],
    lists: Mapping[str, Callable[[str, str], bool]],
    bot_handle: str = "",
) -> Split:
    """`take_lines` holds the words of the commands that own the lines below them.

    Below those in `verbatim`, no line is read loosely.
    `lists` has, by word, the test of whether a line below a command is another use of it.
    """
    split = Split()
    body: list[str] | None = None
    below: list[str] = []
    first: Candidate | None = None
    whole = text.strip()
    for line in text.splitlines():
        prefixed = _PREFIXED.match(line)
        if prefixed is None:
            if body is not None:
                body.append(line)
                continue
            if first and lists[first.word](first.text, line):
                _list_under(split, first, line)
                continue
            split.prose.append(line)
            below.append(line)
            for spot in spotters if line else ():
                for candidate in spot(line):
                    if not candidate.needs_whole_message or line.strip() == whole:
                        split.lines.append(CommandLine([candidate]))
            if " /" in line and len(split.lines) < _MOST_LOOSE_LINES:
                split.lines += _after_prose(line, spotters)
            continue
        token, rest = prefixed.groups()
        if "@" in token and (addressed := _ADDRESSED.fullmatch(token)):
            if addressed[2].lower() == bot_handle.lower():
                token = addressed[1]
            elif addressed[2].lower().endswith("bot"):
                split.for_another_bot = True
                continue
        candidates = _candidates(token, rest)
        # `//` is always an emote, `/r/rpg` is a path, and `!rank` is for another bot.
        is_anothers = token.isascii() and not candidates and prefixed[0].lstrip()[0] == "!"
        is_loose = len(split.lines) < _MOST_LOOSE_LINES and not ("/" in token or is_anothers)
        said = token + rest if is_loose else ""
        is_spoken = body is not None and split.lines[-1].candidates[0].word in verbatim
        if not candidates or candidates[0].proof is not Proof.NONE:
            candidates += [] if is_spoken else [e for spot in spotters for e in spot(line)][:1]
        first = next((each for each in candidates[:1] if each.word in lists), None)
        if candidates:
            split.lines.append(CommandLine(candidates, said=said, below=(below := []), source=line))
            body = split.lines[-1].body if candidates[0].word in take_lines else None
        elif body is not None and (is_spoken or not said):
            body.append(line)
        else:
            split.prose.append(line)
            if said:
                body = None
                split.lines.append(
                    CommandLine([], said=said, below=(below := []), typed=line, source=line)
                )
    return split


def _after_prose(line: str, spotters: Sequence[Spotter]) -> list[CommandLine]:
    """As in `Ann drinks it down. /use potion`."""
    found = _AFTER_PROSE.match(line)
    if found is None:
        return []
    lead, token, rest = found.groups()
    tail = f"/{token}{rest}"
    # What is spotted within a line, as `[[2d6]]` is, has been found already.
    spotted = [each for spot in spotters for each in spot(tail) if each.text == tail]
    candidates = _candidates(token, rest) + spotted
    return [CommandLine(candidates, said=token + rest, lead=lead)]


def _list_under(split: Split, first: Candidate, line: str) -> None:
    """Add a line as a further use of the command above it. That one goes, if it had no text."""
    if not first.text.strip():
        split.lines = [e for e in split.lines if not any(each is first for each in e.candidates)]
    split.lines.append(CommandLine([first._replace(text=line)]))


def _candidates(token: str, rest: str) -> list[Candidate]:
    """Each command whose word begins the token, longest first."""
    folded = fold(token)
    words = vocabulary("command")
    if tails := _tails_by_head().get(folded):
        tail, _, after = rest.lstrip().partition(" ")
        if tail.lower() in tails:
            folded, rest = folded + tail.lower(), after
    if folded in words:
        if rest.strip() and folded in spellings("emote", "words"):
            return [Candidate(words[folded], rest, Proof.WHOLE, could_be_emote=True)]
        return [Candidate(words[folded], rest, Proof.NONE, not folded.isascii())]
    candidates = []
    for word in _words_by_initial().get(folded[:1], ()):
        if not folded.startswith(word):
            continue
        if word.isascii() and _LATIN_WORD_GOES_ON.match(folded, len(word)):
            continue
        cut = next((cut for cut in range(_LONGEST_WORD) if fold(token[:cut]) == word), None)
        if cut:
            candidates.append(
                Candidate(words[word], token[cut:] + rest, Proof.GLUED, not word.isascii())
            )
    return candidates


def command_in(line: str) -> Candidate | None:
    """The command that a line begins with. Its prefix is optional."""
    token, _, rest = line.strip().lstrip("/!").partition(" ")
    return next(iter(_candidates(token, " " + rest)), None)


@cache
def _tails_by_head() -> dict[str, tuple[str, ...]]:
    """A command may be two words, and a Thai one may be typed with a space, as in `/ทอย ลับ`."""
    tails: dict[str, tuple[str, ...]] = {}
    written = (
        each for t in languages().values() for ways in t.words["command"].values() for each in ways
    )
    for spelling in written:
        word = name_key(spelling)
        spaces = [spelling.index(" ")] if " " in spelling else []
        for cut in spaces if word.isascii() else range(2, len(word) - 1):
            tails[word[:cut]] = (*tails.get(word[:cut], ()), word[cut:])
    return tails


@cache
def _words_by_initial() -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for word in sorted(vocabulary("command"), key=len, reverse=True):
        words.setdefault(word[0], []).append(word)
    return words
