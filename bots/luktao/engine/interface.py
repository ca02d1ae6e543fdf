"""The game, as the service sees it: pure functions over a table's stored bytes."""

from collections.abc import Callable

from msgspec import Struct

from luktao.chat.events import Event
from luktao.chat.replies import Reply
from luktao.engine.outcome import Outcome, World
from luktao.table.codec import Unreadable, decode, decode_table
from luktao.table.game import Game


def holds_game(state: bytes) -> bool:
    """Whether a table has anything that its players would miss."""
    try:
        table = decode_table(state)
        characters = decode(table.game, Game).characters
    except Unreadable:
        return True
    saved_rolls = any(member.saved for member in table.members.values())
    return bool(characters or saved_rolls or table.story_bytes)


class Engine(Struct, frozen=True):
    decide: Callable[[bytes | None, Event, World], Outcome | None]
    apology: Callable[[bytes | None, Event], Reply | None]
    overflow_notice: Callable[[Reply], Reply]
    holds_game: Callable[[bytes], bool] = holds_game
