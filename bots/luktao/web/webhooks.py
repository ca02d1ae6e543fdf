"""The webhooks, served ahead of Starlette's middleware, which is a fifth of what chatter costs."""

from collections.abc import Iterable
from typing import Protocol

from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from luktao.chat.platform import StoreDown

MOST_BODY_BYTES = 2**20

STORE_IS_DOWN = PlainTextResponse("The store is not available.\n", 503, {"Retry-After": "2"})
_TAKEN = Response()
_MALFORMED = PlainTextResponse("Bad Request", 400)
_FORBIDDEN = PlainTextResponse("Forbidden", 403)
_POST_ONLY = PlainTextResponse("Method Not Allowed", 405, {"Allow": "POST"})
_TOO_LARGE = PlainTextResponse("A webhook's body may be 1 MB at most.", 413)


class Webhook(Protocol):
    path: str
    proof_header: str

    def is_authentic(self, body: bytes, proof: str) -> bool: ...

    async def receive(self, body: bytes) -> bytes:
        """Commit what the body brings, and give JSON to answer with, if any."""


class WebhookApp:
    def __init__(self, webhooks: Iterable[Webhook], otherwise: ASGIApp) -> None:
        self._webhooks = {webhook.path: webhook for webhook in webhooks}
        self._otherwise = otherwise

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        webhook = self._webhooks.get(scope["path"].removesuffix("/"))
        answer = await _answer(webhook, scope, receive) if webhook else self._otherwise
        await answer(scope, receive, send)


async def _answer(webhook: Webhook, scope: Scope, receive: Receive) -> Response:
    if scope["method"] != "POST":
        return _POST_ONLY
    proof = dict(scope["headers"]).get(webhook.proof_header.encode())
    if not proof:
        return _FORBIDDEN
    body, more = b"", True
    while more:
        part = await receive()
        if part["type"] == "http.disconnect":
            return _MALFORMED
        body, more = body + part.get("body", b""), part.get("more_body", False)
        if len(body) > MOST_BODY_BYTES:
            return _TOO_LARGE
    if not webhook.is_authentic(body, proof.decode("latin-1")):
        return _FORBIDDEN
    try:
        answer = await webhook.receive(body)
    except ValueError:
        return _MALFORMED
    except StoreDown:
        return STORE_IS_DOWN
    return Response(answer, media_type="application/json") if answer else _TAKEN
