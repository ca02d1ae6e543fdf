import gc
import os
import platform
import tempfile
from pathlib import Path

import click
import uvloop

from benchmarks import measures
from benchmarks.platforms import LeanLine, LeanTelegram
from benchmarks.rig import LUKTAO_SERVE, Rig
from tests.support.redis_server import RedisServer

MEASURES = ("start", "cpu", "throughput", "memory")


@click.command()
@click.argument("only", nargs=-1, type=click.Choice(MEASURES))
@click.option("--tables", default=5000, show_default=True, help="On each platform.")
@click.option("--commands", default=2000, show_default=True, help="In each sample of CPU.")
@click.option("--seconds", default=3.0, show_default=True, help="For each rate.")
@click.option("--soak", default=60.0, show_default=True, help="Seconds.")
def main(only, **sizes):
    """Measure the real server on one core, with a real Redis, and print a Markdown table."""
    click.echo(f"Python {platform.python_version()}, {os.cpu_count()} {platform.machine()} cores\n")
    click.echo("| Platform | Measure | Luktao | Stock SDK | Target | Met |\n" + "|---" * 6 + "|")
    # A full collection here would be counted as the server being slow.
    gc.set_threshold(10_000, 10, 1_000_000)
    with tempfile.TemporaryDirectory() as directory, RedisServer(directory) as redis:
        uvloop.run(run(Rig(Path(directory), redis), only or MEASURES, **sizes))


async def run(rig, wanted, tables, commands, seconds, soak):
    async with LeanLine() as line, LeanTelegram() as telegram:
        if "start" in wanted:
            await show("Both", measures.start_up(rig, (line, telegram)))
        if set(wanted) == {"start"}:
            return
        async with rig.server(LUKTAO_SERVE, line, telegram) as luktao:
            groups = [measures.Tables(each, tables) for each in (line, telegram)]
            for each in groups:
                await each.create(luktao)
                label = each.platform.label
                if "cpu" in wanted:
                    await show(label, measures.cpu(rig, luktao, each, commands))
                if "throughput" in wanted:
                    await show(label, measures.throughput(rig, luktao, each, seconds))
            if "memory" in wanted:
                await show("Both", measures.memory(luktao, groups, soak))


async def show(label, rows):
    async for row in rows:
        cells = label, row.measure, row.ours, row.yardstick, row.target, "yes" if row.met else "NO"
        click.echo(f"| {' | '.join(cells)} |")


main()
