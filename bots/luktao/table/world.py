"""What the engine is given beside the table and the event.

It does no I/O. For anything more it raises `Missing`, and the service fetches that and runs it
again.
"""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar, cast

from msgspec import Struct

Answer = TypeVar("Answer")

DiceSource = Callable[[int, int], int]
"""Takes a number of sides, and how many dice this event has kept so far, and gives a face."""


class Need(Struct, Generic[Answer], frozen=True):
    pass


class LogTail(Need[list[bytes]], frozen=True):
    """The newest entries of one of this table's logs, oldest first. All of them if `last` is 0."""

    log: str
    last: int = 0


class LogSlice(Need[list[bytes]], frozen=True):
    """So many entries of a log as it is stored, after the oldest `start`."""

    log: str
    start: int
    count: int


class BoardAddress(Need[str], frozen=True):
    """Where this host's pages are reached. Empty if it has no such address."""


class FreshKey(Need[str], frozen=True):
    """A random key for a new link to the board."""


class SenderName(Need[str], frozen=True):
    pass


class SenderIsAdmin(Need[bool], frozen=True):
    pass


class SenderTables(Need[list[bytes]], frozen=True):
    """The stored state of each group's table that the sender belongs to."""


class AttachedFile(Need[bytes | None], frozen=True):
    file: str
    most_bytes: int


class Missing(Exception):
    def __init__(self, need: Need[Answer]) -> None:
        super().__init__(type(need).__name__)
        self.need: object = need


class World(Struct, frozen=True):
    table_id: str
    now: float
    dice: DiceSource
    fetched: Mapping[object, object]
    """The answer to each `Need` raised so far."""
    live: bool = True
    """Whether people are held to a number of commands a minute."""
    can_pin: bool = False
    """Whether the event's platform can keep a pinned message up to date."""

    def fetch(self, need: Need[Answer]) -> Answer:
        if need not in self.fetched:
            raise Missing(need)
        return cast(Answer, self.fetched[need])
