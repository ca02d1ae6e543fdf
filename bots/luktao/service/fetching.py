"""Runs the engine, fetching whatever it says is missing."""

import asyncio
from collections.abc import Callable, Mapping
from secrets import token_hex

from luktao.chat.events import Event
from luktao.chat.platform import Pinning, Platform
from luktao.engine.interface import Engine, Outcome
from luktao.service.senders import SenderNames
from luktao.store.keys import qualified
from luktao.store.protocol import Store
from luktao.table.logs import RECENT
from luktao.table.world import (
    AttachedFile,
    BoardAddress,
    DiceSource,
    FreshKey,
    LogTail,
    Missing,
    SenderIsAdmin,
    SenderName,
    SenderTables,
    World,
)

LARGEST_QUICK_TABLE = 12_000
MOST_QUICK_BYTES = 200_000


def is_bulky(entries: list[bytes]) -> bool:
    return len(entries) > RECENT or sum(map(len, entries)) > MOST_QUICK_BYTES


class FetchingDecider:
    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        names: SenderNames,
        engine: Engine,
        dice: DiceSource,
        live: bool,
        board_address: Callable[[], str],
    ) -> None:
        self._store, self._platforms, self._decide = store, platforms, engine.decide
        self._is_quick = engine.is_quick
        self._names, self._dice, self._live = names, dice, live
        self._pinning = {name for name, each in platforms.items() if isinstance(each, Pinning)}
        self._board_address = board_address

    async def decide(
        self,
        table: str,
        state: bytes | None,
        event: Event,
        now: float,
        fetched: dict[object, object],
    ) -> Outcome | None:
        can_pin = event.place.platform in self._pinning
        world = World(table, now, self._dice, fetched, self._live, can_pin)
        # Work that grows with a crowd, a log or a file is kept off the event loop.
        bulky = len(state or b"") > LARGEST_QUICK_TABLE and not self._is_quick(event)
        while True:
            try:
                if bulky:
                    return await asyncio.to_thread(self._decide, state, event, world)
                return self._decide(state, event, world)
            except Missing as missing:
                need = missing.need
                if need in fetched:
                    raise
            fetched[need] = answer = await self._fetch(need, table, event)
            if isinstance(need, AttachedFile):
                bulky = True
            elif isinstance(need, LogTail) and isinstance(answer, list):
                bulky |= is_bulky(answer)

    async def _fetch(self, need: object, table: str, event: Event) -> object:
        place, user = event.place, event.sender.id if event.sender else ""
        match need:
            case LogTail(log, last):
                return await self._store.log_tail(table, log, last)
            case SenderTables():
                return await self._store.states_of(qualified(place.platform, user))
            case SenderName():
                return await self._names.name_for(event)
            case SenderIsAdmin():
                return bool(user) and await self._platforms[place.platform].is_admin(place, user)
            case AttachedFile(file, most_bytes):
                return await self._platforms[place.platform].download(file, most_bytes)
            case BoardAddress():
                return self._board_address()
            case FreshKey():
                return token_hex(16)
        raise TypeError(need)
