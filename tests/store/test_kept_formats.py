"""A table as each released format stored it, which every later version must play on from.

For a new format, `--rewrite` adds its files. It never replaces those that are kept.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from luktao.store.redis import RedisStore
from luktao.store.sqlite import SqliteStore
from luktao.table.codec import FORMAT
from tests.support.driver import Driver

KEPT = Path(__file__).parent / "kept"


class OnSqlite:
    suffix = "sql"

    def __init__(self, request):
        self._path = request.getfixturevalue("tmp_path") / "kept.sqlite3"

    def open(self):
        return SqliteStore(self._path)

    def dump(self):
        with closing(sqlite3.connect(self._path)) as database:
            return "\n".join(database.iterdump())

    def fill(self, dump):
        with closing(sqlite3.connect(self._path)) as database:
            database.executescript(dump)


class OnRedis:
    suffix = "redis"

    def __init__(self, request):
        self._url = request.getfixturevalue("empty_redis_url")
        self._client = request.getfixturevalue("redis_server").client

    def open(self):
        return RedisStore(self._url)

    def dump(self):
        commands = (self._writing(key) for key in sorted(self._client.keys()))
        return "\n".join(
            json.dumps(each, ensure_ascii=False, default=bytes.decode) for each in commands
        )

    def fill(self, dump):
        for command in dump.splitlines():
            self._client.execute_command(*json.loads(command))

    def _writing(self, key):
        client = self._client
        match client.type(key):
            case b"hash":
                return [
                    "HSET",
                    key,
                    *(part for pair in client.hgetall(key).items() for part in pair),
                ]
            case b"list":
                return ["RPUSH", key, *client.lrange(key, 0, -1)]
            case b"set":
                return ["SADD", key, *sorted(client.smembers(key))]
            case b"zset":
                scored = client.zrange(key, 0, -1, withscores=True)
                return ["ZADD", key, *(part for name, score in scored for part in (score, name))]
        return ["SET", key, client.get(key)]


def stop_in_mid_fight(table):
    table.say("ann", "/new สมชาย\nนักสืบ(4), นักพูด(3)")
    table.say("gm", "/npc โจร(3)\n/deadline 24h\n/fight")
    table.dice.chosen += [3, 4, 6, 4, 5, 1, 2]
    table.say("ann", "/attack โจร นักสืบ")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.parametrize("kind", [OnSqlite, OnRedis])
def test_a_kept_table_plays_on(kind, version, request):
    stored = kind(request)
    path = KEPT / f"format-{version}.{kind.suffix}"
    if version == FORMAT and not path.exists() and request.config.getoption("rewrite"):
        with Driver(store=stored.open()) as table:
            stop_in_mid_fight(table)
        path.write_text(stored.dump() + "\n", "utf-8")
    else:
        stored.fill(path.read_text("utf-8"))

    with Driver(store=stored.open()) as table:
        assert "โจร(2/3)" in table.say("ann", "/party").text
        assert "นักพูด(3)" in table.say_in_private("ann", "/sheet").text
        assert "โจร" in table.wait(25 * 3600).text
        table.say("gm", "/undo\n/undo")
        assert "โจร(3)" in table.say("ann", "/party").text
        assert "#2" in table.say("ann", "/roll 2d6").text
