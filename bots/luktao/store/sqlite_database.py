"""A connection to SQLite whose transactions fail the way the service expects."""

import sqlite3
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import Any

from luktao.chat.platform import StoreDown
from luktao.store.protocol import StoreUnusable

BUSY_SECONDS = 2


class Transaction:
    def __init__(self, connection: sqlite3.Connection, begin: str) -> None:
        self._connection, self._begin = connection, begin

    def __enter__(self) -> None:
        try:
            self._connection.execute(self._begin)
        except sqlite3.Error as error:
            raise StoreDown(str(error)) from error

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        try:
            with self._connection:  # Commits, or rolls back on an error.
                if error:
                    raise error
        except sqlite3.Error as failure:
            raise StoreDown(str(failure)) from failure


class Database:
    """Used from the event loop itself: a transaction takes less time than a hop to a thread."""

    def __init__(self, path: Path | None) -> None:
        try:
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            # The terminal lends its event loop to another thread while it waits for a line.
            connection = sqlite3.connect(
                path or ":memory:",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            connection.executescript((files(__package__) / "schema.sql").read_text("utf-8"))
        except (OSError, sqlite3.Error) as error:
            raise StoreUnusable(f"Cannot open {path} ({error}). Check LUKTAO_DATA_DIR.") from None
        self.run, self.run_many = connection.execute, connection.executemany
        self.close = connection.close
        self.reading = Transaction(connection, "BEGIN")
        self.writing = Transaction(connection, "BEGIN IMMEDIATE")

    def value(self, query: str, *parameters: object) -> Any:
        row = self.run(query, parameters).fetchone()
        return row[0] if row else None

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self.run(query, parameters)]

    def current_chat(self, chat: str) -> str:
        return self.value("SELECT new FROM moved WHERE old = ?", chat) or chat
