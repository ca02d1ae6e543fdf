import logging

import pytest

from luktao.chat.events import Moved, Tap
from luktao.chat.platform import ChatMoved
from luktao.service import guest_list
from luktao.store.protocol import Route


def restart(rig):
    rig.service = rig.new_service(None, only_chats=["paced:g", "paced:host"])
    rig.services.append(rig.service)


async def test_other_chats_store_nothing_hear_nothing_and_are_logged_once(rig, caplog, monkeypatch):
    monkeypatch.setattr(guest_list, "MOST_REFUSED_REMEMBERED", 2)
    caplog.set_level(logging.INFO)
    restart(rig)
    for _ in range(2):
        await rig.say("/say", chat="x")
        await rig.say("/say", chat="eve", by="eve", private=True)
        await rig.happen(rig.event(Tap, chat="x", data="say"))
    await rig.happen(rig.event(Moved, chat="y", old_chat="x"))
    await rig.say("/say", chat="x")

    assert (rig.paced.calls, await rig.store.table_ids()) == ([], [])
    assert (await rig.store.dump_signposts()).moved == {}
    assert not (await rig.store.load(Route("paced:x"), "paced:1")).event_seen
    logged = [record.args[0] for record in caplog.records]
    assert logged == ["paced:x", "paced:eve", "paced:y", "paced:x"]


async def test_a_private_chat_is_for_the_named_and_for_members_of_a_named_group(rig):
    await rig.say("/say", chat="x", by="eve")
    restart(rig)
    await rig.say("/say too soon", chat="ann", private=True)
    await rig.say("/say group")
    for user in ("ann", "eve", "host"):
        await rig.say(f"/say {user}", chat=user, by=user, private=True)
    assert rig.paced.texts[1:] == ["#1 group", "#2 ann", "#1 host"]


@pytest.mark.parametrize("learnt_from", ["the notice", "a send"])
async def test_a_named_group_goes_on_under_its_new_id(rig, learnt_from):
    restart(rig)
    rig.paced.upsets = [ChatMoved("super")] * (learnt_from == "a send")
    await rig.say("/say")
    if learnt_from == "the notice":
        await rig.happen(rig.event(Moved, chat="super", old_chat="g"))
    restart(rig)
    await rig.say("/say", chat="super")
    await rig.say("/say", chat="ann", private=True)
    assert rig.paced.texts == ["#1", "#2", "#3"]


async def test_timers_still_fire(rig):
    restart(rig)
    del rig.services[:-1]
    await rig.say("/alarm 5 say ring")
    await rig.wait(5)
    assert rig.paced.texts[-1] == "#2 ring"
