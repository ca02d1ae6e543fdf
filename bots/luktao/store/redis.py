"""The store that any number of processes share. Each step that must be atomic is a Lua script."""

import asyncio
from collections.abc import Sequence
from typing import Any, Self

from luktao.chat.platform import StoreDown
from luktao.store import redis_scripts as scripts
from luktao.store import redis_settings
from luktao.store.announcements import Announcements
from luktao.store.protocol import (
    LEASE_SECONDS,
    AlreadyCommitted,
    Commit,
    Conflict,
    Mail,
    Measure,
    Receipt,
    Route,
    Signposts,
    Snapshot,
    StoreUnusable,
    TableRecord,
    TooLarge,
)
from luktao.store.redis_client import RedisClient
from luktao.store.redis_listener import Listener
from luktao.store.redis_memory import Memory, Remembered

ENTRIES_A_PAGE = 200
LARGE_COMMIT_BYTES = 100_000
BUFFER_SECONDS = 0.5
"""Redis stays full for a moment after refusing a large command, until it frees its buffer."""


class RedisStore:
    def __init__(self, url: str) -> None:
        self._client = RedisClient(url)
        self._call = self._client.call
        runner = scripts.ScriptRunner(self._client)
        self._run = runner.run
        self.announcements, self._memory = Announcements(), Memory()
        self._listener = Listener(self._client, runner, self.announcements, self._memory)
        self.description = f"Redis at {self._client.address}"

    @classmethod
    async def connect(cls, url: str, *, durable: bool = False) -> Self:
        try:
            store = cls(url)
        except ValueError:
            raise StoreUnusable("REDIS_URL must look like redis://host:6379/0") from None
        try:
            await redis_settings.check(store._client, store.description, durable=durable)
            await store._check_scripts()
        except StoreUnusable:
            await store.close()
            raise
        return store

    async def _check_scripts(self) -> None:
        try:
            await self.load(Route())
        except StoreDown as error:
            raise StoreUnusable(
                f"{self.description} did not run a script ({error}). Luktao needs Redis or Valkey "
                "on one node, not a cluster, with scripts allowed on the keys luktao:*."
            ) from None

    async def listen(self, platforms: Sequence[str]) -> None:
        await self._listener.listen(platforms)

    async def look(self) -> None:
        await self._listener.look()

    async def load(self, route: Route, event: str = "", log: str = "", last: int = 0) -> Snapshot:
        table, version, state, wake_at, visiting, seen, waiting, tail = await self._run(
            scripts.LOAD, (route.chat, route.user, route.table, event, log, last)
        )
        if self._listener.is_subscribed and not (route.user or route.table):
            self._memory.keep(route.chat, Remembered(table.decode(), version, state, waiting > 0))
        return Snapshot(
            table.decode(),
            version,
            state,
            _time(wake_at),
            visiting > 0,
            seen > 0,
            waiting > 0,
            tail,
        )

    def recall(self, chat: str) -> Snapshot | None:
        if not (known := self._memory.recall(chat)):
            return None
        waiting = known.mail_waiting
        unsure = waiting or not self._listener.is_alone
        return Snapshot(
            known.table, known.version, known.state, None, False, False, waiting, [], unsure
        )

    async def log_tail(self, table: str, log: str, last: int) -> list[bytes]:
        return list(await self._call("LRANGE", f"luktao:table:{table}:log:{log}", -last, -1))

    async def log_slice(self, table: str, log: str, start: int, count: int) -> list[bytes]:
        key = f"luktao:table:{table}:log:{log}"
        return list(await self._call("LRANGE", key, start, start + count - 1))

    async def states_of(self, user: str) -> list[bytes]:
        return list(await self._run(scripts.TABLES_OF, (user, "state")))

    async def chats_of(self, user: str) -> list[str]:
        return [
            chat.decode() for chat in await self._run(scripts.TABLES_OF, (user, "chat")) if chat
        ]

    async def current_chats(self, chats: list[str]) -> list[str]:
        moved = await self._call("HMGET", "luktao:moved", *chats)
        return [new.decode() if new else chat for chat, new in zip(chats, moved, strict=True)]

    async def commit(self, commit: Commit) -> list[Mail]:
        change = commit.change
        try:
            leased = await self._commit(commit)
        except BaseException:
            if change:
                self._memory.forget_changed(change)
            raise
        finally:
            for post in commit.posts:
                if post.entries:
                    self._memory.note_mail(post.chat, waiting=True)
        if change:
            self._memory.apply(change)
            change.announce(self.announcements)
        return leased

    async def _commit(self, commit: Commit) -> list[Mail]:
        blobs: list[bytes] = []
        change = scripts.flatten(commit.change, blobs) if commit.change else False
        blobs += commit.links.values()
        posts = []
        for post in commit.posts:
            posts.append((post.chat, len(post.entries), bool(post.token), list(post.files)))
            blobs += post.files.values()
            blobs += post.entries
            if post.token:
                blobs.append(post.token)
        links, lease = list(commit.links), commit.lease
        try:
            answer = await self._run(
                scripts.COMMIT,
                (commit.now, commit.event, change, links, commit.choices, posts, lease),
                *blobs,
            )
        except StoreDown as error:
            # It may have been written all the same.
            self.announcements.mail.set(commit.now + LEASE_SECONDS)
            if str(error).startswith("OOM") and sum(map(len, blobs)) > LARGE_COMMIT_BYTES:
                await asyncio.sleep(BUFFER_SECONDS)
                raise TooLarge(str(error)) from error
            raise
        if answer == b"seen":
            raise AlreadyCommitted
        if answer == b"conflict":
            raise Conflict
        return [scripts.mail_from(row, lease) for row in answer]

    async def move_chat(self, old: str, new: str, *, prefer_new: bool, now: float) -> str:
        aside: bytes = await self._rearrange(scripts.MOVE_CHAT, (old, new, prefer_new, now))
        return aside.decode()

    async def timers(self, until: float, most: int) -> list[tuple[str, float]]:
        due = await self._call(
            "ZRANGEBYSCORE", "luktao:timers", "-inf", until, "WITHSCORES", "LIMIT", 0, most
        )
        return [(table.decode(), float(at)) for table, at in _pairs(due)]

    async def link(self, key: str) -> bytes | None:
        content: bytes | None = await self._call("GET", f"luktao:link:{key}")
        return content

    async def has_link(self, key: str) -> bool:
        return bool(await self._call("EXISTS", f"luktao:link:{key}"))

    async def claim_mail(self, platform: str, lease: str, now: float, most: int) -> list[Mail]:
        rows = await self._run(scripts.CLAIM_MAIL, (platform, lease, now, most))
        return [scripts.mail_from(row, lease) for row in rows]

    async def renew_mail(self, mail: Mail, now: float) -> None:
        await self._run(scripts.RENEW_MAIL, (mail.chat, mail.lease, now))

    async def settle_mail(
        self, mail: Mail, receipt: Receipt, next_lease: str, now: float
    ) -> Mail | None:
        done = (receipt.entries_done, receipt.tokens_done, receipt.file_done)
        then = (receipt.resume_at, receipt.needs_token, next_lease)
        row = await self._run(
            scripts.SETTLE_MAIL, (mail.chat, mail.lease, *done, *then, now), receipt.memo
        )
        if row == b"emptied":
            self._memory.note_mail(mail.chat, waiting=False)
            return None
        return scripts.mail_from(row, next_lease) if row else None

    async def drop_mail(self, chat: str) -> None:
        await self._run(scripts.DROP_MAIL, (chat,))

    async def hold(self, name: str, holder: str, seconds: float) -> bool:
        listener, lease = self._listener, (holder, round(seconds * 1000))
        if listener.is_alone and listener.leases.get(name) == lease:
            return True
        listener.leases.pop(name, None)
        is_held = bool(await self._run(scripts.HOLD, (name, *lease)))
        if is_held and seconds and listener.is_alone:
            listener.leases[name] = lease
        return is_held

    async def park(self, queue: str, updates: dict[int, bytes]) -> None:
        await self._run(scripts.PARK, (queue, list(map(str, updates))), *updates.values())

    async def parked(self, queue: str) -> list[bytes]:
        updates = dict(_pairs(await self._call("HGETALL", f"luktao:parked:{queue}")))
        return [updates[number] for number in sorted(updates, key=int)]

    async def unpark(self, queue: str, number: int) -> None:
        await self._call("HDEL", f"luktao:parked:{queue}", number)

    async def table_ids(self) -> list[str]:
        return sorted(table.decode() for table in await self._call("SMEMBERS", "luktao:tables"))

    async def measure_table(self, table: str) -> Measure | None:
        key, size = f"luktao:table:{table}", 0
        chat, state, tail = await self._call("HMGET", key, "chat", "state", "tail")
        if state is None:
            return None
        for name in await self._call("SMEMBERS", f"{key}:logs"):
            log, start = f"{key}:log:{name.decode()}", 0
            while page := await self._call("LRANGE", log, start, start + ENTRIES_A_PAGE - 1):
                size, start = size + sum(map(len, page)), start + len(page)
        return Measure((chat or b"").decode(), state + (tail or b""), size)

    async def dump_table(self, table: str) -> TableRecord | None:
        row = await self._run(scripts.DUMP_TABLE, (table,))
        if not row:
            return None
        chat, state, wake_at, logs, members = row
        return TableRecord(
            table,
            chat.decode(),
            state,
            _time(wake_at),
            {name.decode(): entries for name, entries in sorted(logs) if entries},
            sorted(member.decode() for member in members),
        )

    async def put_table(self, record: TableRecord, *, overwrite: bool) -> bool:
        blobs: list[bytes] = []
        change = scripts.flatten(record.as_change(), blobs)
        return bool(await self._rearrange(scripts.PUT_TABLE, (change, overwrite), *blobs))

    async def dump_signposts(self) -> Signposts:
        return Signposts(await self._hash("luktao:moved"), await self._hash("luktao:choices"))

    async def put_signposts(self, signposts: Signposts) -> None:
        for key, fields in ("luktao:moved", signposts.moved), ("luktao:choices", signposts.choices):
            for field, value in fields.items():
                await self._call("HSETNX", key, field, value)

    async def check_writable(self) -> None:
        # By a script, as every commit is: some services bar those and nothing else.
        await self._run(scripts.CHECK_WRITABLE, ())

    async def warnings(self) -> list[str]:
        return await redis_settings.warnings(self._client)

    async def close(self) -> None:
        await self._listener.leave()
        await self._client.close()

    async def _rearrange(
        self, script: scripts.Script, arguments: tuple[object, ...], *blobs: bytes
    ) -> Any:
        try:
            return await self._run(script, arguments, *blobs)
        finally:
            self._memory.clear()
            self.announcements.anything_may_have_changed()

    async def _hash(self, key: str) -> dict[str, str]:
        fields = _pairs(await self._call("HGETALL", key))
        return {field.decode(): value.decode() for field, value in fields}


def _time(score: bytes | None) -> float | None:
    return None if score is None else float(score)


def _pairs(flat: list[bytes]) -> "zip[tuple[bytes, bytes]]":
    return zip(flat[::2], flat[1::2], strict=True)
