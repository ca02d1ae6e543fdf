"""Connects the server to Telegram, and keeps trying while the rest of the server runs."""

import asyncio
import logging
from functools import partial

from luktao.chat.platform import Rejected, SendFailed, TokenRefused, TryLater
from luktao.host.config import Config
from luktao.host.errors import TELEGRAM_TOKEN_REFUSED, SetupError
from luktao.host.watching import watch
from luktao.platforms.telegram import setup
from luktao.platforms.telegram.api import TelegramApi
from luktao.platforms.telegram.backlog import Backlog
from luktao.platforms.telegram.inbox import Inbox
from luktao.platforms.telegram.platform import TelegramPlatform
from luktao.platforms.telegram.polling import Poller
from luktao.platforms.telegram.webhook import TelegramWebhook, webhook_secret
from luktao.rulebook import menu
from luktao.service.service import Service
from luktao.store import Store

log = logging.getLogger(__name__)

FIRST_TRY_SECONDS = 5
"""The longest that a slow Telegram holds up the start."""
LONGEST_PAUSE_SECONDS = 30

_CONNECTING = "connecting to telegram"


class TelegramConnector:
    def __init__(self, config: Config, store: Store) -> None:
        self._token, self._store = config.telegram_bot_token, store
        self._url = config.public_url and config.public_url + TelegramWebhook.path
        self._api = TelegramApi(self._token, config.telegram_api_url)
        self._webhook = TelegramWebhook(self._token)
        self._backlog: Backlog | None = None
        self._is_connected = False
        self.platform = TelegramPlatform(self._api)

    async def open(self, service: Service) -> list[TelegramWebhook]:
        try:
            await asyncio.wait_for(self._connect(service), FIRST_TRY_SECONDS)
        except TokenRefused:
            raise SetupError(TELEGRAM_TOKEN_REFUSED) from None
        except (SendFailed, TimeoutError) as failure:
            _report_failure(failure, service)
        return [self._webhook] if self._url else []

    async def run(self, service: Service) -> None:
        await self._keep_trying(service)
        assert self._backlog
        if self._url:
            check = partial(setup.check_webhook, self._api, self._url)
            watching = watch("telegram's webhook", check, service.health)
            chores = [watching, self._backlog.finish_parked()]
        else:
            chores = [Poller(self._api, self._backlog, service, service.health).run()]
        # One that fails must not end the others.
        await asyncio.gather(self._set_menus(), *chores, return_exceptions=True)

    async def close(self) -> None:
        await self._api.close()

    async def _keep_trying(self, service: Service) -> None:
        pause = 0.5
        while not self._is_connected:
            await asyncio.sleep(pause := min(2 * pause, LONGEST_PAUSE_SECONDS))
            try:
                await self._connect(service)
                log.info("Connected to Telegram")
            except SendFailed as failure:
                _report_failure(failure, service)
                if isinstance(failure, TryLater) and failure.seconds:
                    await asyncio.sleep(failure.seconds)
        service.health.worked(_CONNECTING)

    async def _connect(self, service: Service) -> None:
        # The inbox comes first: an earlier deploy's webhook brings updates even if ours is refused.
        if not self._backlog:
            me = await setup.identify(self._api)
            self._webhook.inbox = inbox = Inbox(self.platform, me, service.handle)
            self._backlog = Backlog(self._api, inbox, self._store, me.id)
        if self._url:
            await setup.set_webhook(self._api, self._url, webhook_secret(self._token))
        else:
            await setup.delete_webhook(self._api)
        self._is_connected = True

    async def _set_menus(self) -> None:
        try:
            await setup.set_menus(self._api, menu())
        except SendFailed as failure:
            log.warning("The command menu was not set: %s", failure)


def _report_failure(failure: Exception, service: Service) -> None:
    what = "will not use PUBLIC_URL" if isinstance(failure, Rejected) else "is not connected"
    log.warning("Telegram %s, and will be tried again: %s", what, str(failure) or "no answer")
    service.health.failed(_CONNECTING, at_once=isinstance(failure, TokenRefused))
