"""The story, a page at a time. It is read whole only once, for its outline."""

from itertools import accumulate
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from luktao.play.context import AnyContext
from luktao.table.codec import decode
from luktao.table.facts import Entry
from luktao.table.logs import STORY
from luktao.table.view import UNDOES
from luktao.table.world import LogSlice
from luktao.telling import story_page
from luktao.telling.story_page import Section

_ENTRIES_A_PAGE = 150
_BYTES_A_PAGE = 120_000
_ENTRIES_A_READING = 6000
"""About a year of play. A longer story is outlined over several drawings."""
_CHAPTERS_LISTED = 200
_OPENS_A_CHAPTER = b'["chapter"'


class Opening(NamedTuple):
    """Where one page begins, and the number and title of its chapter."""

    start: int
    """The index of its first entry in the story."""
    number: int
    title: str
    label: str = ""
    """What an undo calls the entry that opened the chapter."""


_BEFORE_ANY = Opening(-_ENTRIES_A_PAGE, 0, "")


class Outline(Struct):
    """What is known of a story from having read it once. New entries only add to it."""

    openings: list[Opening] = []
    undone: set[str] = set()
    entries: int = 0
    size: int = 0
    last: bytes = b""
    """The last entry read, to check that the story still has it in the same place."""
    page_size: int = 0
    """In bytes, of the last page so far."""
    is_partial: bool = False
    """The story goes on past what has been read."""


class Page(NamedTuple):
    number: int
    """0 for the newest entries, shown while the outline has yet to reach them."""
    pages: int
    section: Section
    contents: list[tuple[int, Opening]]
    """Each chapter with its first page."""


def page(ctx: AnyContext, outline: Outline, number: int) -> Page | None:
    """Number 0 asks for the latest."""
    if not (openings := outline.openings):
        return None
    if outline.is_partial and not 0 < number < len(openings):
        return Page(
            0, 0, _section(ctx, _BEFORE_ANY, ctx.logs.raw(STORY, _ENTRIES_A_PAGE), set()), []
        )
    number = min(number or len(openings), len(openings))
    opening = openings[number - 1]
    end = openings[number].start if number < len(openings) else outline.entries
    stored = ctx.world.fetch(LogSlice(STORY, opening.start, end - opening.start))
    firsts = [
        (at + 1, each)
        for at, each in enumerate(openings)
        if abs(each.number - opening.number) <= _CHAPTERS_LISTED // 2
        and (not at or each.number != openings[at - 1].number)
    ]
    return Page(number, len(openings), _section(ctx, opening, stored, outline.undone), firsts)


def _section(ctx: AnyContext, opening: Opening, stored: list[bytes], undone: set[str]) -> Section:
    view, zone = ctx.view, ZoneInfo(ctx.table.settings.zone)
    entries = list(filter(None, (view.entry(decode(each, Entry)) for each in stored)))
    sections = story_page.chapters_of(entries, zone, ctx.t, undone)
    return Section(opening.number, opening.title, [e for each in sections for e in each.passages])


def outline_now(ctx: AnyContext, known: Outline | None) -> Outline:
    """Extends `known` if the story has only grown, as its size in bytes shows. Else starts anew."""
    if known and known.entries:
        tail = ctx.world.fetch(LogSlice(STORY, known.entries - 1, _ENTRIES_A_READING))
        sizes = list(accumulate(map(len, tail[1:]), initial=known.size))
        if tail[:1] == [known.last] and ctx.table.story_bytes in sizes:
            # The log may have grown since the table was loaded.
            return _extended(known, tail[1:][: sizes.index(ctx.table.story_bytes)])
        if tail[:1] == [known.last] and len(tail) == _ENTRIES_A_READING:
            return replace(_extended(known, tail[1:]), is_partial=True)
    head = ctx.world.fetch(LogSlice(STORY, 0, _ENTRIES_A_READING))
    return replace(_extended(Outline(), head), is_partial=len(head) == _ENTRIES_A_READING)


def _extended(old: Outline, stored: list[bytes]) -> Outline:
    openings, undone, page_size = list(old.openings), set(old.undone), old.page_size
    for at, each in enumerate(stored, old.entries):
        title = None
        is_notable = _OPENS_A_CHAPTER in each or UNDOES in each
        if is_notable and not (entry := decode(each, Entry)).secret:
            title = story_page.title_of(entry)
            undone.update(entry.took_back)
            openings = _without_chapters(openings, entry.took_back)
        last = openings[-1] if openings else _BEFORE_ANY
        if title is not None:
            openings.append(Opening(at, last.number + 1, title, entry.label))
            page_size = 0
        elif at - last.start >= _ENTRIES_A_PAGE or page_size > _BYTES_A_PAGE:
            openings.append(last._replace(start=at))
            page_size = 0
        page_size += len(each)
    entries, size = old.entries + len(stored), old.size + sum(map(len, stored))
    return Outline(openings, undone, entries, size, stored[-1] if stored else old.last, page_size)


def _without_chapters(openings: list[Opening], undone: list[str]) -> list[Opening]:
    """The pages of an undone chapter become part of the chapter before it."""
    gone = {each.number for each in openings if each.label in undone}
    kept: list[Opening] = []
    for opening in openings:
        if opening.number in gone:
            kept.append((kept[-1] if kept else _BEFORE_ANY)._replace(start=opening.start))
        else:
            kept.append(
                opening._replace(number=opening.number - sum(e < opening.number for e in gone))
            )
    return kept
