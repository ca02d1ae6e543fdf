"""The outboxes of the SQLite store. Each function runs inside its caller's transaction."""

from luktao.store import sqlite_links as links
from luktao.store.protocol import (
    FURTHEST_DUE_SECONDS,
    LEASE_SECONDS,
    MEMO_SECONDS,
    MOST_WAITING,
    MOST_WAITING_FILES,
    OVERFLOW,
    Mail,
    NewMail,
    Receipt,
)
from luktao.store.sqlite_database import Database

_ADD = "INSERT INTO mail (chat, is_token, content) VALUES (?, ?, ?)"
_OLDEST_FIRST = "FROM mail WHERE chat = ? AND is_token = ? ORDER BY id"


def count(db: Database, chat: str, *, tokens: bool = False) -> int:
    return int(db.value("SELECT count(*) FROM mail WHERE chat = ? AND is_token = ?", chat, tokens))


def post(db: Database, post: NewMail, lease: str, now: float) -> Mail | None:
    chat = db.current_chat(post.chat)
    for key, content in post.files.items():
        links.add(db, chat, key, content, MOST_WAITING_FILES, now)
    waiting = count(db, chat)
    for entry in post.entries:
        if waiting <= MOST_WAITING:
            db.run(_ADD, (chat, False, OVERFLOW + entry if waiting == MOST_WAITING else entry))
            waiting += 1
    if not waiting:
        return None
    if post.token:
        db.run(_ADD, (chat, True, post.token))
    busy = db.value("SELECT due > ? FROM outboxes WHERE chat = ?", now, chat)
    return None if busy else _lease(db, chat, lease, now)


def claim(db: Database, platform: str, lease: str, now: float, most: int) -> list[Mail]:
    furthest = now + FURTHEST_DUE_SECONDS
    db.run("UPDATE outboxes SET due = ? WHERE due >= ?", (now + LEASE_SECONDS, furthest))
    query = "SELECT chat FROM outboxes WHERE due <= ? AND chat LIKE ? ORDER BY due LIMIT ?"
    return [_lease(db, chat, lease, now) for chat in db.column(query, now, f"{platform}:%", most)]


def renew(db: Database, mail: Mail, now: float) -> None:
    query = "UPDATE outboxes SET due = ? WHERE chat = ? AND lease = ?"
    db.run(query, (now + LEASE_SECONDS, mail.chat, mail.lease))


def settle(db: Database, mail: Mail, receipt: Receipt, next_lease: str, now: float) -> Mail | None:
    chat = mail.chat
    if db.value("SELECT lease FROM outboxes WHERE chat = ?", chat) != mail.lease:
        return None
    db.run_many(
        f"DELETE FROM mail WHERE id IN (SELECT id {_OLDEST_FIRST} LIMIT ?)",
        [(chat, False, receipt.entries_done), (chat, True, receipt.tokens_done)],
    )
    if receipt.file_done:
        links.remove(db, receipt.file_done)
    release = "UPDATE outboxes SET lease = NULL, due = ?, memo = ?, expires_at = ? WHERE chat = ?"
    if not count(db, chat):
        db.run("DELETE FROM mail WHERE chat = ?", (chat,))
        db.run(release, (None, receipt.memo, now + MEMO_SECONDS, chat))
        return None
    db.run(release, (receipt.resume_at or None, receipt.memo, None, chat))
    if receipt.resume_at or (receipt.needs_token and not count(db, chat, tokens=True)):
        return None
    return _lease(db, chat, next_lease, now)


def move(db: Database, old: str, new: str, now: float) -> None:
    # Copied, not renamed: they must queue behind whatever is being sent to the new chat.
    for entry in db.column(f"SELECT content {_OLDEST_FIRST}", old, False):
        db.run(_ADD, (new, False, entry))
        db.run(
            "INSERT INTO outboxes (chat, due) VALUES (?, ?) ON CONFLICT (chat) "
            "DO UPDATE SET due = coalesce(due, excluded.due), expires_at = NULL",
            (new, now),
        )
    drop(db, old)


def drop(db: Database, chat: str) -> None:
    db.run("DELETE FROM mail WHERE chat = ?", (chat,))
    db.run("DELETE FROM outboxes WHERE chat = ?", (chat,))


def _lease(db: Database, chat: str, lease: str, now: float) -> Mail:
    db.run(
        "INSERT INTO outboxes (chat, lease, due) VALUES (?, ?, ?) ON CONFLICT (chat) "
        "DO UPDATE SET lease = excluded.lease, due = excluded.due, expires_at = NULL",
        (chat, lease, now + LEASE_SECONDS),
    )
    return Mail(
        chat,
        lease,
        db.column(f"SELECT content {_OLDEST_FIRST}", chat, False),
        db.column(f"SELECT content {_OLDEST_FIRST}", chat, True),
        db.value("SELECT memo FROM outboxes WHERE chat = ?", chat),
    )
