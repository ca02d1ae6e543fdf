"""Every command, typed exactly, typed loosely and tapped, in each game, size of table and store.

    .venv/bin/python -m benchmarks.commands

Exact lines are the help's examples, loose ones are the reader's, and a tap is of each answer's
first button. Each figure is this process's CPU to load, decide, commit and lay out one command, on
whichever platform's layout costs most. HTTP is left out, being the same for all of them.
"""

import asyncio
import gc
import json
import re
import statistics
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

import click
from msgspec.structs import replace

from benchmarks.tables import fill_up
from luktao.platforms.line import messages as line
from luktao.platforms.telegram import messages as telegram
from luktao.platforms.terminal import screen
from luktao.play.rulebook import help_id
from luktao.reading import reader
from luktao.rulebook import RULEBOOK
from luktao.store.protocol import Change, Commit
from luktao.store.redis import RedisStore
from luktao.store.sqlite import SqliteStore
from luktao.table.logs import JOURNAL, STORY, LogEdit
from luktao.text.catalog import LOCALE_DIR, languages
from tests.support.driver import Driver
from tests.support.redis_server import RedisServer

SHEETS = {
    "risus": ("Detective(4), Talker(3), Cook(2)\nLucky shots: 3", "Bandit(3)"),
    "status": ("HP 3 SP 2 Str 2\nItems: Rifle atk 3, Rope", "Bandit HP 4 Str 2 Acc 1"),
    "free": ("HP 12 AC 14 Str +2\nItems: Rope", "Bandit HP 7 AC 12"),
}
STAND_INS = {"pc": "Bo", "npc": "Bandit1", "cliche": "Cook", "skill": "Cook", "item": "Rope"}
STAND_INS |= {"counter": "Gold", "stat": "Str", "n": "3", "dice": "2d6"}
LONG_LOG = 15_000
LAYOUTS = (
    lambda reply: json.dumps(line.pack([reply], (), plain=False)),
    lambda reply: json.dumps(
        telegram.pack([replace(reply, place=replace(reply.place, chat="1"), quote="")], plain=False)
    ),
    lambda reply: list(screen.as_lines(reply, lambda file: Path(file.name))),
)


@dataclass
class Timing:
    way: str
    text: str
    cpu_ms: float
    loop_stall_ms: float
    """The longest that the event loop went without a turn. SQLite's work is part of it."""
    redis_stall_ms: float


def seat(table, system, large):
    """Gives the state at peace, and in a fight."""
    sheet, npc = SHEETS[system]
    names = ["Ann", "Bo", "John", *(f"Player{number}" for number in range(47 if large else 0))]
    table.say("gm", f"/lang en\n/gm\n/game {system}\n/story start")
    for name in names:
        table.say(name.lower(), f"/new {name}\n{sheet}")
    table.say("gm", f"/npc {npc} x{50 if large else 2}\n/count Gold 50")
    if large:
        fill_up(table, system, "gm", [name.lower() for name in names[3:]])
    table.say("ann", "She looks around the room, and at each of the doors in turn.\n/roll 3d6")
    if large:
        logs = {name: LogEdit(append=table.log(name)[-1:] * LONG_LOG) for name in (JOURNAL, STORY)}
        put_back(table, table.state, logs)
    peace = table.state
    table.say("gm", "/fight")
    return peace, table.state


def put_back(table, state, logs=None):
    now = table.stored()
    change = Change(table=now.table, version=now.version, state=state, logs=logs or {})
    table.run(table.store.commit(Commit(now=0, change=change)))


def exact_lines(system):
    t = languages()["en"]
    for word, command in RULEBOOK.listed(system).items():
        for example in t(f"{help_id(system, word)}.examples").splitlines():
            yield "gm" if command.gm or " all" in example else "ann", example


def loose_lines(system):
    commands = RULEBOOK.listed(system)
    examples = (LOCALE_DIR / "th" / "examples.txt").read_text("utf-8")
    for word, lines in re.findall(r"^\[([a-z]+)[a-z ]*\]\n((?:.+\n)+)", examples, re.MULTILINE):
        speaker = "gm" if word in commands and commands[word].gm else "ann"
        yield speaker, f"/{lines.splitlines()[0].format_map(STAND_INS)}"


