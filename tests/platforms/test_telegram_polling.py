import asyncio
import itertools

import pytest

from luktao.chat.platform import StoreDown
from luktao.monitoring import health
from luktao.platforms.telegram import backlog, polling
from luktao.platforms.telegram.inbox import Inbox
from luktao.platforms.telegram.setup import identify
from luktao.platforms.telegram.updates import translate
from tests.fakes import eventually


class Claimant:
    def __init__(self, holders):
        self._holders = holders

    async def hold_lease(self, name, seconds):
        return self._holders.setdefault(name, self) is self

    async def release_lease(self, name):
        if self._holders.get(name) is self:
            del self._holders[name]


@pytest.fixture
async def start_poller(telegram_api, telegram, recorder, store, monkeypatch):
    monkeypatch.setattr(backlog, "GRACE_SECONDS", 0.05)
    monkeypatch.setattr(backlog, "DRAIN_SECONDS", 0.05)
    monkeypatch.setattr(backlog, "LONGEST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(polling, "RENEW_SECONDS", 0.02)
    inbox = Inbox(telegram, await identify(telegram_api), recorder.handle)
    holders, tasks = {}, []

    def start(its_health=None):
        in_hand = backlog.Backlog(telegram_api, inbox, store, 1)
        its_health = its_health or health.Health()
        poller = polling.Poller(telegram_api, in_hand, Claimant(holders), its_health)
        tasks.append(asyncio.create_task(poller.run()))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def texts(recorder):
    return [event.text for event in recorder.events]


async def refuse(*_):
    raise StoreDown


@pytest.mark.parametrize("no_room", ["in the store", "within the limit"])
async def test_nothing_is_confirmed_until_it_is_stored_and_health_fails_meanwhile(
    fake_telegram, recorder, start_poller, store, monkeypatch, no_room
):
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.1)
    if no_room == "in the store":
        store.park = refuse
    else:
        monkeypatch.setattr(backlog, "MOST_PARKED_BYTES", 10)
    recorder.down_for = {"-1"}
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "one"))
    start_poller(state := health.Health())
    await eventually(state.troubles)
    assert fake_telegram.pending

    recorder.down_for = set()
    await eventually(lambda: not fake_telegram.pending and not state.troubles())
    assert texts(recorder) == ["one"]


async def test_a_refused_update_holds_up_only_its_chat_and_outlives_its_poller(
    fake_telegram, recorder, start_poller, store, monkeypatch
):
    monkeypatch.setattr(backlog, "STUCK_SECONDS", 0.1)
    recorder.down_for = {"-1"}
    held, others = ["one", "half \ud83c", "three"], [str(number) for number in range(250)]
    for text in held:
        await fake_telegram.deliver(fake_telegram.message(-1, 5, text))
    await fake_telegram.deliver(*(fake_telegram.message(-2, 5, text) for text in others))
    first = start_poller(state := health.Health())
    await eventually(lambda: not fake_telegram.pending and texts(recorder) == others)
    await eventually(lambda: state.troubles() == ["getting past an update"])

    first.cancel()
    await asyncio.wait([first])
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "four"))
    start_poller(state := health.Health())
    await eventually(state.troubles)
    recorder.down_for = set()

    await eventually(lambda: "four" in texts(recorder) and not state.troubles())
    assert texts(recorder) == [*others, *held, "four"]
    assert await store.parked("telegram:1") == []


async def test_polling_that_keeps_failing_is_the_trouble_of_its_holder_alone(
    fake_telegram, start_poller, monkeypatch
):
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.1)
    fake_telegram.fail(502, times=10_000, method="getUpdates")
    start_poller(holder := health.Health())
    start_poller(standby := health.Health())
    await eventually(holder.troubles)
    assert standby.troubles() == []


async def test_an_unreadable_update_affects_only_itself(fake_telegram, recorder, start_poller):
    mention = {"type": "text_mention", "offset": 0, "length": 4, "user": fake_telegram.user(6)}
    await fake_telegram.deliver(
        fake_telegram.message(-1, 5, "one"),
        fake_telegram.update(message={"chat": "?"}),
        fake_telegram.message(-1, 5, "half \ud83c", entities=[mention]),
        fake_telegram.message(-1, 5, "two"),
    )
    start_poller()
    await eventually(lambda: not fake_telegram.pending)
    assert texts(recorder) == ["one", "half \ud83c", "two"]


async def test_one_process_polls_and_another_takes_over(fake_telegram, recorder, start_poller):
    first, _ = start_poller(), start_poller()
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "one"))
    await eventually(lambda: not fake_telegram.pending)
    assert not fake_telegram.calls["conflict"]

    first.cancel()
    await asyncio.wait([first])
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "two"))
    await eventually(lambda: texts(recorder) == ["one", "two"])


async def test_polling_outlasts_faults_and_ids_that_start_again(
    fake_telegram, recorder, start_poller, monkeypatch
):
    monkeypatch.setattr(polling, "POLL_SECONDS", 0.02)
    fake_telegram.fail(409, method="getUpdates")
    start_poller()
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "one"))
    await eventually(lambda: fake_telegram.calls["getUpdates"] >= 5)

    fake_telegram.update_ids = itertools.count(3)
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "two"))
    await eventually(lambda: texts(recorder) == ["one", "two"])


async def test_an_update_that_breaks_the_adapter_is_passed_over(
    fake_telegram, recorder, start_poller, monkeypatch
):
    broken = fake_telegram.message(-1, 5, "one")

    def translate_or_break(update, me):
        assert update.update_id != broken["update_id"]
        return translate(update, me)

    monkeypatch.setattr("luktao.platforms.telegram.inbox.translate", translate_or_break)
    await fake_telegram.deliver(broken, fake_telegram.message(-1, 5, "two"))
    start_poller()
    await eventually(lambda: not fake_telegram.pending)
    assert texts(recorder) == ["two"]
