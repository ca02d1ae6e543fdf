"""Reading back what happened. A secret entry leaves through `may_read` or not at all."""

import re
from collections.abc import Iterable, Iterator

from luktao.engine.context import AnyContext
from luktao.table.codec import decode
from luktao.table.records import ECHO, JOURNAL, Entry, Line
from luktao.text.catalog import Language

RECENT = 200
"""A tail this long is read without leaving the event loop."""

POST = "story.post"
"""The line that holds a recorded post, in the story's log."""
REVEALED = "secret.revealed"
"""The line that heads the public copy of a secret roll."""

_MESSAGE_ID = re.compile(r"[\w.]+", re.ASCII)
_GROWTH = 8
_MOST_PARTS = 8


def is_entitled(ctx: AnyContext, entry: Entry) -> bool:
    """Whether the speaker may know of an entry, wherever they are speaking."""
    return not entry.secret or ctx.is_gm or (bool(ctx.user) and entry.user == ctx.user)


def may_read(ctx: AnyContext, entry: Entry) -> bool:
    """Whether an entry may be shown here. A group gets the public view, even for the GM."""
    return not entry.secret or (ctx.place.private and is_entitled(ctx, entry))


def stored_newest_first(ctx: AnyContext, log: str) -> Iterator[bytes]:
    """Fetches a longer tail only when the reader goes on past the last."""
    given, wanted = 0, RECENT
    while True:
        tail = ctx.logs.raw(log, wanted)
        yield from reversed(tail[: len(tail) - given])
        if len(tail) < wanted:
            return
        given, wanted = wanted, wanted * _GROWTH


def newest_first(ctx: AnyContext) -> Iterator[Entry]:
    return (decode(stored, Entry) for stored in stored_newest_first(ctx, JOURNAL))


def worded(language: Language, lines: Iterable[Line]) -> list[str]:
    """Leaves out what this version cannot word, which an old or imported entry may hold."""
    return [text for line in lines if (text := word(language, line))]


def word(language: Language, line: Line) -> str:
    # An unknown id would serve as its own template.
    if not _MESSAGE_ID.fullmatch(line.message):
        return ""
    try:
        text = language(line.message, **line.values)
    except (KeyError, ValueError):
        return ""
    return "" if text == line.message else text


def gist(language: Language, lines: list[Line], most: int) -> str:
    """On one line. Narration goes first, then the middle, since the outcome is at the end."""
    text = _in_a_row(worded(language, lines))
    if len(text) <= most:
        return text
    parts = worded(language, (line for line in lines if line.message != ECHO))
    if len(text := _in_a_row(parts)) <= most:
        return text
    for kept in range(min(len(parts) - 2, _MOST_PARTS), 0, -1):
        if len(text := _in_a_row([parts[0], "…", *parts[-kept:]])) <= most:
            return text
    text, half = _in_a_row(parts), (most - len(" … ")) // 2
    return f"{text[:half]} … {text[-half:]}"


def _in_a_row(parts: list[str]) -> str:
    return " ".join(" · ".join(parts).split())


def lines_of_roll(entry: Entry, number: int) -> list[Line]:
    """A step can hold several rolls. Each runs from its number to the verdict after its dice."""
    numbers = [line.values.get("number") for line in entry.lines]
    if number not in numbers:
        return entry.lines
    start = numbers.index(number)
    if "face" in entry.lines[start].values:
        # A lone die that something else set off, which the lines before it explain.
        return entry.lines[: start + 1]
    later = (at for at in range(start, len(numbers)) if numbers[at] not in (None, number))
    lines = entry.lines[start : next(later, None)]
    throws = [at for at, line in enumerate(lines) if "faces" in line.values]
    return lines[: throws[-1] + 2] if throws else lines


def revealed_roll(entry: Entry) -> str | int | None:
    """The number of the secret roll that this entry makes public, if it does."""
    return next(
        (line.values.get("number") for line in entry.lines if line.message == REVEALED), None
    )


def scene_title(ctx: AnyContext, scene: str) -> str:
    """Empty for the group itself."""
    return scene and (ctx.table.scene_titles.get(scene) or ctx.t("scene.untitled", topic=scene))
