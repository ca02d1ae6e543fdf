"""A table that comes back from a backup, which may be behind what its group has seen."""

from contextlib import suppress

from msgspec import Raw

from luktao.engine.upgrade import open_table
from luktao.play.rulebook import Rulebook
from luktao.play.system import AnySystem
from luktao.table.actions import Offer
from luktao.table.codec import Unreadable, decode, encode, summary
from luktao.table.facts import Entry
from luktao.table.logs import JOURNAL, OFFERS, PRIVATE_OFFERS, STORY, UNDO, Logs
from luktao.table.undo import UndoStep
from luktao.table.world import LogTail, World

_KINDS: dict[str, type[object]] = {
    JOURNAL: Entry,
    STORY: Entry,
    UNDO: UndoStep,
    OFFERS: Offer,
    PRIVATE_OFFERS: Offer,
}


def require_readable(
    rulebook: Rulebook[AnySystem], state: bytes, stored_logs: dict[str, list[bytes]]
) -> None:
    """Raises `Unreadable` unless all of it opens: the table, its game and every entry."""
    fetched: dict[object, object] = {LogTail(log): stored_logs.get(log, []) for log in _KINDS}
    world = World("", 0, lambda sides, kept: 1, fetched)
    logs = Logs(world)
    try:
        table = open_table(rulebook, state, world, logs)
        decode(table.game, rulebook.systems[table.system].game_type)
        for log, kind in _KINDS.items():
            logs.read(log, kind)
    except (LookupError, ValueError, TypeError) as error:
        raise Unreadable(repr(error)) from error


def as_restored(state: bytes, replaced: bytes | None) -> bytes:
    """Mark a backup's table as restored. Its roll numbers go on from the replaced table's."""
    last = rolls = summary(state).rolls
    with suppress(Unreadable):
        rolls = max(rolls, summary(replaced).rolls if replaced else 0)
    fields = decode(state, dict[str, Raw])
    # The backup may hold links that have since been revoked.
    fields.pop("board_links", None)
    return encode(fields | {"rolls": rolls, "restored_at_roll": last})
