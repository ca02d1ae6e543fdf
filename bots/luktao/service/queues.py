"""Makes events take turns at each chat or table. It costs next to nothing if none waits."""

import asyncio
from collections import deque

from luktao.chat.events import Event


class Queues:
    def __init__(self) -> None:
        self._waiting: dict[str, deque[tuple[asyncio.Future[None], Event]]] = {}

    async def enter(self, name: str, event: Event) -> bool:
        """Wait for a turn, which `leave` must end. Says whether anyone went first."""
        if name not in self._waiting:
            self._waiting[name] = deque()
            return False
        turn = asyncio.get_running_loop().create_future()
        self._waiting[name].append((turn, event))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave(name)
            raise
        return True

    def events(self, name: str) -> list[Event]:
        """Those still waiting for their turn."""
        return [event for _, event in self._waiting.get(name, ())]

    def leave(self, name: str) -> None:
        waiting = self._waiting[name]
        while waiting:
            turn, _ = waiting.popleft()
            if not turn.cancelled():
                turn.set_result(None)
                return
        del self._waiting[name]
