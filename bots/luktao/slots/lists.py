"""What `/pick` takes: a list, a range or a chance."""

import re
from typing import Annotated

from luktao.play.system import AnyView
from luktao.reading.scanner import only_particles, split_at
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, Pattern
from luktao.reading.typed import Typed

_PERCENT = re.compile(r"([0-9]{1,6}) ?%")
_RANGE = re.compile(r"(?:([0-9]{1,6}) ?[-–] ?|(?=[1-9]))([0-9]{1,6})")
_LIST_SEPARATOR = re.compile(r"[,，、|\n]")


def options_in(text: str) -> list[str]:
    parts = [each for part in _LIST_SEPARATOR.split(text) for each in split_at(part, "or")]
    options = [part for part in parts if part]
    options = options if len(options) > 1 else text.split()
    options = options if len(options) > 1 else list(filter(None, text.split("/")))
    if len(options) > 2 and only_particles(options[-1]) and "," not in text:
        options.pop()
    return options


def _listed(typed: Typed[AnyView]) -> list[str]:
    if "," in typed.text:
        typed.accept()
    return options_in(typed.text or typed.body)


def _saved_list(view: AnyView) -> Names[list[str]]:
    return Names({name: options_in(text) for name, text in view.saved.items()}, optional=True)


def _percent(typed: Typed[AnyView]) -> int | None:
    """With a comma, `10%, 20%` is a list."""
    typed.read(chance := Pattern(_PERCENT, lambda found: int(found[1])))
    return None if "," in typed.text else chance.value


def _range(view: AnyView) -> Pattern[list[int]]:
    return Pattern(_RANGE, lambda found: sorted(map(int, found.groups("1"))))


Listed = Annotated[list[str], Slot(parse=_listed)]
SavedList = Annotated[list[str], Slot(_saved_list)]
Percent = Annotated[int, Slot(parse=_percent)]
Range = Annotated[tuple[int, int], Slot(_range)]
