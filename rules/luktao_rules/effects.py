"""What is on a character for a while. It is added in when a value is read, and alters none."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from luktao_rules.refusal import Refusal

EVERY_ROLL = ""
MOST_EFFECTS = 10
MOST_ROUNDS = 50
MOST_DAYS = 365
MOST_CHANGES = 6
LARGEST_CHANGE = 99
LONGEST_NAME = 100
WHOLE_HIT = 9999
"""A guard that no hit gets through."""


class Effect(Struct, omit_defaults=True):
    name: str
    changes: dict[str, int] = {}
    """By the label of a value, or by `EVERY_ROLL`."""
    guard: int = 0
    """Damage taken off a hit."""
    ends: Literal["", "hit", "rounds", "fight", "episode", "time"] = ""
    left: int = 0
    """Rounds. For `time`, minutes, which become the minute of its end once it is put on."""
    fresh: bool = False
    """Put on after its bearer's turn, so that this round does not count."""

    @property
    def helps(self) -> bool:
        return self.guard > 0 or any(each > 0 for each in self.changes.values())

    @property
    def is_for_a_fight(self) -> bool:
        return self.ends in ("rounds", "fight")


def check_limits(effects: list[Effect]) -> None:
    if len(effects) > MOST_EFFECTS:
        raise Refusal("effect.too_many", most=MOST_EFFECTS)
    for each in effects:
        if not each.name or max(map(len, (each.name, *each.changes))) > LONGEST_NAME:
            raise Refusal("character.name_too_long", most=LONGEST_NAME)
        if each.ends == "rounds" and not 1 <= each.left <= MOST_ROUNDS:
            raise Refusal("effect.bad_length", rounds=MOST_ROUNDS, days=MOST_DAYS)
        if each.ends == "time" and each.left < 1:
            raise Refusal("effect.bad_length", rounds=MOST_ROUNDS, days=MOST_DAYS)
        avoids = each.guard == WHOLE_HIT and each.ends == "hit"
        sizes = [*map(abs, each.changes.values()), 0 if avoids else each.guard]
        if len(each.changes) > MOST_CHANGES or each.guard < 0 or max(sizes) > LARGEST_CHANGE:
            raise Refusal("effect.too_big", most=LARGEST_CHANGE, values=MOST_CHANGES)


def change_to(effects: Iterable[Effect], value: str) -> int:
    return sum(each.changes.get(value, 0) for each in effects)


def end(effects: list[Effect], is_over: Callable[[Effect], bool]) -> list[Effect]:
    """Take off the effects that are over, and return them."""
    over = list(filter(is_over, effects))
    effects[:] = [each for each in effects if each not in over]
    return over


def pass_a_round(effects: list[Effect]) -> list[Effect]:
    """Count a round off each effect that lasts for rounds, and return those that wore off."""
    for each in effects:
        if each.ends == "rounds":
            each.left, each.fresh = each.left - (not each.fresh), False
    return end(effects, lambda each: each.ends == "rounds" and not each.left)


def lessened(damage: int, effects: Iterable[Effect]) -> int:
    """Only a guard against one hit stops all of it, so that every fight comes to an end."""
    guards = [each for each in effects if each.guard]
    lasting = sum(each.guard for each in guards if each.ends != "hit")
    once = sum(each.guard for each in guards if each.ends == "hit")
    return max(0, max(min(1, damage), damage - lasting) - once)


def take_a_hit(effects: list[Effect]) -> None:
    end(effects, lambda each: each.ends == "hit")
