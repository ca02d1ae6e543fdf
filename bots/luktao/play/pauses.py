"""What a command returns when it needs someone's answer before it can act."""

from collections.abc import Iterable
from dataclasses import dataclass

from luktao.table.actions import Choice
from luktao.table.facts import Value
from luktao.table.figure import Figure
from luktao_rules.refusal import Refusal


class Question:
    """Each button is one way to go on, and tapping one spends them all."""

    def __init__(self, message: str, choices: Iterable[Choice], /, **values: Value | Figure):
        self.message, self.choices, self.values = message, list(choices), values


@dataclass
class ForTheGm:
    """The action waits for the GM's approval. `reason` is already worded."""

    character: int
    reason: str = ""


@dataclass
class ToConfirm:
    """The action would wipe something, so it waits for a second word. `question` is worded."""

    question: str
    wipes_table: bool


Pause = Question | ForTheGm | ToConfirm


class Blocked(Refusal):
    """A refusal with a button that clears the way."""

    def __init__(self, code: str, way_out: Choice, /, **values: str | int) -> None:
        super().__init__(code, **values)
        self.way_out = way_out
