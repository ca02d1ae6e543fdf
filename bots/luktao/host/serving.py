"""Wires the store, the service and the configured platforms into one server.

Each SDK is imported only if its platform is set up: LINE's alone takes most of the start.
"""

import asyncio
import gc
import logging
import socket
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from typing import Protocol

from luktao.chat.platform import Platform
from luktao.host.config import Config
from luktao.host.errors import SetupError
from luktao.host.storage import opened_store
from luktao.host.warming import warm_up
from luktao.reading import reader
from luktao.rulebook import ENGINE, RULEBOOK
from luktao.service.service import Service
from luktao.store import Store
from luktao.web.app import build_app
from luktao.web.board.route import Boards
from luktao.web.server import Server, listen, serve_until_signalled
from luktao.web.webhooks import Webhook

log = logging.getLogger(__name__)


class Connector(Protocol):
    """The server's side of one platform."""

    @property
    def platform(self) -> Platform: ...

    async def open(self, service: Service) -> Sequence[Webhook]:
        """Raises `SetupError` for a refused token, and for nothing that may pass by itself."""

    async def run(self, service: Service) -> None:
        """Until it is cancelled."""

    async def close(self) -> None: ...


async def serve(config: Config) -> None:
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(config))
        store = await stack.enter_async_context(opened_store(config, to_keep_games=True))
        connectors = list(_connectors(config, store))
        for each in connectors:
            stack.push_async_callback(each.close)

        platforms = [each.platform for each in connectors]
        service = Service(store, platforms, ENGINE, config.public_url, only_chats=config.chats)
        webhooks = [webhook for each in connectors for webhook in await each.open(service)]
        reader.load_ahead()
        await service.start()
        stack.push_async_callback(service.stop)
        for each in connectors:
            stack.push_async_callback(_cancel, asyncio.create_task(each.run(service)))
        stack.push_async_callback(_cancel, asyncio.create_task(asyncio.to_thread(warm_up)))

        for warning in await store.warnings():
            log.warning(warning)
        names = " and ".join(platform.name for platform in platforms)
        log.info("Serving %s on port %d, with %s", names, config.port, store.description)
        # What is loaded by now stays for good, so the collector need never look at it again.
        gc.freeze()
        gc.set_threshold(5_000)
        gc.enable()
        boards = Boards(store, RULEBOOK)
        server = Server(build_app(service, webhooks, boards.route), boards.close)
        await serve_until_signalled(server, listener)
    log.info("Stopped")


def _listen(config: Config) -> socket.socket:
    try:
        return listen(config.luktao_host, config.port)
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise SetupError(
            f"Cannot listen on port {config.port} ({reason}). Check PORT and LUKTAO_HOST."
        ) from None


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


def _connectors(config: Config, store: Store) -> Iterator[Connector]:
    if config.line_channel_secret:
        from luktao.host.line_connector import LineConnector

        yield LineConnector(config)
    if config.telegram_bot_token:
        from luktao.host.telegram_connector import TelegramConnector

        yield TelegramConnector(config, store)
