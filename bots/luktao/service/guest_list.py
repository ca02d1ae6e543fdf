"""Limits the bot to the chats that its host has named."""

import time
from collections.abc import Sequence

from luktao.chat.events import Event, Moved
from luktao.monitoring.failures import log
from luktao.store.keys import qualified
from luktao.store.protocol import Store

TRUSTED_SECONDS = 60
MOST_REFUSED_REMEMBERED = 10_000


class GuestList:
    def __init__(self, store: Store, chats: Sequence[str]) -> None:
        self._store, self._named = store, frozenset(chats)
        self._trusted_until: dict[str, float] = {}
        self._refused: dict[str, None] = {}

    async def admits(self, chat: str, event: Event) -> bool:
        """A named chat under any id that it has had, or a private chat with one of its members."""
        if chat in self._named or self._trusted_until.get(chat, 0) > time.monotonic():
            return True
        place, reaches = event.place, [chat]
        if isinstance(event, Moved):
            reaches.append(qualified(place.platform, event.old_chat))
        elif place.private:
            user = event.sender.id if event.sender else place.chat
            reaches += await self._store.chats_of(qualified(place.platform, user))
        current = await self._store.current_chats([*reaches, *self._named])
        if set(current[: len(reaches)]).isdisjoint(current[len(reaches) :]):
            self._log_once(chat)
            return False
        self._trusted_until[chat] = time.monotonic() + TRUSTED_SECONDS
        return True

    def _log_once(self, chat: str) -> None:
        if chat not in self._refused:
            log.info("Ignoring %s, which is not in LUKTAO_CHATS", chat)
            self._refused[chat] = None
            if len(self._refused) > MOST_REFUSED_REMEMBERED:
                del self._refused[next(iter(self._refused))]
