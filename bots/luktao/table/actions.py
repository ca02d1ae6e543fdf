"""Actions, and the buttons that hold them until they are tapped."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from luktao.table.figure import Figure


class Action(Struct, omit_defaults=True):
    """A command and a value for each of its slots. It is checked again whenever it runs."""

    command: str
    slots: dict[str, Any] = {}
    """Characters stand here as their ids."""
    game: str = ""
    """The game whose command it is. Empty for one that all games share."""
    typed: str = ""
    """How it was asked for, to show to a GM who must approve it. Never read again."""

    @property
    def word(self) -> str:
        return self.command.partition("/")[0]

    def filled(self, **slots: object) -> "Action":
        return replace(self, slots=self.slots | {k: _as_ids(each) for k, each in slots.items()})


def action(command: str, /, **slots: object) -> Action:
    return Action(command).filled(**slots)


def _as_ids(value: object) -> object:
    if isinstance(value, list):
        return list(map(_as_ids, value))
    return value.id if isinstance(value, Figure) else value


class Choice(Struct, omit_defaults=True):
    """A button: its action, and for whom and when it counts."""

    label: str
    action: Action
    user: str = ""
    """Only this person may tap it. With `characters`, a GM who may tap it as well."""
    characters: tuple[int, ...] = ()
    """Only someone who plays one of these may tap it, and they act as that character."""
    wait: str = ""
    """It counts only while the game waits for this."""
    prompt: int = 0
    """The id that the wait, or the confirmation, had when the button was made."""
    first: Action | None = None
    """Runs before the action, as a step of its own."""
    discreet: bool = False
    """The chat is not shown who tapped it."""


class Offer(Struct, omit_defaults=True):
    """The buttons under one reply."""

    id: int
    at: float = 0
    choices: list[Choice] = []
    one_answer: bool = False
    """Tapping any of them spends them all."""
    message_id: str = ""
    topic: str = ""
