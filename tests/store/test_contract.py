"""One suite for both stores."""

import asyncio

import pytest

from luktao.store.protocol import (
    MOST_LINKS,
    AlreadyCommitted,
    Change,
    Commit,
    Conflict,
    NewMail,
    Route,
)
from luktao.table.logs import LogEdit

NOW = 1_800_000_000.25


async def change(store, chat="p:g", state=b"state", *, extras=None, **fields):
    """Commit to the chat's table, which is made under the chat's own name if there is none."""
    loaded = await store.load(Route(chat))
    table = loaded.table or chat.removeprefix("p:")
    changed = Change(table=table, version=loaded.version, chat=chat, state=state, **fields)
    return await store.commit(Commit(now=NOW, change=changed, **(extras or {})))


async def table_of(store, chat, user=""):
    return (await store.load(Route(chat, user))).table


async def test_a_state_reads_whole_when_its_tail_is_kept_apart(store):
    steps = (
        (b"a-game", 0),
        (b"bb-game", 4),
        (b"c-game", 4),
        (b"d-game", 5),
        (b"new", 0),
        (b"Xew", 2),
    )
    for state, same_tail in steps:
        await change(store, state=state, same_tail=same_tail, joined=["p:ann"])
        assert (await store.load(Route("p:g"))).state == state
        assert await store.states_of("p:ann") == [state]
        assert (
            (await store.dump_table("g")).state == (await store.measure_table("g")).state == state
        )
    await change(store, state=None)
    await change(store, state=b"again")
    assert (await store.load(Route("p:g"))).state == b"again"


async def test_a_commit_holds_everything(store):
    assert (await store.load(Route("p:g"), "p:1")).state is None

    [mail] = await change(
        store,
        state=b"\xff\x00state",
        logs={"journal": LogEdit(append=[b"a", b"b", b"c"])},
        wake_at=NOW + 0.5,
        joined=["p:ann"],
        extras={"event": "p:1", "posts": [NewMail("p:g", [b"hi"])], "links": {"key": b"file"}},
    )

    loaded = await store.load(Route("p:g"), "p:1", "journal", 2)
    assert (loaded.table, loaded.version, loaded.state) == ("g", 1, b"\xff\x00state")
    assert (loaded.wake_at, loaded.tail) == (NOW + 0.5, [b"b", b"c"])
    assert loaded.event_seen and loaded.mail_waiting
    assert mail.entries == [b"hi"]
    assert await store.link("key") == b"file"
    assert await store.states_of("p:ann") == [b"\xff\x00state"]


@pytest.mark.parametrize(
    ("event", "table", "version", "error"),
    [
        ("p:1", "g", 1, AlreadyCommitted),
        ("p:1", "g", 7, AlreadyCommitted),
        ("p:2", "g", 7, Conflict),
        ("p:2", "second table for the chat", 0, Conflict),
    ],
)
async def test_a_refused_commit_writes_nothing(store, event, table, version, error):
    await change(store, extras={"event": "p:1"})
    before = await store.dump_table("g")
    logs = {"journal": LogEdit(append=[b"a"])}
    refused = Change(table=table, version=version, chat="p:g", state=b"new", logs=logs)

    with pytest.raises(error):
        await store.commit(
            Commit(now=NOW, event=event, change=refused, posts=[NewMail("p:g", [b"hi"])])
        )

    loaded = await store.load(Route("p:g"), "p:2")
    assert not loaded.event_seen and not loaded.mail_waiting
    assert await store.dump_table("g") == before
    assert await store.table_ids() == ["g"]


@pytest.mark.parametrize(
    ("edits", "left"),
    [
        ([LogEdit(append=[b"d"])], b"abcd"),
        ([LogEdit(drop_newest=1, append=[b"d"])], b"abd"),
        ([LogEdit(drop_newest=9), LogEdit(append=[b"d"], keep_newest=2)], b"d"),
        ([LogEdit(clear=True, append=[b"d"])], b"d"),
        ([LogEdit(keep_newest=2)], b"bc"),
        ([LogEdit(append=[b"d", b"e"], keep_newest=3)], b"cde"),
        ([LogEdit(keep_newest=2), LogEdit(drop_newest=1), LogEdit(drop_newest=1)], b""),
        ([LogEdit(keep_newest=2), LogEdit(drop_newest=1, append=[b"d"], keep_newest=2)], b"bd"),
    ],
)
async def test_log_edits(store, edits, left):
    await change(store, logs={name: LogEdit(append=[b"a", b"b", b"c"]) for name in ("it", "other")})
    for edit in edits:
        await change(store, logs={"it": edit})

    assert b"".join(await store.log_tail("g", "it", 0)) == left
    assert b"".join(await store.log_tail("g", "it", 2)) == left[-2:]
    assert b"".join(await store.log_slice("g", "it", 1, 1)) == left[1:2]
    assert b"".join(await store.log_slice("g", "it", 0, 9)) == left
    assert len(await store.log_tail("g", "other", 9)) == 3


