"""Files for a platform that cannot carry them, kept behind unguessable links that expire."""

from secrets import token_urlsafe

from msgspec import Struct, msgpack
from msgspec.structs import replace

from luktao.chat.replies import Reply
from luktao.store.protocol import LINK_SECONDS, Store


class LinkedFile(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes
    expires_at: float


def with_link(reply: Reply, public_url: str | None, links: dict[str, bytes], now: float) -> Reply:
    """The reply with a link in place of its attachment, which is added to `links`."""
    if (file := reply.attachment) is None:
        return reply
    caption = file.no_link_caption
    if public_url:
        key = token_urlsafe(24)
        linked = LinkedFile(file.name, file.media_type, file.content, now + LINK_SECONDS)
        links[key] = msgpack.encode(linked)
        caption = f"{file.link_caption}\n{public_url.rstrip('/')}/files/{key}"
    return replace(reply, text=f"{reply.text}\n{caption}".strip(), attachment=None)


async def find_link(store: Store, key: str, now: float) -> LinkedFile | None:
    if (stored := await store.link(key)) is None:
        return None
    file = msgpack.decode(stored, type=LinkedFile)
    return file if now < file.expires_at else None
