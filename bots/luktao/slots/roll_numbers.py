"""The numbers by which `/undo`, `/peek` and `/reveal` pick a roll or another step."""

import re
from typing import Annotated

from luktao.play.game_view import AnyView
from luktao.reading.slots import NothingToActOn, Slot
from luktao.reading.terms import Number, Pattern
from luktao.reading.typed import Typed
from luktao.table.undo import DICELESS_NUMBER

_HASH_NUMBER = re.compile(r"#([0-9]{1,9})(?![0-9]|\.[0-9])")
_DICELESS_NUMBER = re.compile(f"#?({DICELESS_NUMBER})")


def _number_or_latest(typed: Typed[AnyView]) -> int:
    view = typed.view
    if (number := typed.found["number"]) is not None:
        return int(number)
    if typed.unread:
        raise NothingToActOn("secret.which", line=view.t.command(typed.word, 12))
    for entry in view.known.journal() if view.user else ():
        # A whisper is revealed only by its number.
        is_meant = entry.secret and (typed.word == "peek" or not entry.is_a_whisper)
        if is_meant and entry.numbers and view.user in (entry.user, entry.to):
            return entry.numbers[0]
    raise NothingToActOn("secret.none_yours")


HashNumber = Annotated[int, Slot(lambda view: Pattern(_HASH_NUMBER, lambda found: int(found[1])))]
DicelessNumber = Annotated[
    str, Slot(lambda view: Pattern(_DICELESS_NUMBER, lambda found: found[1]))
]
RollNumber = Annotated[int, Slot(lambda view: Number(sign="#"), _number_or_latest)]
