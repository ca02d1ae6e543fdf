import json

import pytest

from luktao.store.backup import BadBackup, Restored, backup, restore
from luktao.store.protocol import Change, Commit, Route, Signposts, TableRecord
from luktao.store.sqlite import SqliteStore

GAME = TableRecord("a", "p:new", b'{"x":1}', 12.5, {"journal": [b"1", b"2"]}, ["p:ann", "p:bo"])
SET_ASIDE = TableRecord("b", "", b"{}", None, {}, ["p:ann"])
SIGNPOSTS = Signposts({"p:old": "p:new"}, {"p:ann": "a", "p:bo": ""})


@pytest.fixture
async def saved(tmp_path):
    source = SqliteStore(None)
    await source.put_signposts(SIGNPOSTS)
    for record in (GAME, SET_ASIDE):
        await source.put_table(record, overwrite=False)
    path = tmp_path / "games.backup"
    assert await backup(source, path) == 2
    await source.close()
    return path


async def test_a_backup_comes_back_the_same_from_either_store(store, saved, tmp_path):
    steps = []
    assert await restore(store, saved, lambda *step: steps.append(step)) == Restored(written=2)

    assert steps == [(1, 2), (2, 2)]
    assert await store.dump_table("a") == GAME
    assert await store.timers(99, 9) == [("a", 12.5)]
    assert (await store.load(Route("p:old"))).table == "a"
    assert (await store.load(Route("p:ann", "p:ann"))).table == "a"
    assert await restore(store, saved) == Restored(unchanged=2)
    await backup(store, tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


async def test_a_game_played_since_is_kept_unless_overwritten(store, saved):
    await restore(store, saved)
    await store.commit(Commit(now=1, change=Change(table="a", version=1, state=b"newer")))

    assert await restore(store, saved) == Restored(unchanged=1, kept=1)
    assert (await store.load(Route("p:new"))).state == b"newer"

    assert await restore(store, saved, overwrite=True) == Restored(written=1, unchanged=1)
    assert await store.dump_table("a") == GAME
    assert (await store.load(Route("p:new"))).version > 2


async def test_another_game_in_the_same_chat_is_never_erased(store, saved):
    await store.put_table(TableRecord("c", "p:new", b"other", None, {}, []), overwrite=False)
    assert (await restore(store, saved)).kept == 1

    await restore(store, saved, overwrite=True)

    assert (await store.load(Route("p:new"))).table == "a"
    assert (await store.dump_table("c")).state == b"other"


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[:3] + lines[4:], "lines missing"),
        (lambda lines: [*lines[:3], b"{]\n", *lines[4:]], "line 4"),
        (lambda lines: [b'{"luktao_backup":2}\n', *lines[1:]], "newer"),
        (lambda lines: [b"notes"], "not a Luktao backup"),
        (lambda lines: [b"".join(lines).decode().encode("utf-16")], "not UTF-8"),
        (
            lambda lines: [json.dumps(json.loads(each), indent=2).encode() for each in lines],
            "indent",
        ),
    ],
)
async def test_a_bad_file_restores_nothing(store, saved, damage, told):
    saved.write_bytes(b"".join(damage(saved.read_bytes().splitlines(keepends=True))))
    with pytest.raises(BadBackup, match=told):
        await restore(store, saved)
    assert await store.table_ids() == []


async def test_a_backup_saved_again_by_an_editor_reads(store, saved):
    spaced = (f"  {json.dumps(json.loads(line))}\n\n" for line in saved.read_text().splitlines())
    saved.write_text("".join(spaced), "utf-8-sig", newline="\r\n")
    assert await restore(store, saved) == Restored(written=2)
    assert await store.dump_table("a") == GAME
    assert await backup(store, saved) == 2


async def test_a_backup_replaces_only_another_backup(store, saved, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(BadBackup):
        await backup(store, notes)
    assert notes.read_text() == "mine"
    assert await backup(store, saved) == 0
