"""`luktao play`. It keeps a store of its own, so chosen dice never reach a live chat."""

import sys
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from pathlib import Path

import click

from luktao.engine.interface import Engine
from luktao.platforms.terminal import entries, screen
from luktao.platforms.terminal.background import Background, Board
from luktao.platforms.terminal.clock import Clock
from luktao.platforms.terminal.errors import BadLine
from luktao.platforms.terminal.script import Script, directive_of, is_answered
from luktao.platforms.terminal.table import Answer, TerminalTable
from luktao.store.protocol import Store
from luktao.store.sqlite import SqliteStore

BANGKOK = timezone(timedelta(hours=7))


def run(
    data_dir: Path,
    fresh: bool,
    as_json: bool,
    engine: Engine,
    board_for: Callable[[Store, Clock], Board],
    *,
    hint: bool = False,
) -> int:
    """Play until the input ends, and return the exit status. `hint` says how to connect a chat."""
    store = SqliteStore(None if fresh else data_dir / "terminal.sqlite3")
    # The clock stays where it was moved to, or a saved game's timers would lie in the future.
    clock_file = data_dir / "terminal.clock"
    clock = Clock(stopped_at=_noon_today()) if fresh else Clock(ahead=_read_ahead(clock_file))
    board = board_for(store, clock)
    # A script in a file is over before anyone could open a link, so its board is a file too.
    stays_open = sys.stdin.isatty() or not sys.stdin.seekable()
    table = TerminalTable(store, engine, clock, board.address if stays_open else None)
    background = Background(table.loop, board)
    try:
        if hint:
            click.secho(table.language()("play.how_to_connect"), dim=True, err=True)
        return _play(Script(table, Path.cwd()), as_json, background)
    finally:
        background.close()
        table.close()
        if clock.ahead and not fresh:
            clock_file.write_text(f"{clock.ahead}\n")


def _play(script: Script, as_json: bool, background: Background) -> int:
    at_keyboard = sys.stdin.isatty()
    status = 0

    def show(answer: Answer) -> None:
        if as_json:
            click.echo(screen.as_json(answer, script.save).encode())
            return
        for reply in answer.replies:
            click.echo("\n".join(screen.as_lines(reply, script.save, click.style)) + "\n")

    if at_keyboard and not as_json:
        click.echo(script.table.language()("play.welcome") + "\n")
        if script.table.stored().state is None:
            show(script.table.add_bot())
    prompt = None if as_json else (lambda: _prompt(script))
    lines = entries.from_keyboard(prompt) if at_keyboard else entries.from_pipe()
    for number, entry in background.between(lines):
        if directive_of(entry) in ("quit", "exit") or entry.strip() == ":q":
            break
        try:
            if directive_of(entry) == "help":
                click.echo(script.table.language()("play.guide"), err=as_json)
            elif answer := script.run(entry):
                show(answer)
        except BadLine as error:
            say = script.table.language()
            fault = error.worded(say)
            click.echo(
                say("play.at_line", number=number, fault=fault) if number else fault, err=True
            )
            status = 0 if at_keyboard else 1
            if as_json and is_answered(entry):
                show(Answer([], []))
    return status


def _prompt(script: Script) -> str:
    table = script.table
    where = "private" if table.in_private else table.group.topic and f"topic {table.group.topic}"
    return f"({where}) {script.speaker}> " if where else f"{script.speaker}> "


def _noon_today() -> float:
    return datetime.now(BANGKOK).replace(hour=12, minute=0, second=0, microsecond=0).timestamp()


def _read_ahead(clock_file: Path) -> float:
    try:
        return float(clock_file.read_text())
    except (FileNotFoundError, ValueError):
        return 0
