"""A table that comes back from a backup, which may be behind what its group has seen."""

from contextlib import suppress

from msgspec import Raw

from luktao.table.codec import Unreadable, decode, encode, summary


def as_restored(state: bytes, replaced: bytes | None) -> bytes:
    """Its group will be told, and its roll numbers go on from those of the table it replaces."""
    last = rolls = summary(state).rolls
    with suppress(Unreadable):
        rolls = max(rolls, summary(replaced).rolls if replaced else 0)
    return encode(decode(state, dict[str, Raw]) | {"rolls": rolls, "restored_at_roll": last})
