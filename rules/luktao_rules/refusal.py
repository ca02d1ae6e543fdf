"""How a rule says no."""


class Refusal(Exception):
    """An illegal move. `code` names a catalog message and `values` fill it in."""

    def __init__(self, code: str, /, **values: str | int) -> None:
        super().__init__(code)
        self.code = code
        self.values = values


class NothingToActOn(Refusal):
    """A game verb with no game it could apply to, so perhaps only a role-player's emote."""


class Who(int):
    """A character's id among a refusal's values, to be shown as the character's name."""
