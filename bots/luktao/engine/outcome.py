"""What goes into `decide` beside the event, and what comes out to be committed."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from luktao.chat.replies import Reply

DiceSource = Callable[[int, int], int]
"""Takes a number of sides, and how many dice this event has kept so far, and gives a face."""


class World(Struct, frozen=True):
    table_id: str
    now: float
    dice: DiceSource
    fetched: Mapping[object, object]
    """The answer to each `Need` raised so far."""
    live: bool = True
    """Whether people are held to a number of commands a minute."""


class LogEdit(Struct):
    """Applied in the order of its fields."""

    clear: bool = False
    drop_newest: int = 0
    append: list[bytes] = []
    keep_newest: int = 0
    """0 keeps everything."""


class Outcome(Struct, kw_only=True):
    state: bytes | None
    """None erases the table, with its logs, timer, links and memberships."""
    replies: list[Reply]
    logs: dict[str, LogEdit]
    wake_at: float | None
    """When the table next wants a `Tick`. Replaces any earlier time."""
    faces: list[int]
    joined: list[str]
    """Users who can now reach this table from a private chat."""
    left: list[str]
    chosen_table: str | None = None
    """Where the sender's private chat leads from now on. Empty for its own table."""
    revoke_links: bool = False
    buttons_spent: bool = False
