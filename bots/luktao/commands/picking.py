"""`/pick`: one thing from a list, a number from a range, or a percent chance."""

import re
from typing import Annotated

from luktao.play import cast
from luktao.play.system import AnyContext, AnyView
from luktao.reading.commands import Commands
from luktao.reading.scanner import only_particles, split_at
from luktao.reading.slots import Says, Slot, Typed
from luktao.reading.terms import Names, Pattern
from luktao.table.facts import Text, Words
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

commands = Commands()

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


@commands.add("pick", "dice", private=True, takes_lines=True)
def pick_from(ctx: AnyContext, options: Annotated[list[str], Slot(parse=_listed)]) -> None:
    if len(options) < 2:
        raise Refusal("pick.usage")
    _announce(ctx, Words(one_line(options[ctx.die(len(options)) - 1], 200)), len(options))


def _announce(ctx: AnyContext, picked: Text, among: int) -> None:
    ctx.tell_heading("pick.header", name=cast.speaker_name(ctx), among=among)
    ctx.tell("pick.result", picked=picked)


def _saved_list(view: AnyView) -> Names[list[str]]:
    return Names({name: options_in(text) for name, text in view.saved.items()}, optional=True)


@commands.form("pick/saved", whole=True)
def pick_from_saved(ctx: AnyContext, options: Annotated[list[str], Slot(_saved_list)]) -> None:
    pick_from(ctx, options)


def _percent(typed: Typed[AnyView]) -> int | None:
    """With a comma, `10%, 20%` is a list."""
    typed.read(chance := Pattern(_PERCENT, lambda found: int(found[1])))
    return None if "," in typed.text else chance.value


@commands.form("pick/chance")
def try_chance(
    ctx: AnyContext, percent: Annotated[int, Slot(parse=_percent)], says: Says = ""
) -> None:
    if percent > 100:
        raise Refusal("pick.over_100")
    face = ctx.die(100)
    ctx.tell_heading("roll.header", name=cast.speaker_name(ctx))
    ctx.narrate(says)
    ctx.tell("pick.hit" if face <= percent else "pick.miss", percent=percent, face=face)


def _range(view: AnyView) -> Pattern[list[int]]:
    return Pattern(_RANGE, lambda found: sorted(map(int, found.groups("1"))))


@commands.form("pick/number", whole=True)
def pick_number(ctx: AnyContext, span: Annotated[tuple[int, int], Slot(_range)]) -> None:
    low, high = span
    _announce(ctx, str(low - 1 + ctx.die(high - low + 1)), high - low + 1)
