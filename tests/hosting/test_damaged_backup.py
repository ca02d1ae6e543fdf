"""Damage inside a well-formed line of a backup."""

import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from luktao.store.protocol import Route
from tests.fakes.server import run_luktao
from tests.support.rolls import opened

KEPT = Path(__file__).parents[1] / "store/kept"


def in_state(old, new):
    def damage(record):
        state = b64decode(record["state"])
        assert old in state
        record["state"] = b64encode(state.replace(old, new)).decode()

    return damage


def in_the_journal(record):
    record["logs"]["journal"][0] = b64encode(b'{"at":"noon"}').decode()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "damage",
    [
        in_state(b"{", b"["),
        in_state(b'"full":4', b'"full":"4"'),
        in_state(b"risus", b"go"),
        in_the_journal,
    ],
    ids=["syntax", "sheet", "system", "journal"],
)
async def test_it_replaces_nothing_and_keeps_no_other_table_from_coming_back(
    tmp_path, version, damage
):
    good = KEPT / f"format-{version}/risus.backup"
    *lines, record, end = map(json.loads, good.read_text("utf-8").splitlines())
    other = json.loads(json.dumps(record)) | {"id": "other", "chat": "line:C2"}
    damage(record)
    lines += [other, record, end | {"tables": end["tables"] + 1}]
    (bad := tmp_path / "bad").write_text("\n".join(map(json.dumps, lines)))

    async def stored():
        async with opened("", tmp_path) as store:
            return [(await store.load(Route(table=each))).state for each in (record["id"], "other")]

    assert (await run_luktao(tmp_path, "restore", good)).returncode == 0
    before = await stored()

    done = await run_luktao(tmp_path, "restore", "--overwrite", bad)
    assert done.returncode == 1 and f"table {record['id']} cannot be read" in done.stderr
    assert await stored() == before

    done = await run_luktao(tmp_path, "restore", bad)
    assert done.returncode == 1 and f"cannot be read: {record['id']}" in done.stderr
    kept, other = await stored()
    assert kept == before[0] and other


async def test_a_damaged_table_does_not_hide_that_another_was_left_as_it_is(tmp_path):
    good = KEPT / "format-2/risus.backup"
    *lines, record, end = map(json.loads, good.read_text("utf-8").splitlines())
    lines += [record | {"id": "bad", "state": ""}, record | {"logs": {}}, end | {"tables": 2}]
    (mixed := tmp_path / "mixed").write_text("\n".join(map(json.dumps, lines)))
    await run_luktao(tmp_path, "restore", good)

    done = await run_luktao(tmp_path, "restore", mixed)

    assert "cannot be read: bad" in done.stderr and "may be newer: 1" in done.stderr
