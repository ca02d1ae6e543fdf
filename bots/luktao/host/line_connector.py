"""Connects the server to LINE."""

import logging

from luktao.chat.platform import SendFailed, TokenRefused
from luktao.host.config import Config
from luktao.host.errors import LINE_TOKEN_REFUSED, SetupError
from luktao.host.watching import watch
from luktao.platforms.line.api import LineApi
from luktao.platforms.line.platform import LinePlatform
from luktao.platforms.line.webhook import LineWebhook
from luktao.service.service import Service

log = logging.getLogger(__name__)


class LineConnector:
    def __init__(self, config: Config) -> None:
        self._secret = config.line_channel_secret
        self._api = LineApi(config.line_channel_access_token, config.line_api_url)
        self.platform = LinePlatform(self._api)

    async def open(self, service: Service) -> list[LineWebhook]:
        try:
            await self._api.get("/info")
        except TokenRefused:
            raise SetupError(LINE_TOKEN_REFUSED) from None
        except SendFailed as failure:
            log.warning("LINE did not answer, so its token is unchecked: %s", failure)
        return [LineWebhook(self._secret, service.handle)]

    async def run(self, service: Service) -> None:
        await watch("line's token", lambda: self._api.get("/info"), service.health)

    async def close(self) -> None:
        await self._api.close()
