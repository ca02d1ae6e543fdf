"""Holds the logs that roll on to their limits in bytes, without reading them at every event."""

from collections import Counter, defaultdict, deque
from heapq import heapify, heappop, heappush

from msgspec import Struct

from luktao.table import limits
from luktao.table.codec import decode
from luktao.table.logs import JOURNAL, Logs, oldest_that_cover
from luktao.table.table import Table


class _Authored(Struct):
    user: str = ""


def keep_within_limits(table: Table, logs: Logs) -> None:
    """Counts what is added, and looks at a log only when that could have taken it over."""
    most_bytes = limits.room(table.chat.private).logs
    for log, edit in list(logs.edits.items()):
        if (most := most_bytes.get(log)) is None:
            continue
        roomy, size = most * 3 // 4, sum(map(len, edit.append))
        if not edit.clear and (size := size + table.log_bytes.get(log, 0)) > most:
            added, entries = size - roomy, logs.raw(log)
            size = sum(map(len, entries))
            if size > most:
                # A log that was imported over its limit shrinks gradually, not all at once.
                excess = min(size - roomy, 2 * added)
                kept = _thinned(entries, excess) if log == JOURNAL else _newest(entries, excess)
                logs.replace(log, kept)
                size = sum(map(len, kept))
        table.log_bytes[log] = size if size <= most else roomy


def _newest(entries: list[bytes], excess: int) -> list[bytes]:
    return entries[oldest_that_cover(entries[:-1], excess) :]


def _thinned(entries: list[bytes], excess: int) -> list[bytes]:
    """Whoever has written most loses their oldest, so that nobody pushes out the others'."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    written: Counter[str] = Counter()
    for at, entry in enumerate(entries[:-1]):
        author = decode(entry, _Authored).user
        places[author].append(at)
        written[author] += len(entry)
    heaviest, dropped = [(-size, author) for author, size in written.items()], set()
    heapify(heaviest)
    while excess > 0 and heaviest:
        minus_size, author = heappop(heaviest)
        dropped.add(at := places[author].popleft())
        excess -= len(entries[at])
        if places[author]:
            heappush(heaviest, (minus_size + len(entries[at]), author))
    return [entry for at, entry in enumerate(entries) if at not in dropped]
