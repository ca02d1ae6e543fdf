"""One redis-py connection that all of a process's calls share, pipelined.

A pool's bookkeeping costs more CPU than the call itself, and Redis runs one command at a time
anyway. Nothing is retried here: a call that fails may or may not have run.
"""

import asyncio
from collections import deque
from typing import Any

from hiredis import ProtocolError, Reader, pack_command
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, ReadOnlyError, RedisError, ResponseError

from luktao.chat.platform import StoreDown

CONNECT_SECONDS = 6
SILENCE_SECONDS = 3
"""A silent Redis is given up on after this long, or at most twice it."""

Argument = bytes | str | float

_REFUSALS = {"NOSCRIPT": NoScriptError, "READONLY": ReadOnlyError}


class _Pipeline(asyncio.Protocol):
    """Takes over a connection that redis-py has opened. Redis answers in the order it was asked."""

    def __init__(self, connection: AbstractConnection) -> None:
        self.connection = connection
        self.is_open = True
        self._loop = asyncio.get_running_loop()
        self._reader = Reader(replyError=_refusal)
        self._unsent: list[bytes] = []
        self._unanswered: deque[asyncio.Future[Any]] = deque()
        self._transport: asyncio.Transport = connection._writer.transport  # type: ignore[union-attr,assignment]
        self._transport.set_protocol(self)
        self._watch(None)

    def call(self, command: tuple[Argument, ...]) -> asyncio.Future[Any]:
        # What is asked while Redis is busy with earlier calls waits, and goes out in one write.
        if not self._unanswered:
            self._loop.call_soon(self._flush)
        self._unsent.append(pack_command(command))  # type: ignore[arg-type]
        answer = self._loop.create_future()
        self._unanswered.append(answer)
        return answer

    def _flush(self) -> None:
        if self.is_open:
            self._transport.writelines(self._unsent)
        self._unsent = []

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (result := self._reader.gets()) is not False:
                _settle(self._unanswered.popleft(), result)
                if type(result) is ReadOnlyError:
                    # After a failover, only a new connection finds the new primary.
                    self.close(result)
                    return
        except (ProtocolError, IndexError):
            self.close(ConnectionError("an answer that fits no call"))
        if self._unsent and len(self._unsent) == len(self._unanswered):
            self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        self.close(ConnectionError(exc or "Connection closed by server"))

    def _watch(self, oldest_before: asyncio.Future[Any] | None) -> None:
        oldest = self._unanswered[0] if self._unanswered else None
        if oldest and oldest is oldest_before:
            self.close(TimeoutError(f"no answer in {SILENCE_SECONDS} seconds"))
        else:
            self._watchdog = self._loop.call_later(SILENCE_SECONDS, self._watch, oldest)

    def close(self, failure: Exception) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self._watchdog.cancel()
        self._transport.abort()
        while self._unanswered:
            _settle(self._unanswered.popleft(), failure)


def _refusal(message: str) -> Exception:
    return _REFUSALS.get(message.partition(" ")[0], ResponseError)(message)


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
            self._pipeline.close(ConnectionError("closed"))
            await self._pipeline.connection.disconnect(nowait=True)

    async def _connect(self) -> _Pipeline:
        async with asyncio.timeout(CONNECT_SECONDS), self._connecting:
            if not (self._pipeline and self._pipeline.is_open):
                await self.close()
                connection = self._connections.make_connection()  # type: ignore[no-untyped-call]
                await connection.connect()
                self._pipeline = _Pipeline(connection)
            return self._pipeline
