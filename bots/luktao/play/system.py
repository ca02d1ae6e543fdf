"""What a game gives the shared commands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic

from msgspec import Struct

from luktao.chat.replies import Row
from luktao.play.check_rules import CheckRules
from luktao.play.combat import Combat
from luktao.play.context import Context
from luktao.play.game_view import GameView
from luktao.play.house_rules import HouseRules
from luktao.play.lookup import Named
from luktao.play.pauses import ForTheGm
from luktao.play.powers import Powers
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.messages import Candidate
from luktao.reading.roster_text import Piece
from luktao.reading.typed import Typed
from luktao.table.actions import Action, Choice
from luktao.table.figure import Figure
from luktao.table.game import Character, Game, Option, SceneT, SheetT
from luktao.text.catalog import Language
from luktao_rules.counter import Counter
from luktao_rules.dice.roll import Result
from luktao_rules.effects import Effect


class Written(Struct, omit_defaults=True):
    """What a sheet's text says, or the text that changes one."""

    content: Any
    """Of the system's `written_type`."""
    name: str = ""
    unread: list[str] = []
    system: str = ""
    fields: dict[str, list[str]] = {}
    erased: str = ""
    """The label of a field to remove."""
    renamed: tuple[str, str] | None = None
    """An ability's name, and its new one."""
    other_splits: list[tuple[str, str]] = []
    """If only a space parted the name from the first ability: what else the two could be."""


