"""Wires the store, the service and the configured platforms into one server.

Each SDK is imported only if its platform is set up: LINE's alone takes most of the start.
"""

import asyncio
import gc
import logging
import socket
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack

from luktao.chat.platform import Platform, Rejected, SendFailed
from luktao.chat.transport import TokenRefused
from luktao.rulebook import ENGINE, menu
from luktao.service.service import Service
from luktao.settings import LINE_TOKEN_REFUSED, TELEGRAM_TOKEN_REFUSED, Settings, SetupError
from luktao.store import open_store
from luktao.web.app import build_app
from luktao.web.server import listen, serve_until_signalled
from luktao.web.webhooks import Webhook

log = logging.getLogger(__name__)

Chore = Callable[[], Coroutine[None, None, None]]
Connect = Callable[[Service, list[Webhook], list[Chore]], None]
"""Adds the ways in which a platform's events reach the service."""


async def serve(settings: Settings) -> None:
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        store = await open_store(settings.redis_url, settings.data_dir)
        stack.push_async_callback(store.close)
        edges = []
        if settings.line_channel_secret:
            edges.append(await _open_line(settings, stack))
        if settings.telegram_bot_token:
            edges.append(await _open_telegram(settings, stack))

        service = Service(store, [platform for platform, _ in edges], ENGINE, settings.public_url)
        webhooks: list[Webhook] = []
        chores: list[Chore] = []
        for _, connect in edges:
            connect(service, webhooks, chores)
        await service.start()
        stack.push_async_callback(service.stop)
        for chore in chores:
            stack.push_async_callback(_cancel, asyncio.create_task(chore()))

        for warning in await store.warnings():
            log.warning(warning)
        names = " and ".join(platform.name for platform, _ in edges)
        log.info("Serving %s on port %d, with %s", names, settings.port, store.description)
        # What is loaded by now stays for good, so the collector need never look at it again.
        gc.freeze()
        gc.set_threshold(5_000)
        gc.enable()
        await serve_until_signalled(build_app(service, webhooks), listener)
    log.info("Stopped")


def _listen(settings: Settings) -> socket.socket:
    try:
        return listen(settings.luktao_host, settings.port)
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise SetupError(
            f"Cannot listen on port {settings.port} ({reason}). Check PORT and LUKTAO_HOST."
        ) from None


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


async def _open_line(settings: Settings, stack: AsyncExitStack) -> tuple[Platform, Connect]:
    from luktao.line.api import LineApi
    from luktao.line.platform import Line
    from luktao.line.webhook import LineWebhook

    api = LineApi(settings.line_channel_access_token, settings.line_api_url)
    stack.push_async_callback(api.close)
    try:
        await api.get("/info")
    except TokenRefused:
        raise SetupError(LINE_TOKEN_REFUSED) from None
    except SendFailed as failure:
        log.warning("LINE did not answer, so its token is unchecked: %s", failure)

    def connect(service: Service, webhooks: list[Webhook], _: list[Chore]) -> None:
        webhooks.append(LineWebhook(settings.line_channel_secret, service.handle))

    return Line(api), connect


async def _open_telegram(settings: Settings, stack: AsyncExitStack) -> tuple[Platform, Connect]:
    from luktao.telegram import setup
    from luktao.telegram.api import TelegramApi
    from luktao.telegram.inbox import Inbox, TelegramWebhook, webhook_secret
    from luktao.telegram.platform import Telegram
    from luktao.telegram.polling import Poller

    token = settings.telegram_bot_token
    api = TelegramApi(token, settings.telegram_api_url)
    stack.push_async_callback(api.close)
    try:
        me = await setup.identify(api)
        if settings.public_url:
            await setup.set_webhook(api, f"{settings.public_url}/telegram", webhook_secret(token))
        else:
            await setup.delete_webhook(api)
    except TokenRefused:
        raise SetupError(TELEGRAM_TOKEN_REFUSED) from None
    except Rejected as refusal:
        raise SetupError(f"Telegram will not use PUBLIC_URL for its webhook: {refusal}.") from None
    except SendFailed as failure:
        raise SetupError(f"Cannot reach Telegram ({failure}). Check the network.") from None
    telegram = Telegram(api)

    def connect(service: Service, webhooks: list[Webhook], chores: list[Chore]) -> None:
        inbox = Inbox(telegram, me, service.handle)
        chores.append(lambda: setup.set_menus(api, menu()))
        if settings.public_url:
            webhooks.append(TelegramWebhook(token, inbox))
        else:
            chores.append(Poller(api, inbox, service).run)

    return telegram, connect
