"""Posts, edits and pins a fight's message beside the outbox, so that no reply waits for it.

Nothing here is tried twice: a table that hears no `PinShown` asks again.
"""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from luktao.chat.events import TopicClosed
from luktao.chat.platform import (
    ChatClosed,
    Handle,
    Pinning,
    Rejected,
    SendFailed,
    StoreDown,
    TopicGone,
)
from luktao.chat.replies import Pin, Reply
from luktao.chat.reports import PinShown
from luktao.delivery.pacing import Pace
from luktao.monitoring.failures import log, log_failure

FRESH_SECONDS = 5
"""An older update is dropped: its table may have asked again, which would post two messages."""


class Pinner:
    def __init__(self, report: Handle) -> None:
        self._report = report
        self._under_way: set[asyncio.Task[None]] = set()

    def offer(self, platform: object, reply: Reply, pace: Pace, now: float) -> None:
        pin = reply.pin
        if not (pin and isinstance(platform, Pinning) and now - pin.made_at < FRESH_SECONDS):
            return
        if pace.reserve_for_pinning(1 if pin.is_pinned else 2, now):
            task = asyncio.create_task(self._try(platform, reply, pin))
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)

    async def drain(self) -> None:
        await asyncio.gather(*self._under_way)

    async def _try(self, platform: Pinning, reply: Reply, pin: Pin) -> None:
        try:
            await self._update(platform, reply, pin)
        except (SendFailed, StoreDown) as failure:
            log.debug("A pinned message was not updated: %s", failure)
        except Exception as error:
            log_failure("Updating a pinned message failed", error)

    async def _update(self, platform: Pinning, reply: Reply, pin: Pin) -> None:
        place, is_new = reply.place, not pin.message_id
        try:
            pin = replace(pin, message_id=await platform.show(reply, pin.message_id))
        except TopicGone:
            await self._report(TopicClosed(id="", place=place))
        except (Rejected, ChatClosed) as refusal:
            log.debug("A pinned message was refused: %s", refusal)
        if pin.message_id and not pin.digest:
            with suppress(Rejected, ChatClosed, TopicGone):
                await platform.unpin(place, pin.message_id)
        elif pin.message_id and not pin.is_pinned:
            if is_new:
                # First, since a message that its table does not know of would stay pinned for ever.
                await self._report(PinShown(id="", place=place, pin=pin))
            with suppress(Rejected, ChatClosed, TopicGone):
                await platform.pin(place, pin.message_id)
            pin = replace(pin, is_pinned=True)
        await self._report(PinShown(id="", place=place, pin=pin))
