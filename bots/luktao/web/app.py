"""The routes."""

from collections.abc import Iterable
from typing import Protocol
from urllib.parse import quote

from msgspec import DecodeError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from luktao.chat.platform import StoreDown
from luktao.service.service import Service
from luktao.text.catalog import languages

MOST_BODY_BYTES = 2**20
FILE_HEADERS = {
    # The story is other people's writing, so the page may style itself and do nothing else.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'; sandbox"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-store",
    "X-Robots-Tag": "noindex, nofollow",
}


class Webhook(Protocol):
    path: str
    proof_header: str

    def is_authentic(self, body: bytes, proof: str) -> bool: ...

    async def receive(self, body: bytes) -> bytes:
        """Commit what the body brings, and give JSON to answer with, if any."""


def build_app(service: Service, webhooks: Iterable[Webhook]) -> Starlette:
    async def health(_: Request) -> Response:
        if not await service.healthy():
            raise StoreDown
        return PlainTextResponse("ok\n")

    async def metrics(_: Request) -> Response:
        page, media_type = service.metrics.exposition()
        return Response(page, media_type=media_type)

    async def linked_file(request: Request) -> Response:
        file = await service.linked_file(request.path_params["key"])
        if file is None:
            return PlainTextResponse(_expired_notice(), 404, FILE_HEADERS)
        how = "inline" if file.media_type.startswith("text/html") else "attachment"
        disposition = {"Content-Disposition": f"{how}; filename*=UTF-8''{quote(file.name, '')}"}
        return Response(
            file.content, headers=FILE_HEADERS | disposition, media_type=file.media_type
        )

    return Starlette(
        routes=[
            *map(_webhook_route, webhooks),
            Route("/healthz", health),
            Route("/metrics", metrics),
            Route("/files/{key}", linked_file),
        ],
        exception_handlers={StoreDown: _store_is_down},
    )


def _expired_notice() -> str:
    """In every language, since the link no longer leads to a table that has one."""
    return "\n".join(say("web.link_expired") for say in languages().values())


def _webhook_route(webhook: Webhook) -> Route:
    async def receive(request: Request) -> Response:
        proof = request.headers.get(webhook.proof_header)
        if not proof:
            raise HTTPException(403)
        try:
            body = await _read_body(request)
            if not webhook.is_authentic(body, proof):
                raise HTTPException(403)
            answer = await webhook.receive(body)
        except (ClientDisconnect, DecodeError, ValueError):
            raise HTTPException(400) from None
        return Response(answer, media_type="application/json" if answer else None)

    return Route(webhook.path, receive, methods=["POST"])


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY_BYTES:
            raise HTTPException(413, "A webhook's body may be 1 MB at most.")
    return bytes(body)


async def _store_is_down(_request: Request, _error: Exception) -> Response:
    return PlainTextResponse("The store is not available.\n", 503, {"Retry-After": "2"})
