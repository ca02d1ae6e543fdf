"""The game, as the service sees it: pure functions over a table's stored bytes."""

from collections.abc import Callable

from msgspec import Struct

from luktao.chat.events import Event
from luktao.chat.replies import Reply
from luktao.engine.outcome import Outcome, World


def _always(state: bytes) -> bool:
    return True


class Engine(Struct, frozen=True):
    decide: Callable[[bytes | None, Event, World], Outcome | None]
    apology: Callable[[bytes | None, Event], Reply | None]
    overflow_notice: Callable[[Reply], Reply]
    holds_game: Callable[[bytes], bool] = _always
    """Whether a table has anything that its players would miss."""
