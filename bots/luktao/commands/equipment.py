"""What is the same on any game's sheet: dropping or selling an item, and giving everyone one."""

from luktao.play import counters, dispatch, stacks, stage
from luktao.play.context import AnyContext
from luktao.play.pauses import Pause
from luktao.reading.commands import Commands
from luktao.reading.slots import All
from luktao.slots.belongings import Count, DroppedItem, GainedByEach, MoneyGained
from luktao.slots.characters import Owner
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import about

commands = Commands()


@commands.form("item/drop", keywords=("drop",))
def drop_item(
    ctx: AnyContext, hero: Owner, name: DroppedItem, count: Count = 1, whole: All = False
) -> None:
    _part_with(ctx, "item.dropped", hero, name, None if whole else count)


@commands.form("item/sell", keywords=("sell",))
def sell_item(
    ctx: AnyContext, hero: Owner, name: DroppedItem, count: Count = 1, whole: All = False
) -> None:
    """A sale with no price, which the GM has yet to name."""
    _part_with(ctx, "item.sold", hero, name, None if whole else count)
    money = counters.money_of(ctx.view, hero) or ctx.t.word("things", "cash")
    ctx.say("item.no_price", line=ctx.t.command("count", hero.name, money, "+20"))


def _part_with(
    ctx: AnyContext, message: str, hero: AnyCharacter, name: str, count: int | None
) -> None:
    item = stacks.take(ctx, hero, name, count)
    ctx.tell(message, name=hero, item=about(hero, ctx.system.item_text(ctx.t, item)))
    stacks.say_how_many(ctx, hero, [item])


@commands.form("item/money")
def gain_money(ctx: AnyContext, hero: Owner, gain: MoneyGained) -> Pause | None:
    return dispatch.run_inner(ctx, gain)


@commands.form("item/all", gm=True)
def item_for_everyone(ctx: AnyContext, gain: GainedByEach) -> None:
    for each in stage.party(ctx.view):
        dispatch.run_inner(ctx, gain.filled(hero=each))
