"""`/pick`: one thing from a list, a number from a range, or a percent chance."""

from msgspec.structs import replace

from luktao.play import cast
from luktao.play.pauses import Question
from luktao.play.system import AnyContext
from luktao.reading.commands import Commands
from luktao.reading.slots import Says
from luktao.slots.inner import PickedUp
from luktao.slots.lists import Listed, Percent, Range, SavedList
from luktao.table.actions import Choice, action
from luktao.table.facts import Text, Words
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.add("pick", "dice", private=True, takes_lines=True)
def pick_from(ctx: AnyContext, options: Listed) -> None:
    if len(options) < 2:
        raise Refusal("pick.usage")
    _announce(ctx, Words(one_line(options[ctx.die(len(options)) - 1], 200)), len(options))


def _announce(ctx: AnyContext, picked: Text, among: int) -> None:
    ctx.tell_heading("pick.header", name=cast.speaker_name(ctx), among=among)
    ctx.tell("pick.result", picked=picked)


@commands.form("pick/saved", whole=True)
def pick_from_saved(ctx: AnyContext, options: SavedList) -> None:
    pick_from(ctx, options)


@commands.form("pick/up")
def pick_up(ctx: AnyContext, taking: PickedUp, options: Listed) -> Question:
    at_random = Choice(ctx.t.command("pick", ", ".join(options)), action("pick", options=options))
    choices = [Choice(taking.typed, taking), at_random]
    return Question("command.did_you_mean_it", [replace(each, user=ctx.user) for each in choices])


@commands.form("pick/chance")
def try_chance(ctx: AnyContext, percent: Percent, says: Says = "") -> None:
    if percent > 100:
        raise Refusal("pick.over_100")
    face = ctx.die(100)
    ctx.tell_heading("roll.header", name=cast.speaker_name(ctx))
    ctx.narrate(says)
    ctx.tell("pick.hit" if face <= percent else "pick.miss", percent=percent, face=face)


@commands.form("pick/number", whole=True)
def pick_number(ctx: AnyContext, span: Range) -> None:
    low, high = span
    _announce(ctx, str(low - 1 + ctx.die(high - low + 1)), high - low + 1)
