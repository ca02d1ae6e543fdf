"""What `decide` may need beyond the table.

It does no I/O, so it raises `Missing`; the service fetches the thing and runs it again.
"""

from typing import Generic, TypeVar

from msgspec import Struct

from luktao.table.records import OFFERS

Answer = TypeVar("Answer")


class Need(Struct, Generic[Answer], frozen=True):
    pass


class LogTail(Need[list[bytes]], frozen=True):
    """The newest entries of one of this table's logs, oldest first. All of them if `last` is 0."""

    log: str
    last: int = 0


RECENT_OFFERS = LogTail(OFFERS, 8)
"""Nearly every tap needs no more than these, so they are loaded with its table."""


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
