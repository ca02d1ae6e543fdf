"""First come, first served for each name, at next to no cost when nobody waits."""

import asyncio
from collections import deque


class Queues:
    def __init__(self) -> None:
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def enter(self, name: str) -> bool:
        """Wait for a turn, which `leave` must end. Says whether anyone went first."""
        if name not in self._waiting:
            self._waiting[name] = deque()
            return False
        turn = asyncio.get_running_loop().create_future()
        self._waiting[name].append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave(name)
            raise
        return True

    def leave(self, name: str) -> None:
        waiting = self._waiting[name]
        while waiting:
            turn = waiting.popleft()
            if not turn.cancelled():
                turn.set_result(None)
                return
        del self._waiting[name]
