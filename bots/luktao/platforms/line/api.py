"""LINE's Messaging API through the SDK's client, with its errors in the service's terms."""

from typing import Any

import aiohttp
import msgspec
from linebot.v3.messaging import AsyncApiClient, Configuration
from linebot.v3.messaging.exceptions import ApiException

from luktao.chat.platform import (
    ChatClosed,
    Rejected,
    SendFailed,
    TokenRefused,
    TokenSpent,
    TryLater,
)
from luktao.chat.transport import DOWNLOAD_TIMEOUT, MOST_CONNECTIONS, proxy_for, read_file

API_HOST = "https://api.line.me"
DATA_HOST = "https://api-data.line.me"
REPLY_TIMEOUT = aiohttp.ClientTimeout(total=8)


class LineApi:
    def __init__(self, access_token: str, url: str = "") -> None:
        configuration = Configuration(access_token=access_token)
        configuration.connection_pool_maxsize = MOST_CONNECTIONS
        configuration.proxy = proxy_for(url or API_HOST)
        self._client = AsyncApiClient(configuration)
        # The SDK's session looks for a proxy and a .netrc on every call.
        transport = self._client.rest_client
        stock_session = transport.pool_manager
        transport.pool_manager = aiohttp.ClientSession(
            connector=stock_session.connector, cookie_jar=aiohttp.DummyCookieJar()
        )
        stock_session.detach()
        self._api = f"{url or API_HOST}/v2/bot"
        self._data = f"{url or DATA_HOST}/v2/bot"

    async def close(self) -> None:
        await self._client.close()

    async def reply(self, reply_token: str, messages: list[dict[str, Any]]) -> None:
        body = {"replyToken": reply_token, "messages": messages}
        await self._request("POST", f"{self._api}/message/reply", REPLY_TIMEOUT, body=body)

    async def get(self, path: str, seconds: float = 5) -> dict[str, Any]:
        response = await self._request("GET", self._api + path, aiohttp.ClientTimeout(seconds))
        try:
            return msgspec.json.decode(response.data, type=dict[str, Any])
        except msgspec.DecodeError:
            raise TryLater("an answer that is not LINE's") from None

    async def content(self, message_id: str, most_bytes: int) -> bytes | None:
        url = f"{self._data}/message/{message_id}/content"
        response = await self._request("GET", url, DOWNLOAD_TIMEOUT, _preload_content=False)
        async with response:
            return await read_file(response, most_bytes)

    async def _request(
        self, method: str, url: str, limit: aiohttp.ClientTimeout, **options: object
    ) -> Any:
        headers = dict(self._client.default_headers)
        try:
            return await self._client.rest_client.request(
                method, url, headers=headers, _request_timeout=limit, **options
            )
        except ApiException as error:
            raise _failure(error) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TryLater(type(error).__name__) from None


def _failure(error: ApiException) -> SendFailed:
    reason = f"HTTP {error.status}, request {error.headers.get('x-line-request-id', 'unknown')}"
    match error.status:
        case 400 if b"Invalid reply token" in error.body:
            return TokenSpent(reason)
        case 401:
            return TokenRefused(reason)
        case 403:
            return ChatClosed(reason)
        case status if status in (408, 429) or status >= 500:
            return TryLater(reason)
    return Rejected(reason)
