"""The path of an event: load its table, decide, and commit once."""

import asyncio
import random
from collections.abc import Callable
from secrets import token_hex

from msgspec.structs import replace

from luktao.chat.events import Event, Joined, Message, Moved, Place, Removed, Tap, Tick
from luktao.chat.platform import Handled, StoreDown
from luktao.chat.replies import Reply
from luktao.delivery.outbox import Outbox
from luktao.engine.interface import Engine
from luktao.monitoring.failures import log, log_failure
from luktao.monitoring.health import Health
from luktao.monitoring.metrics import Metrics
from luktao.service.commits import CommitBuilder
from luktao.service.fetching import FetchingDecider
from luktao.service.guest_list import GuestList
from luktao.service.queues import Queues
from luktao.store.chat_upgrade import move_chat
from luktao.store.keys import qualified
from luktao.store.protocol import (
    AlreadyCommitted,
    Change,
    Commit,
    Conflict,
    Route,
    Snapshot,
    Store,
    TooLarge,
)
from luktao.table.logs import OFFERS, RECENT_OFFERS
from luktao.text.catalog import language_or_default

MOST_ATTEMPTS = 50
FAILED_TIMER_SECONDS = 600

_TICK = Tick(id="", place=Place("timer", ""))
_NOTHING = Handled()
_COMMITTING = "committing a chat's events"


class _Unconfirmed(Exception):
    """The table came from memory and may be stale, and no commit will check it. Load it."""


