"""Finds the commands in a message, and leaves emotes and chatter alone."""

import re
from dataclasses import dataclass, field
from functools import cache

from luktao.engine.command import Fit, Reading
from luktao.engine.system import Rulebook
from luktao.text.catalog import vocabulary
from luktao.text.fold import fold

_PREFIXED = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*[/!／！](\S+)(.*)", re.DOTALL)
_ADDRESSED = re.compile(r"(.+)@(\w+)", re.ASCII)
_LATIN_WORD_GOES_ON = re.compile(r"(?!d[\d%f])[a-z]")
_LONGEST_WORD = 40


@dataclass(slots=True)
class Call:
    readings: list[Reading]
    """The ways to read one line, to be tried in order."""
    body: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Post:
    calls: list[Call] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    for_another_bot: bool = False


def read_post(rulebook: Rulebook, text: str, bot_handle: str = "") -> Post:
    post = Post()
    sheet: list[str] | None = None
    spotters = rulebook.everything.spotters
    whole = text.strip()
    for line in text.splitlines():
        prefixed = _PREFIXED.match(line)
        if prefixed is None:
            if sheet is not None:
                sheet.append(line)
                continue
            post.prose.append(line)
            for spot in spotters if line else ():
                for reading in spot(line):
                    if not reading.needs_whole_post or line.strip() == whole:
                        post.calls.append(Call([reading]))
            continue
        token, rest = prefixed.groups()
        if "@" in token and (addressed := _ADDRESSED.fullmatch(token)):
            if addressed[2].lower() == bot_handle.lower():
                token = addressed[1]
            elif addressed[2].lower().endswith("bot"):
                post.for_another_bot = True
                continue
        readings = command_readings(token, rest)
        if not readings or readings[0].fit is not Fit.CERTAIN:
            readings += [each for spot in spotters for each in spot(line)][:1]
        if readings:
            post.calls.append(Call(readings))
            takes_sheet = rulebook.everything.commands[readings[0].command].takes_sheet
            sheet = post.calls[-1].body if takes_sheet else None
        else:
            (post.prose if sheet is None else sheet).append(line)
    return post


def command_readings(token: str, rest: str) -> list[Reading]:
    """Each command whose word begins the token, longest first."""
    folded = fold(token)
    words = vocabulary("command")
    if tails := _tails_by_head().get(folded):
        tail, _, after = rest.lstrip().partition(" ")
        if tail.lower() in tails:
            folded, rest = folded + tail.lower(), after
    if folded in words:
        return [Reading(words[folded], rest, Fit.CERTAIN, not folded.isascii())]
    readings = []
    for word in _words_by_initial().get(folded[:1], ()):
        if not folded.startswith(word):
            continue
        if word.isascii() and _LATIN_WORD_GOES_ON.match(folded, len(word)):
            continue
        cut = next((cut for cut in range(_LONGEST_WORD) if fold(token[:cut]) == word), None)
        if cut:
            readings.append(Reading(words[word], token[cut:] + rest, Fit.GLUED, not word.isascii()))
    return readings


def read_command(line: str) -> Reading | None:
    """A line that is known to be a command, with or without its prefix."""
    token, _, rest = line.strip().lstrip("/!").partition(" ")
    return next(iter(command_readings(token, " " + rest)), None)


@cache
def _tails_by_head() -> dict[str, tuple[str, ...]]:
    """A Thai command may be typed with a space inside it, as in `/ทอย ลับ`."""
    tails: dict[str, tuple[str, ...]] = {}
    for word in vocabulary("command"):
        for cut in () if word.isascii() else range(2, len(word) - 1):
            tails[word[:cut]] = (*tails.get(word[:cut], ()), word[cut:])
    return tails


@cache
def _words_by_initial() -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for word in sorted(vocabulary("command"), key=len, reverse=True):
        words.setdefault(word[0], []).append(word)
    return words
