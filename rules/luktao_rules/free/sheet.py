"""A sheet of any numbers and rolls."""

from msgspec import Struct

from luktao_rules.counter import LARGEST_NUMBER, Counter
from luktao_rules.effects import Effect
from luktao_rules.refusal import Refusal
from luktao_rules.stack import Stack

HP, AC = "HP", "AC"
_MOST_ENTRIES = 150
_LONGEST_NAME = 100


class Stat(Counter):
    is_modifier: bool = False
    written: str = ""
    """The number as it was typed, which may say more than the value, as `16 (+3)` does."""

    @property
    def amount(self) -> str:
        return self.written if self.written and not self.full else super().amount

    def change(self, by: int) -> None:
        super().change(by)
        self.written = ""


class Roll(Struct, omit_defaults=True):
    name: str
    dice: str
    """It may hold the names of the sheet's numbers."""
    save: str = ""
    """What its target rolls to resist it, such as `Dex DC 13`."""

    def __str__(self) -> str:
        return f"{self.name}: {self.dice}" + (f" ({self.save})" if self.save else "")


class Sheet(Struct, omit_defaults=True):
    stats: list[Stat] = []
    rolls: list[Roll] = []
    items: list[Stack] = []
    notes: list[str] = []
    effects: list[Effect] = []

    def stat(self, name: str) -> Stat | None:
        return next((each for each in self.stats if each.name.lower() == name.lower()), None)

    @property
    def is_down(self) -> bool:
        hp = self.stat(HP)
        return hp is not None and hp.value <= 0

    @property
    def armour(self) -> Stat | None:
        return self.stat(AC) or self.stat("Armor Class")

    @property
    def is_for_a_d20(self) -> bool:
        return bool(self.armour) or any("d20" in each.dice.lower() for each in self.rolls)

    def check_limits(self) -> None:
        named: list[Stat | Roll | Stack] = [*self.stats, *self.rolls, *self.items]
        require_few_enough(len(named) + len(self.notes))
        for item in self.items:
            item.check_count()
        is_sound = all(0 <= each.value <= each.full for each in self.stats if each.full)
        is_sound &= all(abs(each.value) <= LARGEST_NUMBER for each in self.stats)
        if not is_sound or any(len(each.name) > _LONGEST_NAME for each in named):
            raise Refusal("free.sheet.past_limit", name=_LONGEST_NAME, number=LARGEST_NUMBER)

    def take_in(self, new: "Sheet") -> None:
        """Merge in an edit, but for its items.

        A new maximum keeps what was lost, unless `a/b` is given.
        """
        for stat in new.stats:
            old = self.stat(stat.name)
            if old and old.full and not (stat.is_modifier or "/" in stat.written):
                stat.full, stat.value = stat.value, stat.value if old.value else 0
                stat.change(old.value - old.full)
        self.stats = list({each.name.lower(): each for each in self.stats + new.stats}.values())
        self.rolls = list({each.name.lower(): each for each in self.rolls + new.rolls}.values())
        self.notes += [each for each in new.notes if each not in self.notes]
        self.check_limits()


def require_few_enough(things: int) -> None:
    if things > _MOST_ENTRIES:
        raise Refusal("free.sheet.too_big", most=_MOST_ENTRIES)
