"""The `luktao` command. Each subcommand imports only what it needs, so that it starts quickly."""

import asyncio
import gc
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import click
from msgspec.structs import replace

from luktao import __version__
from luktao.chat.platform import StoreDown
from luktao.host.config import load_config
from luktao.host.errors import SetupError
from luktao.host.storage import opened_store
from luktao.store import Store, StoreUnusable
from luktao.store import backup as backups

T = TypeVar("T")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Referee tabletop role-playing games on LINE and Telegram, in Thai or English.

    With no command, serve if a platform is set up, and otherwise play in the terminal. Settings
    come from the environment or from .env.
    """
    context.with_resource(_errors_as_one_line())
    if context.invoked_subcommand is None:
        if load_config().has_platform:
            context.invoke(serve)
        else:
            context.invoke(play, hint=True)


@main.command()
@click.option("--require-redis", is_flag=True, help="Refuse to keep tables on the local disk.")
def serve(require_redis: bool) -> None:
    """Answer LINE and Telegram."""
    config = load_config()
    if require_redis:
        config = replace(config, luktao_require="redis")
    config.check_for_serving()
    # Imports make many objects and no garbage. `serving.serve` turns the collector back on.
    gc.disable()
    from luktao.host import log_output, serving

    log_output.configure_logs(config.secrets)
    with asyncio.Runner(loop_factory=_fastest_loop) as runner:
        runner.run(serving.serve(config))


@main.command()
@click.option("--fresh", is_flag=True, help="Use a throw-away table.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each input.")
def play(fresh: bool, as_json: bool, hint: bool = False) -> None:
    """Play at a table in the terminal, from the keyboard or a pipe."""
    from luktao.host.terminal_board import TerminalBoard
    from luktao.platforms.terminal.play import run
    from luktao.rulebook import ENGINE

    sys.exit(run(load_config().data_dir, fresh, as_json, ENGINE, TerminalBoard, hint=hint))


@main.command()
def setup() -> None:
    """Connect LINE and Telegram. Without a terminal, it asks nothing and uses what is set."""
    from luktao.host.setup import set_up

    sys.exit(0 if set_up() else 1)


@main.command()
def doctor() -> None:
    """Check the store, every table, the tokens, the webhooks and what LINE accepts."""
    from luktao.host.doctor import examine
    from luktao.host.findings import report

    sys.exit(0 if asyncio.run(report(examine(load_config()))) else 1)


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write every table to FILE. The server may keep running."""

    async def write(store: Store) -> None:
        if not await store.table_ids():
            raise SetupError(
                f"{store.description} has no tables, so nothing was written."
                " Check REDIS_URL and LUKTAO_DATA_DIR."
            )
        with _progress("Backing up") as progress:
            tables = await backups.backup(store, file, progress)
        click.echo(f"Tables backed up from {store.description} to {file}: {tables}.")

    try:
        _with_store(write)
    except OSError as error:
        raise SetupError(f"Cannot write {file} ({error.strerror}).") from None


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace tables that differ from the backup's.")
def restore(file: Path, overwrite: bool) -> None:
    """Put every table in FILE into the store."""
    from luktao.engine.restoring import as_restored, require_readable
    from luktao.rulebook import RULEBOOK

    check = partial(require_readable, RULEBOOK)

    async def read(store: Store) -> backups.Restored:
        with _progress("Restoring") as progress:
            done = await backups.restore(
                store, file, progress, overwrite=overwrite, check=check, revive=as_restored
            )
        click.echo(
            f"Tables restored to {store.description}: {done.written}."
            f" Already the same: {done.unchanged}."
        )
        return done

    try:
        done = _with_store(read, to_keep_games=True)
    except OSError as error:
        raise SetupError(f"Cannot read {file} ({error.strerror}).") from None
    faults = []
    if done.damaged:
        faults.append(f"Left out, because they cannot be read: {', '.join(done.damaged)}.")
    if kept := done.kept:
        faults.append(
            f"Tables left as they are, because the store's game differs and may be newer: {kept}."
            " Add --overwrite to replace them."
        )
    if faults:
        raise SetupError(" ".join(faults))


@main.command()
def tables() -> None:
    """List every table with its chat, size and last use, largest first."""
    from luktao.host.inventory import in_columns, list_tables

    async def show(store: Store) -> None:
        listings = await list_tables(store)
        click.echo(in_columns(listings) if listings else f"{store.description} has no tables.")

    _with_store(show)


@main.command()
@click.argument("table")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(table: str, yes: bool) -> None:
    """Erase TABLE for good. Give its id or its chat, as `luktao tables` prints them."""
    from luktao.host.inventory import Listing, erase_table, find_table, in_columns

    async def find(store: Store) -> Listing:
        if listing := await find_table(store, table):
            return listing
        raise SetupError(f"{store.description} has no table {table}. See `luktao tables`.")

    listing = _with_store(find)
    click.echo(in_columns([listing]))
    if not yes:
        click.confirm("Erase this table, with its characters, history and story?", abort=True)
    _with_store(lambda store: erase_table(store, listing, time.time()))
    click.echo("Erased.")


def _with_store(job: Callable[[Store], Awaitable[T]], *, to_keep_games: bool = False) -> T:
    async def run() -> T:
        async with opened_store(load_config(), to_keep_games=to_keep_games) as store:
            return await job(store)

    return asyncio.run(run())


def _fastest_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


@contextmanager
def _errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except (StoreUnusable, backups.BadBackup) as error:
        raise SetupError(str(error)) from None
    except StoreDown as error:
        raise SetupError(f"The store failed ({error}). Run `luktao doctor`.") from None


@contextmanager
def _progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """The bar starts with the first table, which is when the total is known."""
    with ExitStack() as stack:
        bar = None

        def advance(_done: int, total: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(
                click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
            )
            bar.update(1)

        yield advance
