"""The part of a table that undo restores. Each system supplies its own sheet and scene."""

from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from luktao.table.actions import Action
from luktao.table.figure import Figure
from luktao.table.notes import Note
from luktao_rules.counter import Counter
from luktao_rules.scene import AnyScene

SECRET_IDS = 2_000_000_000
"""Above any other id, an imported one included."""

SheetT = TypeVar("SheetT")
SceneT = TypeVar("SceneT", bound=AnyScene)


class AttackOrder(Struct, omit_defaults=True):
    """What to do with a character's turn when the bot plays it. Either may be left to the bot."""

    using: str = ""
    target: int = 0


class Character(Figure, Generic[SheetT], kw_only=True):
    sheet: SheetT
    fields: dict[str, list[str]] = {}
    counters: list[Counter] = []
    attacks: AttackOrder | None = None


AnyCharacter = Character[Any]


class Request(Struct, omit_defaults=True):
    """A player's action that waits for the GM."""

    id: int
    user: str
    character: int
    action: Action
    message_id: str = ""
    if_denied: Action | None = None
    """Gives back what was paid ahead."""


class Ask(Struct, omit_defaults=True):
    """The GM waits for the next post of a character's player in a scene."""

    character: int
    scene: str = ""


class Option(NamedTuple):
    """A number that the GM may set with `/settings`."""

    word: str
    default: int
    most: int
    least: int = 1
    names: tuple[str, ...] = ()
    """For a choice, the word for each value. A switch's word for 0 is empty."""
    usual: tuple[int, ...] = ()
    """For an amount, those to offer as buttons."""
    unit: str = ""

    @classmethod
    def one_of(cls, word: str, *names: str) -> "Option":
        return cls(word, 0, len(names) - 1, 0, names)

    def allows(self, value: int) -> bool:
        return self.least <= value <= self.most


class Game(Struct, Generic[SheetT, SceneT], omit_defaults=True):
    chosen: bool = False
    """A sheet or the GM has settled which system this is."""
    options: dict[str, int] = {}
    """Those that the GM has set, by word."""
    characters: dict[int, Character[SheetT]] = {}
    scenes: dict[str, SceneT] = {}
    parked: dict[str, SceneT] = {}
    """Imported scenes that have no topic here yet, by title."""
    prepared: SceneT | None = None
    """Holds only checks, which the GM has set in private and not yet opened."""
    requests: list[Request] = []
    asks: dict[int, Ask] = {}
    counters: list[Counter] = []
    """The party's."""
    notes: list[Note] = []
    secret_notes: list[Note] = []
    serial: int = 0
    """The last id given out. It never goes down, so an id never comes to mean something else."""
    secret_serial: int = 0
    """Counts hidden things apart, so that no gap in the open ids reveals one."""

    def next_id(self) -> int:
        self.serial += 1
        return self.serial

    def next_secret_id(self) -> int:
        self.secret_serial += 1
        return SECRET_IDS + self.secret_serial


AnyGame = Game[Any, Any]
