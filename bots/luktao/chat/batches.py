"""Handling several events that arrived together."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


async def handle_batch(
    items: Sequence[Item],
    chat_of: Callable[[Item], Hashable],
    handle: Callable[[Item], Awaitable[object]],
) -> None:
    """Each chat in order, and the chats side by side. A failure is raised once all have ended."""

    async def in_order(queue: Sequence[Item]) -> None:
        for item in queue:
            await handle(item)

    if len(items) == 1:
        await handle(items[0])
        return
    queues = defaultdict(list)
    for item in items:
        queues[chat_of(item)].append(item)
    for failure in await asyncio.gather(*map(in_order, queues.values()), return_exceptions=True):
        if failure is not None:
            raise failure