class EventHandler:
    def __init__(
        self,
        store: Store,
        engine: Engine,
        decider: FetchingDecider,
        commits: CommitBuilder,
        outbox: Outbox,
        queues: Queues,
        guests: GuestList | None,
        metrics: Metrics,
        health: Health,
        clock: Callable[[], float],
    ) -> None:
        self._store, self._engine, self._decider, self._commits = store, engine, decider, commits
        self._outbox, self._metrics, self._clock = outbox, metrics, clock
        self._queues, self._guests, self._health = queues, guests, health

    async def handle(self, event: Event) -> Handled:
        """Raises only `StoreDown`."""
        place = event.place
        chat = qualified(place.platform, place.chat)
        visitor = ""
        if place.private and event.sender and not isinstance(event, Joined | Removed):
            visitor = qualified(place.platform, event.sender.id)
        await self._queues.enter(chat, event)
        try:
            if self._guests and not await self._guests.admits(chat, event):
                self._metrics.events[place.platform, "not_listed"] += 1
                return _NOTHING
            if isinstance(event, Moved):
                old = qualified(place.platform, event.old_chat)
                await move_chat(self._store, self._engine, old, chat, self._clock())
            result, handled = await self._process(Route(chat, visitor), event)
            if isinstance(event, Removed) and result != "duplicate":
                await self._store.drop_mail(chat)
        except StoreDown as error:
            log.error("The store failed, so the event must come again: %s", error)
            self._metrics.events[place.platform, "store_down"] += 1
            self._health.failed(_COMMITTING, chat)
            raise
        except Exception as error:
            log_failure("An event was dropped", error)
            result, handled = "failed", _NOTHING
        finally:
            self._queues.leave(chat)
        if result != "ignored":
            self._health.worked(_COMMITTING, chat)
        self._metrics.events[place.platform, result] += 1
        return handled

    async def wake(self, table: str) -> None:
        """Fire the table's timer, unless it has been fired or moved meanwhile."""
        result, _ = await self._process(Route(table=table), _TICK)
        self._metrics.events[_TICK.place.platform, result] += 1

    async def _process(self, route: Route, event: Event) -> tuple[str, Handled]:
        event_id = qualified(event.place.platform, event.id) if event.id else ""
        loaded = await self._recall_or_load(route, event, event_id)
        # A table's own chat, its players' private chats and its timer take turns.
        table = loaded.table or token_hex(8)
        waited = await self._queues.enter(table, event)
        try:
            if waited:
                loaded = await self._recall_or_load(route, event, event_id)
            for attempt in range(MOST_ATTEMPTS):
                try:
                    return await self._attempt(event, event_id, loaded)
                except (AlreadyCommitted, _Unconfirmed):
                    pass
                except Conflict:
                    self._metrics.conflicts += 1
                    await asyncio.sleep(random.random() * attempt / 500)
                loaded = await self._load(route, event, event_id)
            raise StoreDown("other processes keep changing the table")
        finally:
            self._queues.leave(table)

    async def _recall_or_load(self, route: Route, event: Event, event_id: str) -> Snapshot:
        may_recall = not route.user and isinstance(event, Message | Tap)
        if not (may_recall and (known := self._store.recall(route.chat))):
            return await self._load(route, event, event_id)
        if isinstance(event, Tap):
            known.tail = await self._store.log_tail(known.table, OFFERS, RECENT_OFFERS.last)
        return known

    async def _load(self, route: Route, event: Event, event_id: str) -> Snapshot:
        log, last = (OFFERS, RECENT_OFFERS.last) if isinstance(event, Tap) else ("", 0)
        return await self._store.load(route, event_id, log, last)

    async def _attempt(self, event: Event, event_id: str, loaded: Snapshot) -> tuple[str, Handled]:
        now = self._clock()
        is_tick = isinstance(event, Tick)
        if loaded.event_seen or (is_tick and (loaded.wake_at is None or loaded.wake_at > now)):
            await self._lend_token(event, loaded, now)
            return "duplicate", _NOTHING

        table = loaded.table or token_hex(8)
        fetched: dict[object, object] = (
            {RECENT_OFFERS: loaded.tail} if isinstance(event, Tap) else {}
        )
        try:
            outcome = await self._decider.decide(table, loaded.state, event, now, fetched)
            if outcome:
                commit = Commit(now=self._clock(), event=event_id)
                handled = self._commits.add_outcome(commit, event, table, loaded, outcome)
        except StoreDown:
            raise
        except Exception as error:
            if loaded.unsure:
                raise _Unconfirmed from None
            log_failure(f"Deciding a {type(event).__name__} failed", error)
            if is_tick:
                await self._reset_timer(loaded, now + FAILED_TIMER_SECONDS)
            else:
                await self._apologise(event, event_id, self._engine.apology(loaded.state, event))
            return "failed", _NOTHING

        if outcome:
            try:
                await self._commit(commit)
            except TooLarge:
                # Delivered again, it would be refused again, and hold up its chat for a day.
                if not (apology := self._engine.apology(loaded.state, event)):
                    raise
                text = language_or_default(apology.language)("web.no_room")
                await self._apologise(event, event_id, replace(apology, text=text))
                log.error("A large command was refused, since the store has no room for it")
                return "too_large", _NOTHING
            return "committed", handled
        if loaded.unsure:
            raise _Unconfirmed
        if is_tick:
            await self._reset_timer(loaded, None)
        elif loaded.mail_waiting:
            await self._lend_token(event, loaded, now)
        return "ignored", _NOTHING

    async def _lend_token(self, event: Event, loaded: Snapshot, now: float) -> None:
        """An event with no answer of its own still carries the replies that wait for a token."""
        if loaded.mail_waiting and event.reply_token:
            commit = Commit(now=now)
            self._commits.add_replies(commit, event, [])
            await self._commit(commit)

    async def _apologise(self, event: Event, event_id: str, apology: Reply | None) -> None:
        commit = Commit(now=self._clock(), event=event_id)
        self._commits.add_replies(commit, event, [apology] if apology else [])
        await self._commit(commit)

    async def _reset_timer(self, loaded: Snapshot, wake_at: float | None) -> None:
        change = Change(
            table=loaded.table, version=loaded.version, state=loaded.state, wake_at=wake_at
        )
        await self._commit(Commit(now=self._clock(), change=change))

    async def _commit(self, commit: Commit) -> None:
        commit.lease = self._outbox.new_lease()
        self._outbox.deliver(await self._store.commit(commit))
