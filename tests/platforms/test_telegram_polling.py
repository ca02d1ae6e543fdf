import asyncio
import itertools

import pytest

from luktao.platforms.telegram import polling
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
async def start_poller(telegram_api, telegram, recorder, monkeypatch):
    monkeypatch.setattr(polling, "RENEW_SECONDS", 0.02)
    inbox = Inbox(telegram, await identify(telegram_api), recorder.handle)
    holders, tasks = {}, []

    def start():
        poller = polling.Poller(telegram_api, inbox, Claimant(holders))
        tasks.append(asyncio.create_task(poller.run()))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def texts(recorder):
    return [event.text for event in recorder.events]


async def test_nothing_is_confirmed_until_it_is_committed(fake_telegram, recorder, start_poller):
    recorder.down_for = {"-1"}
    await fake_telegram.deliver(fake_telegram.message(-1, 5, "one"))
    start_poller()
    await eventually(lambda: fake_telegram.calls["getUpdates"] >= 2)
    assert fake_telegram.pending

    recorder.down_for = set()
    await eventually(lambda: not fake_telegram.pending)
    assert texts(recorder) == ["one"]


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
