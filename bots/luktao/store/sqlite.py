"""The embedded store, for a host with one machine and for the terminal."""

import math
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from luktao.store import sqlite_links as links
from luktao.store import sqlite_outbox as outbox
from luktao.store.announcements import Announcements
from luktao.store.protocol import (
    EVENT_SECONDS,
    MOST_LINKS,
    PARKED_SECONDS,
    AlreadyCommitted,
    Change,
    Commit,
    Conflict,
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
from luktao.table.logs import LogEdit

TIDY_SECONDS = 600

_IN_LOG = "FROM logs WHERE table_id = ? AND log = ?"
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
            visited = self._visited_by(route.user) if route.user else None
            table = route.table or visited or self._table_at(chat)
            query = f"SELECT id, version, wake_at, state, tail FROM {_WHOLE} WHERE id = ?"
            table, version, wake_at, *parts = db.run(query, (table,)).fetchone() or _NO_TABLE
            state = _joined(*parts) if table else None
            tail = self._tail(table, log, last) if log else []
            waiting = outbox.count(db, chat) > 0
            seen = self._seen(event)
            return Snapshot(table, version, state, wake_at, bool(visited), seen, waiting, tail)

    def recall(self, chat: str) -> Snapshot | None:
        return None  # SQLite's own cache does as well.

    async def log_tail(self, table: str, log: str, last: int) -> list[bytes]:
        with self._db.reading:
            return self._tail(table, log, last)

    async def log_slice(self, table: str, log: str, start: int, count: int) -> list[bytes]:
        query = f"SELECT entry {_IN_LOG} ORDER BY position LIMIT ? OFFSET ?"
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
                self._check_unchanged(change)
                leavers = self._members(change.table) if change.state is None else change.left
                self._write(change)
                self._forget_choices(leavers)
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
            kept, aside = self._table_at(old), self._table_at(new)
            if not kept or (aside and prefer_new):
                kept, aside = aside, kept
            self._set_aside(aside)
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
            logs = {name: self._tail(table, name, 0) for name in names}
            members = self._members(table)
            return TableRecord(table, chat or "", _joined(*parts), wake_at, logs, members)

    async def put_table(self, record: TableRecord, *, overwrite: bool) -> bool:
        with self._db.writing:
            version = self._version(record.id)
            seated = self._table_at(self._db.current_chat(record.chat))
            if (version or seated) and not overwrite:
                return False
            self._set_aside(seated)
            self._erase(record.id)
            change = record.as_change()
            change.version = version
            self._write(change)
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

    def _table_at(self, chat: str) -> str:
        return self._db.value("SELECT id FROM tables WHERE chat = ?", chat) or ""

    def _visited_by(self, user: str) -> str | None:
        tables: list[str] = self._db.column("SELECT table_id FROM members WHERE user = ?", user)
        chosen: str | None = self._db.value("SELECT table_id FROM choices WHERE user = ?", user)
        if chosen is None:
            return tables[0] if len(tables) == 1 else None
        return chosen if chosen in tables else None

    def _members(self, table: str) -> list[str]:
        return self._db.column("SELECT user FROM members WHERE table_id = ? ORDER BY 1", table)

    def _forget_choices(self, leavers: list[str]) -> None:
        """Nothing is kept of someone who no longer belongs to any table."""
        for user in leavers:
            if not self._db.value("SELECT 1 FROM members WHERE user = ?", user):
                self._db.run("DELETE FROM choices WHERE user = ?", (user,))

    def _seen(self, event: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM events WHERE id = ?", event))

    def _version(self, table: str) -> int:
        return self._db.value("SELECT version FROM tables WHERE id = ?", table) or 0

    def _tail(self, table: str, log: str, last: int) -> list[bytes]:
        query = f"SELECT entry {_IN_LOG} ORDER BY position DESC LIMIT ?"
        return self._db.column(query, table, log, last or -1)[::-1]

    def _check_unchanged(self, change: Change) -> None:
        if self._version(change.table) != change.version:
            raise Conflict
        if change.version == 0 and self._table_at(self._db.current_chat(change.chat)):
            raise Conflict

    def _write(self, change: Change) -> None:
        db, table = self._db, change.table
        if change.state is None:
            self._erase(table)
            return
        split = len(change.state) - change.same_tail
        if not change.same_tail:
            db.run("DELETE FROM tails WHERE id = ?", (table,))
        elif db.value("SELECT length(tail) FROM tails WHERE id = ?", table) != change.same_tail:
            db.run("REPLACE INTO tails VALUES (?, ?)", (table, change.state[split:]))
        values = (change.version + 1, change.wake_at, change.state[:split], table)
        update = "UPDATE tables SET version = ?, wake_at = ?, state = ? WHERE id = ?"
        if not db.run(update, values).rowcount:
            db.run(
                "INSERT INTO tables (version, wake_at, state, id, chat) VALUES (?, ?, ?, ?, ?)",
                (*values, db.current_chat(change.chat) or None),
            )
        for log, edit in change.logs.items():
            self._edit_log(table, log, edit)
        for user in change.joined:
            db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", (user, table))
        for user in change.left:
            db.run("DELETE FROM members WHERE user = ? AND table_id = ?", (user, table))
        if change.revoke_links:
            links.revoke(db, table)

    def _edit_log(self, table: str, log: str, edit: LogEdit) -> None:
        db = self._db
        newest = db.value(f"SELECT max(position) {_IN_LOG}", table, log) or 0
        if edit.clear or edit.drop_newest:
            newest = 0 if edit.clear else max(0, newest - edit.drop_newest)
            db.run(f"DELETE {_IN_LOG} AND position > ?", (table, log, newest))
        rows = [(table, log, *numbered) for numbered in enumerate(edit.append, newest + 1)]
        db.run_many("INSERT INTO logs VALUES (?, ?, ?, ?)", rows)
        if edit.keep_newest:
            too_old = newest + len(rows) - edit.keep_newest
            db.run(f"DELETE {_IN_LOG} AND position <= ?", (table, log, too_old))

    def _set_aside(self, table: str) -> None:
        query = "UPDATE tables SET chat = NULL, wake_at = NULL, version = version + 1 WHERE id = ?"
        self._db.run(query, (table,))

    def _erase(self, table: str) -> None:
        self._db.run("DELETE FROM tables WHERE id = ?", (table,))
        links.revoke(self._db, table)


def _joined(state: bytes, tail: bytes | None) -> bytes:
    return state + (tail or b"")
