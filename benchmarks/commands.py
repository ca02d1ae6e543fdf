"""Every example in the help, on a small table and the largest, on both stores, for each platform.

    .venv/bin/python -m benchmarks.commands

Each figure is this process's CPU to load, decide, commit and lay out one command. HTTP is left
out, being the same for all of them.
"""

import asyncio
import json
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import click
from msgspec.structs import replace

from luktao.platforms.line import messages as line
from luktao.platforms.telegram import messages as telegram
from luktao.platforms.terminal import screen
from luktao.play.rulebook import help_id
from luktao.rulebook import RULEBOOK
from luktao.store.protocol import Change, Commit
from luktao.store.redis import RedisStore
from luktao.store.sqlite import SqliteStore
from luktao.table import limits
from luktao.table.logs import LogEdit
from luktao.text.catalog import languages
from tests.support.driver import Driver
from tests.support.redis_server import RedisServer

CLICHES = ", ".join(f"Calling number {number} of thirty(4)" for number in range(27))
SHEETS = {
    "risus": (
        "Detective(4), Talker(3), Cook(2)\nLucky shots: 3",
        f", {CLICHES}",
        "Bandit(3)",
    ),
    "status": ("HP 3 SP 2 Str 2", "\nItems: Rifle atk 3, Rope", "Drone HP 4 Str 2 Acc 1"),
}
LAYOUTS = {
    "LINE": lambda reply: json.dumps(line.pack([reply], (), plain=False)),
    "Telegram": lambda reply: json.dumps(
        telegram.pack([replace(reply, place=replace(reply.place, chat="1"), quote="")], plain=False)
    ),
    "terminal": lambda reply: list(screen.as_lines(reply, lambda file: Path(file.name))),
}
REPEATS = 3


def seat(table, system, large):
    sheet, more, npc = SHEETS[system]
    head, _, tail = sheet.partition("\n")
    sheet = f"{head}{more}\n{tail}" if large else sheet
    names = ["Ann", "Bo", "John", *(f"Player{number}" for number in range(97 if large else 0))]
    table.say("gm", "/lang en\n/gm\n/story start")
    for name in names:
        table.say(name.lower(), f"/new {name}\n{sheet}")
    table.say("gm", f"/npc {npc} x{limits.CHARACTERS - len(names) if large else 2}")
    table.say("ann", "She looks around.\n/roll 3d6")
    if large:
        logs = {name: table.log(name)[-1:] * 10_000 for name in ("journal", "story")}
        put_back(table, table.state, {name: LogEdit(append=log) for name, log in logs.items()})
    peace = table.state
    table.say("gm", "/fight")
    return peace, table.state


def put_back(table, state, logs=None):
    now = table.stored()
    change = Change(table=now.table, version=now.version, state=state, logs=logs or {})
    table.run(table.store.commit(Commit(now=0, change=change)))


def cpu_ms(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return (time.process_time() - began) * 1000, result


def longest_stall_ms(table, *said):
    """The longest that the event loop goes without a turn while a command runs."""
    turns = []

    async def keep_time():
        while True:
            turns.append(time.perf_counter())
            await asyncio.sleep(0.001)

    clock = table.run(_started(keep_time()))
    table.say(*said)
    turns.append(time.perf_counter())
    clock.cancel()
    return max(later - earlier for earlier, later in pairwise(turns)) * 1000


async def _started(work):
    return asyncio.create_task(work)


def time_examples(table, system, states):
    """Each example's cost on each platform, in whichever of peace and a fight it costs more."""
    t = languages()["en"]
    for word, command in RULEBOOK.listed(system).items():
        for example in t(f"{help_id(system, word)}.examples").splitlines():
            costs, stall = dict.fromkeys(LAYOUTS, 0.0), 0
            speaker = "gm" if command.gm or " all" in example else "ann"
            for state in states:
                samples = []
                for _ in range(REPEATS):
                    put_back(table, state)
                    samples.append(cpu_ms(table.say, speaker, example))
                spent, answer = min(samples, key=lambda sample: sample[0])
                for platform, lay_out in LAYOUTS.items():
                    laid_out = sum(cpu_ms(lay_out, reply)[0] for reply in answer.replies)
                    costs[platform] = max(costs[platform], spent + laid_out)
                put_back(table, state)
                stall = max(stall, longest_stall_ms(table, speaker, example))
            yield example, costs, stall


def summary(timed, worst):
    medians = (statistics.median(costs[each] for _, costs, _ in timed) for each in LAYOUTS)
    ranked = sorted(((max(costs.values()), example) for example, costs, _ in timed), reverse=True)
    dearest = ", ".join(f"`{example}` {ms:.0f}" for ms, example in ranked[:worst])
    stall, stalled_by = max((stall, example) for example, _, stall in timed)
    return f"{', '.join(f'{ms:.1f}' for ms in medians)} | {dearest} | `{stalled_by}` {stall:.0f}"


@click.command()
@click.option("--worst", default=3, show_default=True, help="How many commands to name.")
def main(worst):
    click.echo(
        "| Game | Table | Store | Median ms: LINE, Telegram, terminal | Most ms | Stall ms |"
    )
    click.echo("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        for system in SHEETS:
            for size in ("small", "largest"):
                redis.client.flushall()
                stores = {
                    "SQLite": SqliteStore(Path(folder, f"{system}-{size}")),
                    "Redis": RedisStore(redis.url),
                }
                for name, store in stores.items():
                    with Driver(store=store) as table:
                        states = seat(table, system, size == "largest")
                        timed = list(time_examples(table, system, states))
                    click.echo(f"| {system} | {size} | {name} | {summary(timed, worst)} |")


main()
