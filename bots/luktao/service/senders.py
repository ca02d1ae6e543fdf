"""Asks a platform what people are called, without making a crowd wait for one name at a time."""

import asyncio
from collections.abc import Mapping

from luktao.chat.events import Event, Place
from luktao.chat.platform import Platform
from luktao.service.queues import Queues
from luktao.store.keys import qualified

MOST_ASKED_AHEAD = 50
KEPT_SECONDS = 10


class SenderNames:
    def __init__(self, platforms: Mapping[str, Platform], queues: Queues) -> None:
        self._platforms, self._queues = platforms, queues
        self._asked: dict[tuple[Place, str], asyncio.Task[str]] = {}

    async def name_for(self, event: Event) -> str:
        """Asks for those queued behind the event too, since their turn comes next."""
        if event.sender is None:
            return ""
        behind = self._queues.events(qualified(event.place.platform, event.place.chat))
        for later in behind[:MOST_ASKED_AHEAD]:
            if later.sender and not later.sender.name:
                self._ask(later.place, later.sender.id)
        return await asyncio.shield(self._ask(event.place, event.sender.id))

    def _ask(self, place: Place, user: str) -> asyncio.Task[str]:
        key = place, user
        if key not in self._asked:
            loop = asyncio.get_running_loop()
            self._asked[key] = loop.create_task(self._platforms[place.platform].display_name(*key))
            loop.call_later(KEPT_SECONDS, self._asked.pop, key)
        return self._asked[key]