class Stopwatch:
    def __init__(self, table, redis):
        self._table, self._redis, self.timings = table, redis.client, []
        self._redis.config_set("slowlog-log-slower-than", 1000)

    def time(self, way, text, work, *arguments):
        turns = [time.perf_counter()]

        async def keep_time():
            while True:
                turns.append(time.perf_counter())
                await asyncio.sleep(0.002)

        async def start():
            return asyncio.create_task(keep_time())

        self._redis.slowlog_reset()
        ticking = self._table.run(start())
        spent, answer = cpu_ms(work, *arguments)
        turns.append(time.perf_counter())
        ticking.cancel()
        self._table.run(asyncio.wait([ticking]))
        replies = getattr(answer, "replies", ())
        spent += max(sum(cpu_ms(lay_out, each)[0] for each in replies) for lay_out in LAYOUTS)
        stall = max(later - earlier for earlier, later in pairwise(turns[1:])) * 1000
        slowest = max((each["duration"] for each in self._redis.slowlog_get(128)), default=0)
        self.timings.append(Timing(way, text, spent, stall, slowest / 1000))
        return answer


def cpu_ms(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return (time.process_time() - began) * 1000, result


@contextmanager
def as_when_serving():
    reader.load_ahead()
    gc.freeze()
    gc.set_threshold(5_000)
    yield
    gc.unfreeze()


def time_commands(system, size, store_name):
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder) as redis,
        as_when_serving(),
    ):
        store = RedisStore(redis.url) if store_name == "Redis" else SqliteStore(Path(folder, "db"))
        with Driver(store=store) as table:
            states, watch = seat(table, system, size == "largest"), Stopwatch(table, redis)
            for way, lines in ("exact", exact_lines(system)), ("loose", loose_lines(system)):
                for (speaker, text), state in product(lines, states):
                    put_back(table, state)
                    answer = watch.time(way, text, table.say, speaker, text)
                    buttons = [(e.place, b) for e in answer.replies for b in e.buttons if b.data]
                    if buttons and way == "exact":
                        tapped = f"{text} → {buttons[0][1].label}"
                        watch.time("tapped", tapped, table.press, speaker, *buttons[0])
            time_whole_table(table, watch)
    return watch.timings


def time_whole_table(table, watch):
    """What an import or a restore writes, and what `/forget table` erases."""
    store = table.store
    record = table.run(store.dump_table(table.stored().table))
    erasure = Change(table=record.id, version=table.stored().version, state=None)
    for text, change in ("erasing the table", erasure), ("writing the table", record.as_change()):
        watch.time("whole", text, table.run, store.commit(Commit(now=0, change=change)))


def worst(timings, figure, most=1):
    ranked = sorted(timings, key=lambda each: getattr(each, figure))
    named = {each.text[:40]: getattr(each, figure) for each in ranked}
    dearest = sorted(named, key=named.get, reverse=True)[:most]
    return ", ".join(f"`{text}` {named[text]:.0f}" for text in dearest)


@click.command()
@click.option("--most", default=3, show_default=True, help="How many commands to name.")
@click.option("--game", "systems", multiple=True, default=tuple(SHEETS))
@click.option("--size", "sizes", multiple=True, default=("small", "largest"))
@click.option("--store", "stores", multiple=True, default=("Redis", "SQLite"))
def main(most, systems, sizes, stores):
    columns = "Median ms: exact, loose, tapped | Most ms | Loop's stall ms | Redis's stall ms"
    click.echo(f"| Game | Table | Store | {columns} |\n" + "|---" * 7 + "|")
    for case in product(systems, sizes, stores):
        timings = time_commands(*case)
        medians = (
            statistics.median(each.cpu_ms for each in timings if each.way == way)
            for way in ("exact", "loose", "tapped")
        )
        figures = (worst(timings, e, most) for e in ("cpu_ms", "loop_stall_ms", "redis_stall_ms"))
        click.echo(f"| {' | '.join([*case, ', '.join(f'{ms:.1f}' for ms in medians), *figures])} |")


if __name__ == "__main__":
    main()