class System(ABC, Generic[SheetT, SceneT]):
    """A game must say how its sheets are read and shown. All else has a default."""

    name: str
    game_type: type[Game[SheetT, SceneT]]
    character_type: type[Character[SheetT]]
    scene_type: Callable[[], SceneT]
    written_type: type[Any]
    commands: Sequence[Commands] = ()
    options: Sequence[Option] = ()
    combat: Combat[SheetT, SceneT] = Combat()
    checks = CheckRules()
    house: HouseRules[Context[SheetT, SceneT]] = HouseRules()
    powers: Powers[SheetT, Context[SheetT, SceneT]] = Powers()
    ready_made = 0
    """How many `NAME.ready.N` its catalog has."""
    rule_words: Sequence[str] = ()
    featured: Sequence[str] = ()
    """Its own commands that `/help` shows to anyone who is playing."""
    lacks: Sequence[str] = ("auto", "effect")
    """The shared commands that it does without. `/auto` needs `defences`, `/effect` `effects`."""
    instead_of: ClassVar[Mapping[str, str]] = {}
    """For another game's word that its players will try, the message that says what to do."""
    rolls_take_modifiers = False
    """An effect's modifier need name no value, and then changes every roll."""
    own_labels: Sequence[str] = ()
    """The `sheet:` labels that it reads itself, and other games keep as plain fields."""
    takes_any_sheet = False
    """It has no notation of its own, so once it is chosen no sheet is another game's."""

    @abstractmethod
    def claims(self, text: str, /) -> int:
        """How many things in a text are this system's own notation."""

    @abstractmethod
    def read_sheet(self, text: str, /, *, npc: bool) -> Written:
        """Refuses a text that is no sheet."""

    @abstractmethod
    def read_changes(self, typed: Typed[Any], text: str, /) -> Written:
        """Any part of a sheet. Refuses a text that says nothing."""

    @abstractmethod
    def sheet_from(
        self,
        ctx: Context[SheetT, SceneT],
        written: Any,
        old: Character[SheetT] | None,
        npc: bool,
        /,
    ) -> SheetT:
        """Make a sheet from what was read. If it replaces `old`, it keeps that one's damage."""

    @abstractmethod
    def amend(self, ctx: Context[SheetT, SceneT], copy: Character[SheetT], written: Any, /) -> None:
        """Apply `/edit`'s changes to `copy`. An edit never heals."""

    @abstractmethod
    def sheet_rows(self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /) -> list[Row]:
        """The whole sheet."""

    @abstractmethod
    def values(self, sheet: SheetT, /) -> dict[str, int]:
        """The numbers whose changes are recorded, under labels that need no translating."""

    def marks(self, text: str, /) -> int:
        """How many of the things that `claims` counts could be no other game's notation."""
        return self.claims(text)

    def erase(self, sheet: SheetT, label: str, /) -> bool:
        """Remove one of its own fields. False if the sheet has none with that label."""
        return False

    def rename(self, sheet: SheetT, old: str, new: str, /) -> None:
        """Rename an ability. Only a game whose `read_changes` sets `renamed` needs this."""
        return

    def check_limits(self, sheet: SheetT, /) -> None:
        """Refuses an imported sheet that could not have been written here."""
        return

    def npc_starts(self, pieces: Sequence[Piece], /) -> Iterable[int]:
        """Which pieces of a roster, after the first, begin another NPC."""
        return ()

    def rest(self, sheet: SheetT, /) -> None:
        """Restore it in full, for an NPC that is brought on again."""
        return

    def keep_in_bounds(self, sheet: SheetT, /) -> None:
        """Clamp its amounts, after undo has merged later changes into an earlier sheet."""
        return

    def glance_rows(self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /) -> list[Row]:
        """Its current values, briefly."""
        return [Row(" · ".join(f"{k} {n}" for k, n in self.values(hero.sheet).items()))]

    def party_rows(self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /) -> list[Row]:
        """What a GM needs to choose a difficulty, in two lines of a phone."""
        return self.glance_rows(view, hero)

    def columns(self, sheet: SheetT, /) -> dict[str, str]:
        """Its values as they stand, by label, to set beside other characters'."""
        return {label: str(value) for label, value in self.values(sheet).items()}

    def line_row(self, ctx: Context[SheetT, SceneT], hero: Character[SheetT], /) -> Row:
        """Its name and what matters most, in one line of a phone: for a fighter, or an NPC."""
        values = (row.text for row in self.glance_rows(ctx.view, hero))
        return Row(" · ".join((hero.name, *values)))

    def over_budget(self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /) -> list[str]:
        """Each way that a player's sheet breaks the rules of creation, worded."""
        return []

    def suggestions(
        self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /
    ) -> list[Choice]:
        """What its player may want to do next, outside a fight."""
        return []

    def typed_move(self, view: GameView[SheetT, SceneT], move: Action, /) -> list[str]:
        """A command's id and the words after it, if a player may describe this button's move."""
        return []

    def implied_command(self, view: GameView[SheetT, SceneT], said: str, /) -> Candidate | None:
        """What a line with no command's word plainly stands for. May refuse, with advice."""
        return None

    def has_fallen(self, hero: Character[SheetT], /) -> bool:
        """Whether it is down, so that a new fight leaves it out unless the GM names it."""
        return False

    def items(self, sheet: SheetT, /) -> list[Any]:
        """The sheet's own list of what is carried. Each is a `Stack`."""
        return []

    def item_text(self, t: Language, item: Any, /) -> str:
        return str(item)

    def effects(self, sheet: SheetT, /) -> list[Effect]:
        """The sheet's own list of the effects that have been put on it."""
        return []

    def modifiable(self, sheet: SheetT, /) -> Mapping[str, str]:
        """From each way to write a value that an effect may change, to its label."""
        return {}

    def rolls_for(self, ctx: Context[SheetT, SceneT], /) -> Figure | None:
        """Whose the speaker's plain dice are, if not their own."""
        return None

    def after_dice(
        self, ctx: Context[SheetT, SceneT], results: Sequence[Result], says: str, /
    ) -> None:
        """Called after the speaker rolls plain dice, which may have used its `dice_names`."""
        return

    def past_a_maximum(
        self, ctx: Context[SheetT, SceneT], copy: Character[SheetT], /
    ) -> ForTheGm | None:
        """A request to the GM, if what `copy` has just been given takes it past a maximum."""
        return None

    def counters(self, sheet: SheetT, /) -> Sequence[Counter]:
        """The sheet's own numbers that are spent and given as counters are."""
        return []

    def abilities(self, sheet: SheetT, /) -> Sequence[Named]:
        """Its clichés or skills."""
        return []

    def defences(self, view: GameView[SheetT, SceneT], sheet: SheetT, /) -> dict[str, str]:
        """The abilities that `/auto` may put in the sheet's `defends_with`, each with a label."""
        return {}

    def other_orders(
        self, view: GameView[SheetT, SceneT], hero: Character[SheetT], /
    ) -> list[Choice]:
        """What else a bare `/auto` offers."""
        return []

    def drop_orders(self, sheet: Any, /) -> None:
        sheet.defends_with = ""

    def roll_choices(self, hero: Character[SheetT], /) -> list[Choice]:
        """What a bare `/roll` offers from this sheet. Each action has a `says` slot."""
        return []

    def usual_dice(self, sheet: SheetT, /) -> Sequence[str]:
        """The plain dice that a bare `/roll` offers after `roll_choices`."""
        return "1d6", "2d6"

    def dice_names(self, view: GameView[SheetT, SceneT], /) -> Mapping[str, str]:
        """The names that the speaker may use in a roll, each with its number or its notation."""
        return {}

    def waits(self, ctx: Context[SheetT, SceneT], /) -> list[Wait]:
        """What the scene waits for, apart from turns and requests."""
        return []

    def tidy(self, ctx: Context[SheetT, SceneT], /) -> None:
        """After any change, bring the scene in line with who has fallen, recovered or gone."""
        if fight := ctx.scene.fight:
            for who in fight.fighters.keys() - ctx.game.characters.keys():
                fight.remove(who)

    def episode_began(self, ctx: Context[SheetT, SceneT], /) -> None:
        """The GM has started a new sitting."""
        return


AnySystem = System[Any, Any]
