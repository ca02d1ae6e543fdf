"""How a rule says no."""


class Refusal(Exception):
    """An illegal move. `code` names a catalog message and `values` fill it in."""

    def __init__(self, code: str, /, **values: str | int) -> None:
        super().__init__(code)
        self.code = code
        self.values = values


class Who(int):
    """A character's id among a refusal's values, to be shown as the character's name."""
