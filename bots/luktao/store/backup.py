"""Every table in one file, from either store into either.

The file is JSON Lines: a header, the signposts, a line for each table, and a closing count.
States and log entries keep their stored bytes, in base64, so they stay under the table codec.
"""

from collections.abc import Callable, Iterator
from os import fsync
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TextIO

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from luktao.store.protocol import Signposts, Store, TableRecord
from luktao.table.codec import Unreadable

FORMAT = 1

Progress = Callable[[int, int], None]
"""Told how many tables are done, and of how many."""
Check = Callable[[bytes, dict[str, list[bytes]]], None]
"""Raises `Unreadable` for a state and logs that could not be played."""
Revive = Callable[[bytes, bytes | None], bytes]
"""From a backup's state, and the one that it replaces, to the state to store."""


class BadBackup(Exception):
    """Says in one line what is wrong with the file. The store is untouched."""


class Restored(Struct):
    written: int = 0
    unchanged: int = 0
    kept: int = 0
    """Tables left alone, because the store has a different game under their id or in their chat."""
    damaged: list[str] = []
    """The tables that were left out."""


class _Header(Struct):
    luktao_backup: int


class _End(Struct, tag="end"):
    tables: int


async def backup(store: Store, path: Path, progress: Progress | None = None) -> int:
    """Return the number of tables. An earlier backup is replaced only once this one is whole."""
    _refuse_to_replace_other_files(path)
    tables, written = await store.table_ids(), 0
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        draft = Path(file.name)
        try:
            file.write(_line(_Header(FORMAT)) + _line(await store.dump_signposts()))
            for done, table in enumerate(tables, 1):
                if record := await store.dump_table(table):
                    file.write(_line(record))
                    written += 1
                if progress:
                    progress(done, len(tables))
            file.write(_line(_End(written)))
            file.flush()
            fsync(file.fileno())
            file.close()
            draft.replace(path)  # noqa: ASYNC240
        finally:
            file.close()
            draft.unlink(missing_ok=True)  # noqa: ASYNC240
    return written


async def restore(
    store: Store,
    path: Path,
    progress: Progress | None = None,
    *,
    overwrite: bool = False,
    check: Check = lambda state, logs: None,
    revive: Revive = lambda state, replaced: state,
) -> Restored:
    """A game that is already in the store may be the newer one, so it stays unless `overwrite`."""
    # Reading the file through once finds any damage before anything is written.
    result, done, total = Restored(), 0, 0
    for record in _read(path):
        if isinstance(record, TableRecord):
            total += 1
            try:
                check(record.state, record.logs)
            except Unreadable as error:
                result.damaged.append(record.id)
                if overwrite:
                    raise BadBackup(
                        f"In {path}, table {record.id} cannot be read: {error}."
                        " Without --overwrite, the other tables are restored."
                    ) from None
    for record in _read(path):
        if isinstance(record, Signposts):
            await store.put_signposts(record)
            continue
        done += 1
        if record.id in result.damaged:
            continue
        current = await store.dump_table(record.id)
        revived = replace(record, state=revive(record.state, current.state if current else None))
        if current in (record, revived):
            result.unchanged += 1
        elif await store.put_table(revived, overwrite=overwrite):
            result.written += 1
        else:
            result.kept += 1
        if progress:
            progress(done, total)
    return result


def _line(record: Struct) -> bytes:
    return json.encode(record) + b"\n"


def _refuse_to_replace_other_files(path: Path) -> None:
    if path.exists() and path.stat().st_size:
        try:
            next(_read(path))
        except BadBackup:
            raise BadBackup(
                f"{path} exists and is not a Luktao backup. Choose another name."
            ) from None


def _read(path: Path) -> Iterator[Signposts | TableRecord]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            _check_header(path, file)
            yield from _records(path, file)
    except UnicodeDecodeError:
        raise BadBackup(
            f"{path} is not UTF-8 text. If it is a backup that was saved again, save it as UTF-8."
        ) from None


def _check_header(path: Path, file: TextIO) -> None:
    first = file.readline(1000)
    try:
        version = json.decode(first, type=_Header).luktao_backup
    except DecodeError:
        if '"luktao_backup"' not in first + file.read(1000):
            raise BadBackup(f"{path} is not a Luktao backup.") from None
        raise BadBackup(
            f"{path} has been re-indented, and a backup needs each record on a line of its own."
            " `jq -c . FILE` prints it that way."
        ) from None
    if version > FORMAT:
        raise BadBackup(f"{path} was made by a newer Luktao. Upgrade this one to restore it.")


def _records(path: Path, file: TextIO) -> Iterator[Signposts | TableRecord]:
    decoder = json.Decoder(Signposts | TableRecord | _End)
    tables = 0
    for number, line in enumerate(file, 2):
        if line.isspace():
            continue
        try:
            record = decoder.decode(line)
        except DecodeError as error:
            raise BadBackup(f"{path} is damaged at line {number}: {error}") from None
        if isinstance(record, _End):
            if record.tables == tables and not file.read().strip():
                return
            break
        tables += isinstance(record, TableRecord)
        yield record
    raise BadBackup(f"{path} is cut short, or has lines missing or added.")
