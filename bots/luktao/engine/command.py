"""How a feature or a game declares what it does.

One declaration feeds permissions, help, Telegram's menu and the command reference.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack

from luktao.chat.events import Event
from luktao.table.table import Table

if TYPE_CHECKING:
    from luktao.engine.context import AnyContext

Handler = Callable[[Any], None]
"""Takes a `Context`: any system's for a feature, and its own for a game."""
HandlerT = TypeVar("HandlerT", bound=Handler)

Section = Literal["dice", "characters", "play", "gm", "post", "table"]


class Fit(Enum):
    """How much of its arguments a command must understand, if the line was meant for it."""

    CERTAIN = "nothing"
    GLUED = "the tail that is glued to the command's word"
    WHOLE = "all of them"


class Reading(NamedTuple):
    command: str
    text: str
    fit: Fit = Fit.CERTAIN
    could_be_emote: bool = False
    """Typed as a word that role-players also use to act, which every Thai word is."""
    needs_whole_post: bool = False
    """Counts only if its line is all that the message says."""


Spotter = Callable[[str], list[Reading]]
"""Finds commands in a line of text that does not begin with a command's word."""


class Traits(TypedDict, total=False):
    gm: bool
    seats_gm: bool
    private: bool
    wary: bool
    takes_sheet: bool
    picks_system: bool
    applies: Callable[[AnyContext], object]


@dataclass(frozen=True)
class Command:
    id: str
    run: Handler
    section: Section | None
    """Where help lists it. None for a command that has no word."""
    help: str
    """The stem of its catalog messages."""
    gm: bool = False
    seats_gm: bool = False
    """Success makes the speaker the GM, if nobody is."""
    private: bool = False
    """May reach a group's table from a private chat."""
    wary: bool = False
    """Its Thai word is also everyday talk, so with chatter after it, it only offers a button."""
    takes_sheet: bool = False
    """The lines below it are its own."""
    picks_system: bool = False
    """At a table with no system yet, it goes to the system whose terms it uses."""
    applies: Callable[[AnyContext], object] | None = None
    """Runs before permissions, to raise `NothingToActOn` for what may be only an emote."""


class Listener(NamedTuple):
    kind: type[Event]
    when: Callable[[Table], bool]
    run: Handler


@dataclass
class Feature:
    """Commands, and other ways to react, that belong together."""

    help: str = "help"
    commands: dict[str, Command] = field(default_factory=dict)
    spotters: list[Spotter] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)

    def command(
        self, command_id: str, section: Section | None, **traits: Unpack[Traits]
    ) -> Callable[[HandlerT], HandlerT]:
        def declare(run: HandlerT) -> HandlerT:
            stem = f"{self.help}.{command_id}"
            self.commands[command_id] = Command(command_id, run, section, stem, **traits)
            return run

        return declare

    def spotter(self, spot: Spotter) -> Spotter:
        self.spotters.append(spot)
        return spot

    def on(
        self, kind: type[Event], when: Callable[[Table], bool] = bool
    ) -> Callable[[HandlerT], HandlerT]:
        """Listeners run after the event's commands."""

        def declare(run: HandlerT) -> HandlerT:
            self.listeners.append(Listener(kind, when, run))
            return run

        return declare

    @classmethod
    def of(cls, *parts: Feature) -> Feature:
        whole = cls()
        for part in parts:
            whole.commands |= part.commands
            whole.spotters += part.spotters
            whole.listeners += part.listeners
        return whole
