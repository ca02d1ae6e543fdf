"""Write what fell, in notation that reads the same in every language."""

from bisect import bisect_right

from luktao_rules.dice.expression import Dice, write
from luktao_rules.dice.roll import Result, Throw

_SIGNS = {"+": " + ", "-": " - ", "*": " × ", "/": " ÷ "}
_MORE = "…"


def working(result: Result, room: int) -> str:
    """What fell, without the total, in at most `room` characters.

    `3 4` or `[3 4] + 1`. A dropped die is `(1)`, one that exploded is `6!`, and `…` stands for
    the dice that did not fit.
    """
    groups = [_marked_faces(throw) for throw in result.throws]
    term = result.expression.term
    frame = "{}" if isinstance(term, Dice) else write(term, lambda _: "[{}]", _SIGNS.__getitem__)

    def showing(most: int) -> str:
        return frame.format(
            *(" ".join([*faces[:most], _MORE] if len(faces) > most else faces) for faces in groups)
        )

    longest = max(map(len, groups), default=0)
    whole = showing(longest)
    if len(whole) <= room:
        return whole
    fitting = bisect_right(range(longest), room, key=lambda most: len(showing(most)))
    return showing(fitting - 1) if fitting else _MORE[: max(room, 0)]


def _marked_faces(throw: Throw) -> list[str]:
    dice = throw.dice
    marked = []
    for position, face in enumerate(throw.faces):
        text = f"{face:+}" if dice.fudge and face else str(face)
        if dice.explodes and face == dice.faces[-1]:
            text += "!"
        marked.append(f"({text})" if position in throw.dropped else text)
    return marked
