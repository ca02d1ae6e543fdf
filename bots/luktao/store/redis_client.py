"""One redis-py connection that all of a process's calls share.

A pool's bookkeeping costs more CPU than the call itself, and Redis runs one command at a time
anyway. Calls run, and return, in the order in which they were made. Nothing is retried here: a call
that fails may or may not have run.
"""

import asyncio
from collections import deque
from typing import Any

from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import ReadOnlyError, RedisError, ResponseError

from luktao.chat.platform import StoreDown

CONNECT_SECONDS = 6
SILENCE_SECONDS = 3
"""A silent Redis is given up on after this long, or at most twice it."""

Argument = bytes | str | float


class Refused(StoreDown):
    """Redis answered with an error, whose first word is its code."""

    def __init__(self, error: ResponseError) -> None:
        self.code = error.status_code or ""
        super().__init__(f"{self.code} {str(error).removeprefix(self.code).strip(' .')}".strip())


class RedisClient:
    def __init__(self, url: str) -> None:
        self._connections = ConnectionPool.from_url(url)
        settings = self._connections.connection_kwargs
        settings |= {"protocol": 2, "socket_timeout": None, "health_check_interval": 0}
        host_and_port = f"{settings.get('host', 'localhost')}:{settings.get('port', 6379)}"
        self.address: str = settings.get("path") or host_and_port
        self.database: int = settings.get("db", 0)
        self._unsent: list[tuple[Argument, ...]] = []
        self._unanswered: deque[asyncio.Future[Any]] = deque()
        self._asked = asyncio.Event()
        self._running: asyncio.Task[None] | None = None

    async def call(self, *command: Argument) -> Any:
        """Raises `StoreDown`."""
        loop = asyncio.get_running_loop()
        self._running = self._running or loop.create_task(self._run())
        self._unsent.append(command)
        self._unanswered.append(answer := loop.create_future())
        self._asked.set()
        return await answer

    async def connect(self) -> Connection:
        """A connection of the caller's own. Raises what redis-py does."""
        connection: Connection = self._connections.make_connection()  # type: ignore[no-untyped-call]
        async with asyncio.timeout(CONNECT_SECONDS):
            await connection.connect()  # type: ignore[no-untyped-call]
        return connection

    async def close(self) -> None:
        if talking := self._running:
            talking.cancel()
            await asyncio.wait([talking])
            self._fail(StoreDown("closed"))

    async def _run(self) -> None:
        """Ends at the first failure, with every call under way. The next call connects afresh."""
        try:
            connection = await self.connect()
            try:
                await self._serve_calls(connection)
            finally:
                await connection.disconnect(nowait=True)
        except ResponseError as error:
            self._fail(Refused(error))
        except (RedisError, OSError, TypeError) as error:
            silence = f"no answer in {SILENCE_SECONDS} seconds"
            self._fail(StoreDown(str(error).rstrip(".") or silence))

    async def _serve_calls(self, connection: Connection) -> None:
        async with asyncio.timeout(None) as deadline:
            watchdog = asyncio.create_task(self._expire_on_silence(deadline))
            try:
                while await self._asked.wait():
                    await self._exchange(connection)
            finally:
                watchdog.cancel()

    async def _expire_on_silence(self, deadline: asyncio.Timeout) -> None:
        """One timer for all calls, since one for each would cost as much as the call."""
        while True:
            oldest = self._unanswered[0] if self._unanswered else None
            await asyncio.sleep(SILENCE_SECONDS)
            if oldest in self._unanswered:
                return deadline.reschedule(0)

    async def _exchange(self, connection: Connection) -> None:
        """What was asked while Redis was busy with earlier calls goes out in one write."""
        if await _is_spoiled(connection):
            await connection.disconnect(nowait=True)
        commands, self._unsent = self._unsent, []
        self._asked.clear()
        await connection.send_packed_command(connection.pack_commands(commands), False)
        for _ in commands:
            try:
                result = await connection.read_response()
            except ReadOnlyError:
                raise  # After a failover, only a new connection finds the new primary.
            except ResponseError as error:
                result = Refused(error)
            _settle(self._unanswered.popleft(), result)

    def _fail(self, failure: StoreDown) -> None:
        self._running, self._unsent = None, []
        while self._unanswered:
            _settle(self._unanswered.popleft(), failure)


async def _is_spoiled(connection: Connection) -> bool:
    """Whether it was closed while idle, or holds an answer that fits no call."""
    try:
        return await connection.can_read()
    except RedisError:
        return True


def _settle(answer: asyncio.Future[Any], result: object) -> None:
    if answer.done():
        return
    if isinstance(result, Exception):
        answer.set_exception(result)
    else:
        answer.set_result(result)
