"""Where tables and unsent replies are kept: one protocol over bytes, on Redis or on SQLite."""

from pathlib import Path

from luktao.store.protocol import Store, StoreUnusable

__all__ = ["Store", "StoreUnusable", "open_store"]


async def open_store(redis_url: str | None, data_dir: Path, *, durable: bool = False) -> Store:
    """Raises `StoreUnusable`. With `durable`, also for a store that says it would lose commits."""
    # Each is imported only when it is used: redis-py alone would double the terminal's start-up.
    if redis_url:
        from luktao.store.redis import RedisStore

        return await RedisStore.connect(redis_url, durable=durable)
    from luktao.store.sqlite import SqliteStore

    return SqliteStore(data_dir / "luktao.sqlite3")
