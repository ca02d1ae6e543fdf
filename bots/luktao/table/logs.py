"""A table's logs as one event sees them: the stored entries, with its own edits applied."""

from collections.abc import Callable, Iterable, Iterator, Sized
from copy import copy
from typing import TypeVar

from msgspec import Struct

from luktao.table.codec import decode, encode
from luktao.table.world import LogTail, World

T = TypeVar("T")

JOURNAL, UNDO, OFFERS, STORY = "journal", "undo", "offers", "story"
PRIVATE_OFFERS = "private_offers"
"""Kept apart from the group's offers, so that nothing done in private makes those stale."""

RECENT = 200
"""A tail this long is read without leaving the event loop."""
RECENT_OFFERS = LogTail(OFFERS, 8)
"""Nearly every tap needs no more than these, so they are loaded with its table."""
_GROWTH = 8


class LogEdit(Struct):
    """Applied in the order of its fields."""

    clear: bool = False
    drop_newest: int = 0
    append: list[bytes] = []
    keep_newest: int = 0
    """0 keeps everything."""


class Logs:
    def __init__(self, world: World) -> None:
        self._world = world
        self.edits: dict[str, LogEdit] = {}

    def checkpoint(self) -> dict[str, LogEdit]:
        return {log: copy(edit) for log, edit in self.edits.items()}

    def fetch_whole(self, *logs: str) -> None:
        """Fetch some logs before long work on them, since each fetch runs the event again."""
        for log in logs:
            self.raw(log)

    def raw(self, log: str, last: int = 0) -> list[bytes]:
        """Oldest first. All of them if `last` is 0."""
        edit = self.edits.get(log) or LogEdit()
        stored = []
        if not edit.clear:
            stored = self._world.fetch(LogTail(log, last and last + edit.drop_newest))
        kept = stored[: max(0, len(stored) - edit.drop_newest)]
        return (kept + edit.append)[-last:]

    def newest_first(self, log: str, first: int = RECENT) -> Iterator[bytes]:
        """Fetches a longer tail only when the reader goes on past the last."""
        given, wanted = 0, first
        while True:
            tail = self.raw(log, wanted)
            yield from reversed(tail[: len(tail) - given])
            if len(tail) < wanted:
                return
            given, wanted = wanted, max(wanted * _GROWTH, RECENT)

    def holding(self, log: str, kind: type[T], *texts: str) -> Iterator[T]:
        """Newest first. Decodes only the entries that hold one of some texts."""
        return (decode(each, kind) for each in filter(holds(*texts), self.newest_first(log)))

    def read(self, log: str, kind: type[T], last: int = 0) -> list[T]:
        return [decode(entry, kind) for entry in self.raw(log, last)]

    def append(self, log: str, entry: object, keep_newest: int = 0) -> bytes:
        """Returns the entry's stored bytes."""
        edit = self.edits.setdefault(log, LogEdit())
        edit.append = [*edit.append, encode(entry)]
        edit.keep_newest = keep_newest
        return edit.append[-1]

    def drop_newest(self, log: str) -> None:
        edit = self.edits.setdefault(log, LogEdit())
        if edit.append:
            edit.append = edit.append[:-1]
        else:
            edit.drop_newest += 1

    def replace_newest(self, log: str, count: int, entries: list[bytes]) -> None:
        for _ in range(count):
            self.drop_newest(log)
        edit = self.edits.setdefault(log, LogEdit())
        edit.append = [*edit.append, *entries]

    def replace(self, log: str, entries: list[bytes]) -> None:
        self.edits[log] = LogEdit(clear=True, append=entries)


def holds(*texts: str) -> Callable[[bytes], bool]:
    """Tells, without decoding it, whether a stored entry has one of some texts in it."""
    needles = [encode(text)[1:-1] for text in texts]
    return lambda stored: any(needle in stored for needle in needles)


def oldest_that_cover(entries: Iterable[Sized], excess: int) -> int:
    """How many of the first entries must go to save so many bytes."""
    count = 0
    for entry in entries:
        if excess <= 0:
            break
        count, excess = count + 1, excess - len(entry)
    return count
