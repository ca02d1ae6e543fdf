"""The ways, beyond a plain refusal, that a command stops without changing anything."""

from collections.abc import Iterable

from luktao.table.records import Choice
from luktao_rules.refusal import Refusal


class Ask(Refusal):
    """Not yet a move: the buttons are the ways to make it one."""

    def __init__(self, code: str, choices: Iterable[Choice], /, **values: str | int) -> None:
        super().__init__(code, **values)
        self.choices = list(choices)


class NeedsApproval(Exception):
    """Put the command to the GM. `reason` is already worded."""

    def __init__(self, character: int, reason: str = "") -> None:
        super().__init__(character)
        self.character = character
        self.reason = reason


class NeedsConfirmation(Exception):
    """Ask again before wiping something. `question` is already worded."""

    def __init__(self, question: str, *, wipes_table: bool) -> None:
        super().__init__(question)
        self.question = question
        self.wipes_table = wipes_table
