"""The embedded store, for a host with one machine and for the terminal."""

import math
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from luktao.store import sqlite_links as links
from luktao.store import sqlite_outbox as outbox
from luktao.store import sqlite_tables as tables
from luktao.store.announcements import Announcements
from luktao.store.protocol import (
    EVENT_SECONDS,
    MOST_LINKS,
    PARKED_SECONDS,
    AlreadyCommitted,
    Commit,
    Mail,
    Measure,
    Receipt,
    Route,
    Signposts,
    Snapshot,
    TableRecord,
)
from luktao.store.sqlite_database import Database
from luktao.store.sqlite_listener import Listener

TIDY_SECONDS = 600

_WHOLE = "tables LEFT JOIN tails USING (id)"
_NO_TABLE = ("", 0, None, None, None)


class SqliteStore:
    def __init__(self, path: Path | None) -> None:
        """With no path, it lives in memory."""
        self._db = Database(path)
        self._tidy_at = 0.0
        self.description = f"SQLite at {path}"
        self.announcements = Announcements()
        self._listener = Listener(self._db, self.announcements)

    async def listen(self, platforms: Sequence[str]) -> None:
        await self._listener.listen(platforms)

    async def look(self) -> None:
        self._listener.look()

    async def load(self, route: Route, event: str = "", log: str = "", last: int = 0) -> Snapshot:
        db = self._db
        with db.reading:
            chat = db.current_chat(route.chat)
            visited = tables.visited_by(db, route.user) if route.user else None
            table = route.table or visited or tables.id_at(db, chat)
            query = f"SELECT id, version, wake_at, state, tail FROM {_WHOLE} WHERE id = ?"
            table, version, wake_at, *parts = db.run(query, (table,)).fetchone() or _NO_TABLE
            state = _joined(*parts) if table else None
            tail = tables.log_tail(db, table, log, last) if log else []
            waiting = outbox.count(db, chat) > 0
            seen = self._seen(event)
            return Snapshot(table, version, state, wake_at, bool(visited), seen, waiting, tail)

    def recall(self, chat: str) -> Snapshot | None:
        return None  # SQLite's own cache does as well.

    async def log_tail(self, table: str, log: str, last: int) -> list[bytes]:
        with self._db.reading:
            return tables.log_tail(self._db, table, log, last)

    async def log_slice(self, table: str, log: str, start: int, count: int) -> list[bytes]:
        query = f"SELECT entry {tables.IN_LOG} ORDER BY position LIMIT ? OFFSET ?"
        with self._db.reading:
            return self._db.column(query, table, log, count, start)

    async def states_of(self, user: str) -> list[bytes]:
        query = f"SELECT state, tail FROM {_WHOLE} JOIN members ON id = table_id WHERE user = ?"
        with self._db.reading:
            return [_joined(*parts) for parts in self._db.run(f"{query} ORDER BY id", (user,))]

    async def chats_of(self, user: str) -> list[str]:
        query = "SELECT chat FROM members JOIN tables ON id = table_id WHERE user = ?"
        with self._db.reading:
            return [chat for chat in self._db.column(query, user) if chat]

    async def current_chats(self, chats: list[str]) -> list[str]:
        with self._db.reading:
            return list(map(self._db.current_chat, chats))

    async def commit(self, commit: Commit) -> list[Mail]:
        db, change, now = self._db, commit.change, commit.now
        with db.writing:
            if commit.event:
                if self._seen(commit.event):
                    raise AlreadyCommitted
                db.run("INSERT INTO events VALUES (?, ?)", (commit.event, now + EVENT_SECONDS))
            db.run_many("REPLACE INTO choices VALUES (?, ?)", commit.choices.items())
            if change:
                tables.apply(db, change)
            for key, content in commit.links.items():
                links.add(db, change.table if change else "", key, content, MOST_LINKS, now)
            leased = [outbox.post(db, post, commit.lease, now) for post in commit.posts]
        if change:
            change.announce(self.announcements)
        if change and (change.state is None or change.revoke_links):
            # The write-ahead log still holds the pages as they were before the erasure.
            with suppress(sqlite3.Error):
                db.run("PRAGMA wal_checkpoint(TRUNCATE)")
        return [mail for mail in leased if mail]

    async def move_chat(self, old: str, new: str, *, prefer_new: bool, now: float) -> str:
        db = self._db
        with db.writing:
            new = db.current_chat(new)
            if old == new or db.current_chat(old) != old:
                return ""
            db.run("INSERT INTO moved VALUES (?, ?)", (old, new))
            kept, aside = tables.id_at(db, old), tables.id_at(db, new)
            if not kept or (aside and prefer_new):
                kept, aside = aside, kept
            tables.set_aside(db, aside)
            db.run("UPDATE tables SET chat = ? WHERE id = ?", (new, kept))
            outbox.move(db, old, new, now)
            self.announcements.anything_may_have_changed()
            return aside

    async def timers(self, until: float, most: int) -> list[tuple[str, float]]:
        query = "SELECT id, wake_at FROM tables WHERE wake_at <= ? ORDER BY wake_at LIMIT ?"
        with self._db.reading:
            return self._db.run(query, (until, most)).fetchall()

    async def link(self, key: str) -> bytes | None:
        with self._db.reading:
            content: bytes | None = self._db.value("SELECT content FROM links WHERE key = ?", key)
            return content

    async def has_link(self, key: str) -> bool:
        with self._db.reading:
            return bool(self._db.value("SELECT 1 FROM links WHERE key = ?", key))

    async def claim_mail(self, platform: str, lease: str, now: float, most: int) -> list[Mail]:
        with self._db.writing:
            # Every running process calls this, which makes it the place to drop what has expired.
            if now >= self._tidy_at:
                self._tidy_at = now + TIDY_SECONDS
                for expiring in ("events", "links", "outboxes", "parked"):
                    self._db.run(f"DELETE FROM {expiring} WHERE expires_at < ?", (now,))
            self.announcements.mail.set(self._tidy_at)
            return outbox.claim(self._db, platform, lease, now, most)

    async def renew_mail(self, mail: Mail, now: float) -> None:
        with self._db.writing:
            outbox.renew(self._db, mail, now)

    async def settle_mail(
        self, mail: Mail, receipt: Receipt, next_lease: str, now: float
    ) -> Mail | None:
        with self._db.writing:
            return outbox.settle(self._db, mail, receipt, next_lease, now)

    async def drop_mail(self, chat: str) -> None:
        with self._db.writing:
            outbox.drop(self._db, chat)
            links.revoke(self._db, chat)

    async def hold(self, name: str, holder: str, seconds: float) -> bool:
        db, now = self._db, time.time()
        with db.writing:
            # A lease with longer to run than a new one was taken before the clock went back.
            latest = now + 2 * seconds if seconds else math.inf
            query = "SELECT holder FROM leases WHERE name = ? AND expires_at > ? AND expires_at < ?"
            if db.value(query, name, now, latest) not in (None, holder):
                return False
            db.run("REPLACE INTO leases VALUES (?, ?, ?)", (name, holder, now + seconds))
            return True

    async def park(self, queue: str, updates: dict[int, bytes]) -> None:
        expires_at = time.time() + PARKED_SECONDS
        rows = [(queue, number, expires_at, content) for number, content in updates.items()]
        with self._db.writing:
            self._db.run_many("REPLACE INTO parked VALUES (?, ?, ?, ?)", rows)

    async def parked(self, queue: str) -> list[bytes]:
        query = "SELECT content FROM parked WHERE queue = ? AND expires_at > ? ORDER BY number"
        with self._db.reading:
            return self._db.column(query, queue, time.time())

    async def unpark(self, queue: str, number: int) -> None:
        with self._db.writing:
            self._db.run("DELETE FROM parked WHERE queue = ? AND number = ?", (queue, number))

    async def table_ids(self) -> list[str]:
        with self._db.reading:
            return self._db.column("SELECT id FROM tables ORDER BY id")

    async def measure_table(self, table: str) -> Measure | None:
        query = (
            "SELECT coalesce(chat, ''), state, tail,"
            " (SELECT coalesce(sum(length(entry)), 0) FROM logs WHERE table_id = id)"
            f" FROM {_WHOLE} WHERE id = ?"
        )
        with self._db.reading:
            row = self._db.run(query, (table,)).fetchone()
            return Measure(row[0], _joined(*row[1:3]), row[3]) if row else None

    async def dump_table(self, table: str) -> TableRecord | None:
        db = self._db
        with db.reading:
            query = f"SELECT chat, wake_at, state, tail FROM {_WHOLE} WHERE id = ?"
            if not (row := db.run(query, (table,)).fetchone()):
                return None
            chat, wake_at, *parts = row
            names = db.column("SELECT DISTINCT log FROM logs WHERE table_id = ? ORDER BY 1", table)
            logs = {name: tables.log_tail(db, table, name, 0) for name in names}
            members = tables.members(db, table)
            return TableRecord(table, chat or "", _joined(*parts), wake_at, logs, members)

    async def put_table(self, record: TableRecord, *, overwrite: bool) -> bool:
        db = self._db
        with db.writing:
            version = tables.version(db, record.id)
            seated = tables.id_at(db, db.current_chat(record.chat))
            if (version or seated) and not overwrite:
                return False
            tables.set_aside(db, seated)
            tables.erase(db, record.id)
            change = record.as_change()
            change.version = version
            tables.write(db, change)
            self.announcements.anything_may_have_changed()
            return True

    async def dump_signposts(self) -> Signposts:
        db = self._db
        with db.reading:
            moved = dict(db.run("SELECT old, new FROM moved"))
            return Signposts(moved, dict(db.run("SELECT user, table_id FROM choices")))

    async def put_signposts(self, signposts: Signposts) -> None:
        db = self._db
        with db.writing:
            db.run_many("INSERT OR IGNORE INTO moved VALUES (?, ?)", signposts.moved.items())
            db.run_many("INSERT OR IGNORE INTO choices VALUES (?, ?)", signposts.choices.items())

    async def check_writable(self) -> None:
        await self.hold("health", "", 0)

    async def warnings(self) -> list[str]:
        return []

    async def close(self) -> None:
        self._db.close()

    def _seen(self, event: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM events WHERE id = ?", event))


def _joined(state: bytes, tail: bytes | None) -> bytes:
    return state + (tail or b"")
