"""One redis-py connection that all of a process's calls share, pipelined.

A pool's bookkeeping costs more CPU than the call itself, and Redis runs one command at a time
anyway. Nothing is retried here: a call that fails may or may not have run.
"""

import asyncio
from collections import deque
from typing import Any

from hiredis import pack_command
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, RedisError, ResponseError

from luktao.chat.platform import StoreDown

TIMEOUT_SECONDS = 5

Argument = bytes | str | float


class _Pipeline:
    """Lasts as long as its connection. Redis answers in the order in which it was asked."""

    def __init__(self, connection: AbstractConnection) -> None:
        self._connection = connection
        self._unanswered: deque[asyncio.Future[Any]] = deque()
        self._loop = asyncio.get_running_loop()
        self._open = True
        self.reader = asyncio.create_task(self._read_answers())

    @property
    def is_open(self) -> bool:
        return self._open and self._connection.is_connected

    async def call(self, command: tuple[Argument, ...]) -> Any:
        packed = pack_command(command)  # type: ignore[arg-type]
        answer = self._loop.create_future()
        self._unanswered.append(answer)
        watchdog = self._loop.call_later(TIMEOUT_SECONDS, self.reader.cancel)
        try:
            await self._connection.send_packed_command(packed, check_health=False)
            return await answer
        finally:
            watchdog.cancel()
            answer.cancel()

    async def _read_answers(self) -> None:
        failure: Exception = TimeoutError(f"no answer in {TIMEOUT_SECONDS} seconds")
        try:
            while True:
                try:
                    result = await self._connection.read_response(disconnect_on_error=False)
                except ResponseError as refusal:
                    result = refusal
                _settle(self._unanswered.popleft(), result)
        except (RedisError, OSError) as error:
            failure = error
        finally:
            self._open = False
            while self._unanswered:
                _settle(self._unanswered.popleft(), failure)
            await self._connection.disconnect(nowait=True)


def _settle(answer: asyncio.Future[Any], result: object) -> None:
    if answer.done():
        return
    if isinstance(result, Exception):
        answer.set_exception(result)
    else:
        answer.set_result(result)


class RedisClient:
    def __init__(self, url: str) -> None:
        self._connections = ConnectionPool.from_url(url)
        settings = self._connections.connection_kwargs
        settings |= {"protocol": 2, "socket_timeout": None}
        host_and_port = f"{settings.get('host', 'localhost')}:{settings.get('port', 6379)}"
        self.address: str = settings.get("path") or host_and_port
        self._pipeline: _Pipeline | None = None
        self._connecting = asyncio.Lock()

    async def call(self, *command: Argument) -> Any:
        """Raises `NoScriptError` or `StoreDown`."""
        try:
            pipeline = self._pipeline
            if not (pipeline and pipeline.is_open):
                pipeline = await self._connect()
            return await pipeline.call(command)
        except NoScriptError:
            raise
        except (RedisError, OSError) as error:
            raise StoreDown(str(error).rstrip(".") or "timed out") from error

    async def close(self) -> None:
        if self._pipeline:
            self._pipeline.reader.cancel()
            await asyncio.wait([self._pipeline.reader])

    async def _connect(self) -> _Pipeline:
        async with asyncio.timeout(TIMEOUT_SECONDS), self._connecting:
            if not (self._pipeline and self._pipeline.is_open):
                connection = self._connections.make_connection()  # type: ignore[no-untyped-call]
                await connection.connect()
                self._pipeline = _Pipeline(connection)
            return self._pipeline
