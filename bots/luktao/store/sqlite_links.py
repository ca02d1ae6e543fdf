"""The SQLite store's files, each a table's or a chat's. Used inside the caller's transaction."""

from luktao.store.protocol import LINK_SECONDS, MOST_FILE_BYTES
from luktao.store.sqlite_database import Database


def add(db: Database, owner: str, key: str, content: bytes, most: int, now: float) -> None:
    query = "SELECT key, length(content) FROM links WHERE table_id = ? ORDER BY rowid DESC"
    total = len(content)
    for rank, (older, size) in enumerate(db.run(query, (owner,)).fetchall(), 2):
        total += size
        if rank > most or total > MOST_FILE_BYTES:
            remove(db, older)
    db.run("INSERT INTO links VALUES (?, ?, ?, ?)", (key, owner, now + LINK_SECONDS, content))


def remove(db: Database, key: str) -> None:
    db.run("DELETE FROM links WHERE key = ?", (key,))


def revoke(db: Database, owner: str) -> None:
    db.run("DELETE FROM links WHERE table_id = ?", (owner,))
