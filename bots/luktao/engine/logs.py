"""A table's logs as one event sees them: what is stored, under its own edits so far."""

from collections.abc import Mapping
from copy import copy
from typing import TypeVar, cast

from luktao.engine.needs import LogTail, Missing, Need
from luktao.engine.outcome import LogEdit
from luktao.table.codec import decode, encode

T = TypeVar("T")


def fetch(fetched: Mapping[object, object], need: Need[T]) -> T:
    if need not in fetched:
        raise Missing(need)
    return cast(T, fetched[need])


class Logs:
    def __init__(self, fetched: Mapping[object, object]) -> None:
        self._fetched = fetched
        self.edits: dict[str, LogEdit] = {}

    def checkpoint(self) -> dict[str, LogEdit]:
        return {log: copy(edit) for log, edit in self.edits.items()}

    def raw(self, log: str, last: int = 0) -> list[bytes]:
        """Oldest first. All of them if `last` is 0."""
        edit = self.edits.get(log) or LogEdit()
        stored = []
        if not edit.clear:
            stored = fetch(self._fetched, LogTail(log, last and last + edit.drop_newest))
        kept = stored[: max(0, len(stored) - edit.drop_newest)]
        return (kept + edit.append)[-last:]

    def read(self, log: str, kind: type[T], last: int = 0) -> list[T]:
        return [decode(entry, kind) for entry in self.raw(log, last)]

    def append(self, log: str, entry: object, keep_newest: int = 0) -> None:
        edit = self.edits.setdefault(log, LogEdit())
        edit.append = [*edit.append, encode(entry)]
        edit.keep_newest = keep_newest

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
