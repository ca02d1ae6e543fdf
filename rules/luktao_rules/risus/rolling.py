"""How many dice a cliché rolls, and what rolling costs (R6 to R11)."""

from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from luktao_rules.chance import RollDie
from luktao_rules.effects import EVERY_ROLL
from luktao_rules.refusal import Refusal
from luktao_rules.risus.scoring import Dice, Run, Scoring
from luktao_rules.risus.sheet import Cliche, Gear, Sheet

NO_CLICHE = ""

Fit = Literal["ordinary", "asked", "inappropriate"]
"""`asked` is inappropriate, if the GM agrees."""


class Move(Struct, omit_defaults=True):
    """What someone has chosen to roll."""

    cliche: str = NO_CLICHE
    pump: int = 0
    lucky: bool = False
    gear: list[Gear] = []
    half: bool = False
    fit: Fit = "ordinary"
    quest: bool = False


class Hand(Struct, frozen=True):
    """The dice that a move comes to, and where each is from."""

    move: Move
    rating: str
    """The cliché as it stood before the roll. Empty for no cliché."""
    own: int
    spare: int
    doubled: bool
    double_pump: bool
    effects: tuple[Gear, ...] = ()
    """Each effect on this roll, as its name and its dice."""
    sides: int = 6
    """Whatever is added to a cliché is of its size."""

    @property
    def pump_dice(self) -> int:
        return self.move.pump * (2 if self.double_pump else 1)

    @property
    def bonus(self) -> int:
        """From gear and effects, less any penalty."""
        return sum(each.bonus for each in (*self.move.gear, *self.effects))

    @property
    def dice(self) -> int:
        base = self.own + self.spare
        base = ceil(base / 2) if self.move.half else base
        rated = with_bonus(base * (2 if self.doubled else 1), self.bonus)
        return rated + self.pump_dice + self.move.lucky + self.move.quest


class Throw(Struct, frozen=True):
    hand: Hand
    runs: list[Run]
    total: int
    helping: bool = False


def with_bonus(dice: int, bonus: int) -> int:
    """No penalty takes the last die."""
    return max(min(dice, 1), dice + bonus)


def check(sheet: Sheet, move: Move, spare: int = 0) -> None:
    cliche = sheet.find(move.cliche)
    if cliche and not cliche.dice:
        raise Refusal("risus.roll.no_dice_left", cliche=str(cliche))
    most = (cliche.dice if cliche else 0) + spare
    if move.pump > most:
        raise Refusal("risus.roll.pump_too_big" if most else "risus.roll.no_pump", most=most)
    if move.lucky and not sheet.lucky_left:
        raise Refusal("risus.roll.out_of_luck" if sheet.lucky_shots else "risus.roll.no_luck")
    if move.quest and not sheet.quest_left:
        raise Refusal("risus.roll.no_quest_dice")


def hand(sheet: Sheet, move: Move, spare: int = 0, *, doubled: bool = False) -> Hand:
    """The dice for a move. Boosts that the sheet can no longer pay for are cut down."""
    cliche = sheet.find(move.cliche) or Cliche(NO_CLICHE, 0)
    pump, lucky = min(move.pump, cliche.dice + spare), move.lucky and sheet.lucky_left > 0
    affordable = replace(move, pump=pump, lucky=lucky, quest=move.quest and sheet.quest_left > 0)
    rating = str(cliche) if cliche.name else ""
    effects = tuple(
        Gear(each.name, dice)
        for each in sheet.effects
        if (dice := sum(n for what, n in each.changes.items() if what in (EVERY_ROLL, cliche.name)))
    )
    return Hand(
        affordable, rating, cliche.dice, spare, doubled, cliche.double_pump, effects, cliche.sides
    )


def throw(held: Hand, die: RollDie, scoring: Scoring, *, helping: bool = False) -> Throw:
    runs = scoring.throw(Dice(held.dice, held.sides), die)
    return Throw(held, runs, scoring.score(runs, helping=helping), helping)


def spend(sheet: Sheet, move: Move) -> None:
    """Pay for a move, except its pump, which a fight may take from spare dice."""
    sheet.lucky_spent += move.lucky
    sheet.quest_spent += move.quest
    if cliche := sheet.find(move.cliche):
        cliche.used = True


def paid_hand(sheet: Sheet, move: Move, spare: int = 0) -> Hand:
    """The hand for a roll outside a fight's exchanges, with all that it costs paid."""
    held = hand(sheet, move, spare)
    spend(sheet, held.move)
    if cliche := sheet.find(move.cliche):
        cliche.lose(held.move.pump)
    return held
