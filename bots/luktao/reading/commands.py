"""How a command is declared: once, for reading, permissions, help, the menu and the reference."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypedDict,
    TypeVar,
    Unpack,
    get_args,
    get_origin,
)

from luktao.chat.events import Event
from luktao.reading.messages import Spotter
from luktao.reading.slots import NAMED_FLAG, Slot, flag
from luktao.reading.typed import Typed
from luktao.table.game import Character
from luktao.table.table import Table

Handler = Callable[..., Any]
"""Takes a `Context`, and then a value for each slot."""
HandlerT = TypeVar("HandlerT", bound=Handler)

Section = Literal["dice", "characters", "play", "gm", "post", "table"]
SECTIONS: tuple[Section, ...] = get_args(Section)


class Parameter(NamedTuple):
    kind: Any
    slot: Slot | None
    """None for a value that only a button can give."""
    required: bool
    holds_characters: bool


class Traits(TypedDict, total=False):
    """The fields of `Command` that a declaration may set. They are explained there."""

    gm: bool
    seats_gm: bool
    private: bool
    everyday_word: bool
    only_shows: bool
    only_refuses: bool
    destructive: bool
    takes_lines: bool
    verbatim: bool
    lists: Callable[[str, str], bool] | None
    picks_game: bool
    needs: Callable[[Any], object] | None
    keywords: tuple[str, ...]
    fillers: tuple[str, ...]
    leftover: Callable[[Typed[Any]], None] | None
    whole: bool
    pairs_up: str
    offered_to_gm: bool
    rank: int


@dataclass(frozen=True)
class Command:
    id: str
    """Its word's id, as in `roll`, or that and the name of a further form, as in `roll/saved`."""
    run: Handler
    parameters: dict[str, Parameter]
    game: str = ""
    section: Section | None = None
    """Where help lists it. None if it has no word, and only buttons or the bot itself run it."""
    gm: bool = False
    seats_gm: bool = False
    """Success makes the speaker the GM, if nobody is."""
    private: bool = False
    """May reach a group's table from a private chat."""
    everyday_word: bool = False
    """Its Thai word is also ordinary talk, so with chatter after it, it only offers a button."""
    only_shows: bool = False
    """It changes nothing, so a loose line need only be likely to mean it."""
    only_refuses: bool = False
    """A form that is there to say why the command cannot run."""
    destructive: bool = False
    """With anything left unread, it only offers a button."""
    takes_lines: bool = False
    """The lines below it are its own."""
    verbatim: bool = False
    """What follows its word is someone's speech, which is never read loosely."""
    lists: Callable[[str, str], bool] | None = None
    """Given its text and a line below, whether that line uses it again without its word."""
    picks_game: bool = False
    """At a table with no game yet, it goes to the game whose notation it uses."""
    needs: Callable[[Any], object] | None = None
    """Takes the view, and refuses if there is nothing for the command to act on."""
    keywords: tuple[str, ...] = ()
    """Option words, one of which this form must have."""
    fillers: tuple[str, ...] = ()
    """Option words that may stand among the slots, and add nothing."""
    leftover: Callable[[Typed[Any]], None] | None = None
    """May refuse what the slots left unread."""
    whole: bool = False
    """This form is meant only if it leaves nothing unread."""
    pairs_up: str = ""
    """The slot whose names may each be followed by an amount of their own."""
    offered_to_gm: bool = False
    """A player who types this GM's command is refused, with a button for the GM to run it."""
    rank: int = 0
    """A form of a higher rank is tried only when none of a lower one fits."""

    @cached_property
    def slots(self) -> dict[str, Slot]:
        return {name: each.slot for name, each in self.parameters.items() if each.slot}

    @cached_property
    def word(self) -> str:
        return self.id.partition("/")[0]


def parameters_of(run: Handler) -> dict[str, Parameter]:
    found = {}
    for each in list(signature(run).parameters.values())[1:]:
        annotated = get_origin(each.annotation) is Annotated
        kind, *notes = get_args(each.annotation) if annotated else [each.annotation]
        slot = notes[-1] if notes else None
        slot = flag(each.name) if slot is NAMED_FLAG else slot
        found[each.name] = Parameter(
            kind, slot, each.default is each.empty, _holds_characters(kind)
        )
    return found


def _holds_characters(kind: Any) -> bool:
    return get_origin(kind) is Character or any(map(_holds_characters, get_args(kind)))


class Form(NamedTuple):
    """A further way to use a command's word. It has the command's traits, but for its own."""

    id: str
    run: Handler
    game: str
    traits: Traits


class Listener(NamedTuple):
    kind: type[Event]
    when: Callable[[Table], bool]
    run: Handler


@dataclass
class Commands:
    """Commands, and other ways to react, that belong together."""

    game: str = ""
    commands: list[Command] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    spotters: list[Spotter] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)

    def add(
        self, command_id: str, section: Section | None = None, **traits: Unpack[Traits]
    ) -> Callable[[HandlerT], HandlerT]:
        def declare(run: HandlerT) -> HandlerT:
            parameters = parameters_of(run)
            self.commands.append(Command(command_id, run, parameters, self.game, section, **traits))
            return run

        return declare

    def form(self, form_id: str, **traits: Unpack[Traits]) -> Callable[[HandlerT], HandlerT]:
        """It is chosen over its command whenever the text fills each slot that has no default."""

        def declare(run: HandlerT) -> HandlerT:
            self.forms.append(Form(form_id, run, self.game, traits))
            return run

        return declare

    def on(
        self, kind: type[Event], when: Callable[[Table], bool] = lambda _: True
    ) -> Callable[[HandlerT], HandlerT]:
        """A listener takes the context and the event, and runs after the event's commands."""

        def declare(run: HandlerT) -> HandlerT:
            self.listeners.append(Listener(kind, when, run))
            return run

        return declare
