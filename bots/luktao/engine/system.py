"""What a game gives the shared commands, so that they never need to know which game it is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from luktao.chat.replies import Row
from luktao.engine.command import Command, Feature
from luktao.table.game import AnyCharacter, Character, Game, SceneT, SheetT
from luktao.table.records import Choice
from luktao_rules.turns import AnyFight

if TYPE_CHECKING:
    from luktao.engine.context import Context

TURN = "wait.turn"
REQUEST = "wait.approval"


@dataclass
class Wait:
    """Something the game waits for. Worked out from the state, never stored."""

    key: str
    """The same for as long as it is the same wait, and different for the next one."""
    kind: str
    """The message that lists the `names` of waits like it."""
    name: str
    """Empty for an open invitation, which is not listed and has no deadline."""
    characters: Sequence[AnyCharacter]
    """Whose wait it is, or for a verdict, whom it is about."""
    moves: Callable[[], list[Choice]]
    """Legal moves only, the likely one first."""
    default: Callable[[], None] | None = None
    verdict: Callable[[bool], None] | None = None
    """Makes it the GM's wait, answered by `/ok` or `/no`."""


class Budget(NamedTuple):
    word: str
    default: int
    most: int


@dataclass
class Written(Generic[SheetT]):
    name: str
    """Empty if the text gave none."""
    sheet: SheetT
    unread: list[str]


class System(ABC, Generic[SheetT, SceneT]):
    """Its catalog has `NAME.title`, `NAME.form`, `NAME.ready.N` and `NAME.rule.WORD` too.

    Every scene has a `fight`, which is a `Fight` or None.
    """

    name: str
    game_type: type[Game[SheetT, SceneT]]
    scene_type: Callable[[], SceneT]
    feature: Feature
    budgets: tuple[Budget, ...]
    ready_made: int
    rule_words: tuple[str, ...]

    @abstractmethod
    def claims(self, text: str) -> int:
        """How many things in a text are this system's own notation."""

    @abstractmethod
    def read_sheet(self, ctx: Context[SheetT, SceneT], text: str, *, npc: bool) -> Written[SheetT]:
        """Refuses a text that is no sheet."""

    @abstractmethod
    def rewrite(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT], sheet: SheetT
    ) -> None:
        """Replace a sheet, without healing or undoing what play has done to it."""

    @abstractmethod
    def amend(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT], text: str
    ) -> Written[SheetT]:
        """Change in place what the text mentions, never healing. A name in the result renames."""

    @abstractmethod
    def over_budget(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT], /
    ) -> list[str]:
        """Each way that a player's sheet breaks the rules of creation, worded."""

    @abstractmethod
    def sheet_rows(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT], /
    ) -> list[Row]:
        """The whole sheet."""

    @abstractmethod
    def glance_rows(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT], /
    ) -> list[Row]:
        """Its current values, briefly, for the party's and the fight's cards."""

    @abstractmethod
    def suggestions(
        self, ctx: Context[SheetT, SceneT], character: Character[SheetT]
    ) -> list[Choice]:
        """What its player may want to do next, outside a fight."""

    @abstractmethod
    def fallen(self, character: Character[SheetT]) -> bool:
        """Whether a fight leaves it out unless it is named."""

    @abstractmethod
    def new_fight(self, ctx: Context[SheetT, SceneT], text: str) -> tuple[AnyFight, str]:
        """Put an empty fight in the scene. Returns it, and the text less this system's options."""

    @abstractmethod
    def tidy(self, ctx: Context[SheetT, SceneT]) -> None:
        """After any change: bring the scene in line with the characters, who may have fallen,
        been healed, been edited or be gone altogether."""

    @abstractmethod
    def waits(self, ctx: Context[SheetT, SceneT]) -> list[Wait]:
        """What the scene waits for, apart from turns."""

    @abstractmethod
    def turn_moves(self, ctx: Context[SheetT, SceneT], unit: list[int]) -> list[Choice]:
        """What a fighter or team can do with its turn. The likely move first."""

    @abstractmethod
    def play_turn(self, ctx: Context[SheetT, SceneT], unit: list[int]) -> None:
        """Spend the turn of someone who is not there to."""

    @abstractmethod
    def mid_exchange(self, ctx: Context[SheetT, SceneT]) -> bool:
        """Whether something must be settled before the round, or the fight, can end."""

    def round_began(self, ctx: Context[SheetT, SceneT]) -> None:
        """May end the fight."""

    @abstractmethod
    def fight_ended(self, ctx: Context[SheetT, SceneT], winners: list[int]) -> None:
        """Just before the fight leaves the scene. No winners means that it was undecided."""

    @abstractmethod
    def fight_rows(self, ctx: Context[SheetT, SceneT]) -> list[Row]:
        """What is special about this fight, for its card."""

    @abstractmethod
    def episode_began(self, ctx: Context[SheetT, SceneT]) -> None:
        """The GM has started a new sitting."""

    @abstractmethod
    def roll_names(self, character: Character[SheetT]) -> list[str]:
        """What `/roll` can name on this sheet."""

    @abstractmethod
    def roll(self, ctx: Context[SheetT, SceneT]) -> bool:
        """`/roll` with something other than dice. False if it means nothing in this system."""

    @abstractmethod
    def difficulty(self, ctx: Context[SheetT, SceneT], notation: str) -> int | None:
        """The total that the speaker's plain dice must reach, if the scene has set one."""

    @abstractmethod
    def odds(self, ctx: Context[SheetT, SceneT]) -> None:
        """`/odds` for something other than dice."""


AnySystem = System[Any, Any]


class Rulebook:
    """Every feature and system that the bot has. The first system serves until one is chosen."""

    def __init__(self, features: Sequence[Feature], systems: Sequence[AnySystem]) -> None:
        self.shared = Feature.of(*features)
        self.systems = {system.name: system for system in systems}
        self.everything = Feature.of(*(system.feature for system in systems), self.shared)

    def commands(self, system: AnySystem) -> dict[str, Command]:
        return self.shared.commands | system.feature.commands

    def claimant(self, text: str, incumbent: AnySystem) -> AnySystem:
        """The system whose notation a text uses most."""
        rivals = [system for system in self.systems.values() if system is not incumbent]
        return max([incumbent, *rivals], key=lambda system: system.claims(text))
