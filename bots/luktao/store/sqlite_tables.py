"""The tables of the SQLite store. Each function runs inside its caller's transaction."""

from luktao.store import sqlite_links as links
from luktao.store.protocol import Change, Conflict
from luktao.store.sqlite_database import Database
from luktao.table.logs import LogEdit

IN_LOG = "FROM logs WHERE table_id = ? AND log = ?"


def id_at(db: Database, chat: str) -> str:
    return db.value("SELECT id FROM tables WHERE chat = ?", chat) or ""


def visited_by(db: Database, user: str) -> str | None:
    """The group's table that the user's private chat leads to, if any."""
    tables: list[str] = db.column("SELECT table_id FROM members WHERE user = ?", user)
    chosen: str | None = db.value("SELECT table_id FROM choices WHERE user = ?", user)
    if chosen is None:
        return tables[0] if len(tables) == 1 else None
    return chosen if chosen in tables else None


def members(db: Database, table: str) -> list[str]:
    return db.column("SELECT user FROM members WHERE table_id = ? ORDER BY 1", table)


def version(db: Database, table: str) -> int:
    return db.value("SELECT version FROM tables WHERE id = ?", table) or 0


def log_tail(db: Database, table: str, log: str, last: int) -> list[bytes]:
    query = f"SELECT entry {IN_LOG} ORDER BY position DESC LIMIT ?"
    return db.column(query, table, log, last or -1)[::-1]


def apply(db: Database, change: Change) -> None:
    """Raises `Conflict` if the table is no longer as it was loaded."""
    if version(db, change.table) != change.version:
        raise Conflict
    if change.version == 0 and id_at(db, db.current_chat(change.chat)):
        raise Conflict
    leavers = members(db, change.table) if change.state is None else change.left
    write(db, change)
    # Nothing is kept of someone who no longer belongs to any table.
    for user in leavers:
        if not db.value("SELECT 1 FROM members WHERE user = ?", user):
            db.run("DELETE FROM choices WHERE user = ?", (user,))


def write(db: Database, change: Change) -> None:
    table = change.table
    if change.state is None:
        erase(db, table)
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
        _edit_log(db, table, log, edit)
    for user in change.joined:
        db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", (user, table))
    for user in change.left:
        db.run("DELETE FROM members WHERE user = ? AND table_id = ?", (user, table))
    if change.revoke_links:
        links.revoke(db, table)


def _edit_log(db: Database, table: str, log: str, edit: LogEdit) -> None:
    newest = db.value(f"SELECT max(position) {IN_LOG}", table, log) or 0
    if edit.clear or edit.drop_newest:
        newest = 0 if edit.clear else max(0, newest - edit.drop_newest)
        db.run(f"DELETE {IN_LOG} AND position > ?", (table, log, newest))
    rows = [(table, log, *numbered) for numbered in enumerate(edit.append, newest + 1)]
    db.run_many("INSERT INTO logs VALUES (?, ?, ?, ?)", rows)
    if edit.keep_newest:
        too_old = newest + len(rows) - edit.keep_newest
        db.run(f"DELETE {IN_LOG} AND position <= ?", (table, log, too_old))


def set_aside(db: Database, table: str) -> None:
    query = "UPDATE tables SET chat = NULL, wake_at = NULL, version = version + 1 WHERE id = ?"
    db.run(query, (table,))


def erase(db: Database, table: str) -> None:
    db.run("DELETE FROM tables WHERE id = ?", (table,))
    links.revoke(db, table)
