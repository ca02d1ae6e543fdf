"""The journal, newest first: everyone's, or what touched one character."""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby, islice
from typing import NamedTuple
from zlib import crc32
from zoneinfo import ZoneInfo

from babel.dates import format_date

from luktao.play import cards, changes, entries
from luktao.play.context import AnyContext
from luktao.table.facts import Entry, Told
from luktao.table.figure import Figure
from luktao.telling import story_page

A_PAGE = 40
SEARCHED = 1000
"""The most entries that one page searches, when it shows only one character's."""


class Line(NamedTuple):
    key: int
    """The same in each drawing, so that an open page can keep its place."""
    label: str
    day: str
    time: str
    scene: str
    lines: list[tuple[str, str]]
    changes: list[tuple[Figure, str]]
    is_secret: bool
    is_undone: bool


class Stretch(NamedTuple):
    lines: list[Line]
    passed: int
    """How many entries the next page must skip, or 0 if there is no next page."""


def stretch(
    ctx: AnyContext, journal: Iterable[tuple[Entry, bool]], who: int = 0, most: int = A_PAGE
) -> Stretch:
    lines: list[Line] = []
    for passed, (entry, is_undone) in enumerate(islice(journal, SEARCHED + 1)):
        if len(lines) == most or passed == SEARCHED:
            return Stretch(lines, passed)
        if (not who or who in entry.characters) and not _only_announces(entry):
            lines.append(_line(ctx, entry, who, is_undone=is_undone))
    return Stretch(lines, 0)


def _only_announces(entry: Entry) -> bool:
    """The group's notice of a secret roll or a whisper, whose own entry is listed already."""
    match entry.facts:
        case [Told("secret.rolled" | "whisper.notice")]:
            return not entry.changes
    return False


def _line(ctx: AnyContext, entry: Entry, who: int, *, is_undone: bool) -> Line:
    view, t = ctx.view, ctx.t
    if not view.may_read(entry):
        lines = [("echo", entries.unread(ctx, entry, each)) for each in entry.numbers]
    else:
        shown = entries.narrowed_to(entry, {who}) if who else entry
        lines = story_page.lines_of(shown.facts, t)
    changed = groupby(entry.changes, lambda each: each.character)
    when = datetime.fromtimestamp(entry.at, ZoneInfo(ctx.table.settings.zone))
    return Line(
        crc32(f"{entry.at} {entry.label} {lines}".encode()),
        entry.number,
        format_date(when, "full", t.locale),
        story_page.clock(when.hour, when.minute, t),
        cards.scene_title(view, entry.scene),
        lines or [("echo", entries.untold(ctx, entry))],
        [
            (figure, changes.text(theirs))
            for whose, theirs in changed
            if who in (0, whose) and (figure := view.figure(whose))
        ],
        entry.secret and view.may_read(entry),
        is_undone,
    )