async def test_a_whole_journal_fits_in_one_commit(store):
    entries = [b"%d" % number for number in range(12_000)]
    await change(store, logs={"journal": LogEdit(append=entries, keep_newest=10_000)})
    assert await store.log_tail("g", "journal", 0) == entries[-10_000:]


async def test_erasing_leaves_nothing(store):
    logs = {"journal": LogEdit(append=[b"a"])}
    await change(store, logs=logs, wake_at=NOW, joined=["p:ann"], extras={"links": {"key": b"f"}})

    await change(store, state=None)

    assert await store.table_ids() == []
    assert await table_of(store, "p:g") == ""
    assert await store.log_tail("g", "journal", 0) == []
    assert await store.timers(NOW, 9) == []
    assert await store.states_of("p:ann") == []
    assert await store.link("key") is None
    with pytest.raises(Conflict):
        await store.commit(Commit(now=NOW, change=Change(table="g", version=1, state=b"late")))


async def test_timers_come_earliest_first_and_are_replaced(store):
    for chat, wake_at in [("p:a", 30), ("p:b", 5), ("p:c", 10), ("p:d", 1), ("p:b", 20)]:
        await change(store, chat, wake_at=wake_at)
    await change(store, "p:d")

    assert await store.timers(25, 9) == [("c", 10), ("b", 20)]
    assert await store.timers(99, 1) == [("c", 10)]


async def test_where_a_private_chat_leads(store):
    async def choose(table):
        await store.commit(Commit(now=NOW, choices={"p:ann": table}))

    async def leads_to():
        loaded = await store.load(Route("p:own", "p:ann"))
        assert loaded.visiting == (loaded.table != "own")
        return loaded.table

    await change(store, "p:own")
    assert await leads_to() == "own"
    await change(store, "p:one", joined=["p:ann"])
    assert await leads_to() == "one"
    await change(store, "p:two", joined=["p:ann"])
    assert await leads_to() == "own"
    await choose("two")
    assert await leads_to() == "two"
    await change(store, "p:two", left=["p:ann"])
    assert await leads_to() == "own"
    await choose("")
    assert await leads_to() == "own"


@pytest.mark.parametrize("parting", [{"left": ["p:ann"]}, {"state": None}], ids=["left", "erased"])
async def test_nothing_is_kept_of_someone_who_belongs_to_no_table(store, parting):
    for chat in "p:one", "p:two":
        await change(store, chat, joined=["p:ann"], extras={"choices": {"p:ann": "two"}})

    await change(store, "p:two", **parting)
    assert (await store.dump_signposts()).choices == {"p:ann": "two"}
    await change(store, "p:one", **parting)
    assert (await store.dump_signposts()).choices == {}

    await change(store, "p:three", joined=["p:ann"])
    assert await table_of(store, "p:own", "p:ann") == "three"


async def test_only_the_newest_links_work_until_revoked(store):
    for number in range(MOST_LINKS + 1):
        await change(store, extras={"links": {f"key{number}": b"file"}})
    assert (await store.link("key0"), await store.link("key1")) == (None, b"file")

    await change(store, revoke_links=True, extras={"links": {"fresh": b"file"}})
    assert (await store.link("key1"), await store.link("fresh")) == (None, b"file")


async def test_a_move_takes_the_table_and_its_waiting_replies(store):
    await change(store, "p:old", extras={"posts": [NewMail("p:old", [b"early"])]})

    for _ in range(2):
        assert await store.move_chat("p:old", "p:new", prefer_new=False, now=NOW) == ""
    await store.move_chat("p:new", "p:old", prefer_new=False, now=NOW)

    assert await table_of(store, "p:new") == await table_of(store, "p:old") == "old"
    [mail] = await store.commit(Commit(now=NOW, posts=[NewMail("p:old", [b"late"])]))
    assert (mail.chat, mail.entries) == ("p:new", [b"early", b"late"])


@pytest.mark.parametrize(
    ("prefer_new", "kept", "aside"), [(False, "old", "new"), (True, "new", "old")]
)
async def test_a_move_onto_another_table_sets_one_aside(store, prefer_new, kept, aside):
    for chat in ("p:old", "p:new"):
        await change(store, chat, wake_at=NOW)

    assert await store.move_chat("p:old", "p:new", prefer_new=prefer_new, now=NOW) == aside

    assert await store.timers(NOW, 9) == [(kept, NOW)]
    with pytest.raises(Conflict):
        await store.commit(Commit(now=NOW, change=Change(table=aside, version=1, state=b"late")))
    await store.commit(Commit(now=NOW, change=Change(table=aside, version=2, state=None)))
    assert await table_of(store, "p:new") == kept


async def test_a_named_lease_has_one_holder(store):
    assert await store.hold("poll", "a", 60)
    assert not await store.hold("poll", "b", 60)
    assert not await store.hold("poll", "b", 0)
    assert await store.hold("poll", "a", 0)
    assert await store.hold("poll", "b", 0.01)
    await asyncio.sleep(0.03)
    assert await store.hold("poll", "a", 60)
