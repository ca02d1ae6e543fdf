import asyncio
from itertools import pairwise

from luktao.chat.events import Message, Removed
from luktao.chat.platform import ChatClosed, ChatMoved, Rejected, TokenSpent, TryLater
from luktao.store.protocol import LEASE_SECONDS, Commit, NewMail, Route


async def test_a_steady_flood_stays_within_the_limit_and_nobody_waits_long(rig):
    asked_at = []
    for _ in range(300):
        asked_at.append(rig.clock())
        await rig.say("/say")
        await rig.wait(0.5)
    await rig.wait(10)

    times = rig.paced.sent_at
    assert rig.paced.texts == [f"#{number}" for number in range(1, 301)]
    assert times[:10] == asked_at[:10]
    assert min(later - first for first, later in zip(times, times[20:], strict=False)) > 60
    assert max(later - first for first, later in pairwise(times[:-1])) < 10


async def test_a_private_chat_is_not_paced(rig):
    for _ in range(30):
        await rig.say("/say", private=True)
    assert len(rig.paced.calls) == 30


async def test_a_rate_limit_is_waited_out_in_that_chat_alone(rig):
    rig.paced.upsets = [TryLater("429", 30)]
    await rig.say("/say a")
    await rig.say("/say b")
    await rig.say("/say elsewhere", chat="other")
    await rig.wait(29)
    assert rig.paced.texts == ["#1 elsewhere"]
    await rig.wait(1)
    assert rig.paced.texts[1:] == ["#1 a", "#2 b"]


async def test_faults_back_off(rig):
    rig.paced.upsets = [TryLater("502")] * 3
    start = rig.clock()
    await rig.say("/say")
    for _ in range(9):
        await rig.wait(1)
    assert rig.paced.sent_at == [start + 1 + 2 + 4]


async def test_a_refused_reply_is_tried_plain_and_then_dropped(rig):
    rig.paced.upsets = [Rejected("400"), None, Rejected("400"), ValueError()]
    for _ in range(3):
        await rig.say("/say")
    assert [plain for _, plain in rig.paced.calls] == [False, True, False, True, False]
    assert rig.paced.texts == ["#1", "#3"]


async def test_a_bad_reply_does_not_sink_those_merged_with_it(rig):
    rig.paced.upsets = [TryLater("429", 1), *[Rejected("400")] * 3]
    for _ in range(12):
        await rig.say("/say")
    await rig.wait(1)
    assert rig.paced.texts == [f"#{number}" for number in range(2, 13)]


async def test_an_unreadable_entry_is_dropped_alone(rig):
    rig.paced.upsets = [TryLater("429", 1)]
    await rig.say("/say")
    await rig.store.commit(Commit(now=rig.clock(), posts=[NewMail("paced:g", [b"\xc1"])]))
    await rig.say("/say")
    await rig.wait(1)
    assert rig.paced.texts == ["#1", "#2"]


async def test_a_closed_private_chat_does_not_fall_back_to_the_group(rig):
    rig.paced.upsets = [ChatClosed("403")]
    await rig.say("/tell ann")
    await rig.wait(60)
    assert (len(rig.paced.calls), rig.paced.texts) == (1, [])


async def test_a_migration_readdresses_the_reply_and_moves_the_table(rig):
    rig.paced.upsets = [ChatMoved("super")]
    await rig.say("/say")
    await rig.say("/say", chat="super")
    assert [(each.place.chat, each.text) for each in rig.paced.delivered] == [
        ("super", "#1"),
        ("super", "#2"),
    ]


async def test_past_a_hundred_waiting_there_is_a_pointer(rig):
    rig.paced.upsets = [TryLater("429", 1)]
    for _ in range(105):
        await rig.say("/say")
    await rig.wait(1)
    assert rig.paced.texts[99:] == ["#100", "see /recap"]


async def test_what_could_not_be_sent_rides_on_the_next_token(rig):
    rig.tokened.upsets = [TokenSpent("400")]
    await rig.say("/alarm 5 say ring", token="spent")
    await rig.wait(5)
    assert rig.tokened.texts == []

    await rig.say("chatter", token="next")
    await rig.say("chatter", token="unneeded")

    assert rig.tokened.calls[1:] == [(["#1 5 say ring", "#2 ring"], "next")]


async def test_a_stale_token_is_not_tried(rig):
    rig.tokened.upsets = [TryLater("429", 90)]
    await rig.say("/say", token="first")
    await rig.wait(90)
    await rig.say("/say", token="second")
    assert rig.tokened.calls == [(["#1"], "first"), (["#1", "#2"], "second")]


async def test_being_removed_drops_what_waits(rig):
    rig.tokened.upsets = [TokenSpent("400")] * 2
    await rig.say("/say", token="spent")
    await rig.happen(rig.event(Removed, token="spent"))
    assert not (await rig.store.load(Route("tokened:g"))).mail_waiting


async def hang_a_send(rig):
    release = asyncio.get_running_loop().create_future()
    rig.paced.upsets = [release]
    await rig.service.handle(rig.event(Message, text="/say"))
    while not rig.paced.calls:  # noqa: ASYNC110
        await asyncio.sleep(0)
    return release


async def test_another_process_takes_over_from_one_that_stopped(rig):
    await hang_a_send(rig)
    await rig.services.pop(0).stop(0)
    await rig.wait(LEASE_SECONDS)
    assert rig.paced.texts == ["#1"]


async def test_a_slow_send_keeps_its_lease_and_is_finished_on_stopping(rig):
    release = await hang_a_send(rig)
    slow = rig.services.pop(0)
    for _ in range(4):
        await rig.wait(LEASE_SECONDS / 2)
        await slow.outbox.renew_leases()

    asyncio.get_running_loop().call_soon(release.set_result, None)
    await slow.stop()

    await rig.wait(LEASE_SECONDS)
    assert (len(rig.paced.calls), rig.paced.texts) == (1, ["#1"])
