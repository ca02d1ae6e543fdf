"""The store's tables as their host sees them: how large and how old, and nothing of the game."""

from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct

from luktao.store.protocol import Change, Commit, Conflict, Route, Store
from luktao.table.codec import Unreadable, summary


class Listing(Struct):
    table: str
    chat: str
    size: int
    title: str = "(unreadable)"
    used_at: int = 0


async def list_tables(store: Store) -> list[Listing]:
    """Largest first."""
    found = [await _listing(store, table) for table in await store.table_ids()]
    return sorted(filter(None, found), key=lambda each: -each.size)


async def find_table(store: Store, table_or_chat: str) -> Listing | None:
    return await _listing(store, (await store.load(Route(table_or_chat))).table or table_or_chat)


async def erase_table(store: Store, listing: Listing, now: float) -> None:
    """Drops its chat's waiting replies too, and tries again if someone plays at that moment."""
    while (loaded := await store.load(Route(table=listing.table))).table:
        erasure = Change(table=loaded.table, version=loaded.version, state=None)
        with suppress(Conflict):
            await store.commit(Commit(now=now, change=erasure))
    await store.drop_mail(listing.chat)


def in_columns(listings: list[Listing]) -> str:
    rows = [("TABLE", "CHAT", "BYTES", "LAST USE (UTC)", "TITLE")]
    for each in listings:
        used = (
            f"{datetime.fromtimestamp(each.used_at, UTC):%Y-%m-%d %H:%M}" if each.used_at else "-"
        )
        rows.append((each.table, each.chat or "-", str(each.size), used, each.title))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


async def _listing(store: Store, table: str) -> Listing | None:
    if not (measure := await store.measure_table(table)):
        return None
    listing = Listing(table, measure.chat, len(measure.state) + measure.log_bytes)
    with suppress(Unreadable, UnicodeDecodeError):
        table_summary = summary(measure.state)
        # Anyone can name a group, and the name must not drive the host's terminal.
        listing.title = "".join(filter(str.isprintable, table_summary.title))
        minutes = (member.minute for member in table_summary.members.values())
        listing.used_at = table_summary.used_at or max(minutes, default=0)
    return listing
