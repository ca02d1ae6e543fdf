"""The hooks by which a game adds its own rules to a fight."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic

from luktao.chat.replies import Row
from luktao.play.context import Context
from luktao.play.game_view import GameView
from luktao.table.actions import Choice, action
from luktao.table.game import SceneT, SheetT
from luktao_rules.turns import AnyFight, Fight


class Combat(Generic[SheetT, SceneT]):
    """A game's own part of a fight. Sides, turns, rounds and the end are shared."""

    pass_message = "fight.passed"
    undecided_message = "fight.undecided"
    one_at_a_time = False
    """Whether only one fighter ever has a turn, which lasts until it is ended."""

    def read_options(self, view: GameView[SheetT, SceneT], text: str) -> tuple[dict[str, int], str]:
        """What `/fight` says of the kind of fight, and the text without that."""
        return {}, text

    def begin(self, ctx: Context[SheetT, SceneT], options: dict[str, int]) -> AnyFight:
        return Fight(id=ctx.game.next_id())

    def turn_moves(self, view: GameView[SheetT, SceneT], unit: list[int]) -> Iterable[Choice]:
        """What a fighter or team can do with its turn. The likely move first."""
        return [Choice(view.t("button.pass"), action("pass"), characters=tuple(unit))]

    def shared_moves(self, view: GameView[SheetT, SceneT], units: list[list[int]]) -> list[Choice]:
        """Buttons that any of these allies may tap for their turn, in place of one each."""
        return []

    def leader(self, view: GameView[SheetT, SceneT], members: list[int]) -> int | None:
        """The member whom a team is named after. None while that is unsettled or secret."""
        return members[0]

    def play_turn(self, ctx: Context[SheetT, SceneT], unit: list[int]) -> bool:
        """Spend the turn of someone who is not there to. False if they just pass."""
        return False

    def attacks(self, view: GameView[SheetT, SceneT], sheet: SheetT) -> dict[str, str]:
        """What `/auto attack` may name, for `play_turn` to use, each with a label."""
        return view.system.defences(view, sheet)

    def is_held_up(self, scene: SceneT, unit: list[int]) -> bool:
        """Whether they cannot take their turn until something is answered. Its clock then stops."""
        return False

    def is_mid_exchange(self, scene: SceneT) -> bool:
        """Whether something must be settled before the round, or the fight, can end."""
        return False

    def withdraw(
        self, ctx: Context[SheetT, SceneT], leavers: Sequence[int], *, beaten: bool = False
    ) -> None:
        """They leave the fight together, and unless `beaten`, as if they had never been in it."""
        for who in leavers:
            ctx.scene.fight.remove(who)

    def round_began(self, ctx: Context[SheetT, SceneT]) -> None:
        """Called as each round after the first begins. It may end the fight."""

    def ended(self, ctx: Context[SheetT, SceneT], winners: list[int]) -> None:
        """Just before the fight leaves the scene. No winners means that it was undecided."""

    def rows(self, ctx: Context[SheetT, SceneT]) -> list[Row]:
        """What is special about this fight, for its card."""
        return []

    def note(self, fight: Any, who: int) -> str:
        """A note to show beside a fighter's name on the fight's card."""
        return ""
