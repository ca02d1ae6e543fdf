"""Changes to a sheet between exchanges: items, healing and harm."""

from typing import Annotated

from luktao.games.status import editing, learning, notation, slots, wording
from luktao.games.status.wording import Ctx, Hero, View
from luktao.play import belongings, cast
from luktao.play.naming import WHOSE, Whom, refuse_strangers
from luktao.play.pauses import ForTheGm
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Slot, Typed
from luktao.table.facts import Words
from luktao_rules.refusal import Refusal
from luktao_rules.status import harm
from luktao_rules.status.sheet import POOLS, Item

commands = Commands("status")

Amounts = dict[str, int | None] | None


def _items(typed: Typed[View]) -> list[Item]:
    text = belongings.new_thing(typed, typed.view.system.items)
    items = [notation.read_item(each) for each in notation.split_list(text)]
    if not items or not all(each.name for each in items):
        raise Refusal("status.item.usage")
    if any(each.attack for each in items):
        typed.accept()
    return items


@commands.add("item", "characters", private=True, fillers=("add",))
def item(
    ctx: Ctx,
    *,
    hero: Annotated[Hero | None, WHOSE] = None,
    items: Annotated[list[Item], Slot(parse=_items)],
) -> ForTheGm | None:
    hero, armed = cast.to_change(ctx, hero or cast.actor(ctx)), any(each.attack for each in items)
    hero.sheet.items = editing.merged(hero.sheet.items, items)
    if waiting := learning.grow(ctx, hero, harmless=not armed):
        return waiting
    ctx.tell("item.gained", name=hero, item=Words(", ".join(wording.item(ctx.t, e) for e in items)))
    if not armed and any(each.name.rstrip(")")[-1:].isdigit() for each in items):
        ctx.say("status.item.not_a_weapon")
    return None


@commands.add("heal", "gm", gm=True, needs=cast.anyone, leftover=refuse_strangers)
def heal(
    ctx: Ctx, targets: Whom, amounts: Annotated[Amounts, Slot(lambda v: slots.Amounts("+"))] = None
) -> None:
    heroes, amounts = cast.targeted(ctx, targets), amounts or dict.fromkeys(POOLS)
    were_down = [hero.id for hero in heroes if hero.sheet.down]
    healed = [
        hero
        for hero in heroes
        if sum(harm.recover(hero.sheet, pool, amount) for pool, amount in amounts.items())
        or not ctx.view.sheet(hero)
    ]
    cast.summon(ctx, *healed)
    for hero in wording.few(ctx, healed, 2 * wording.MOST_LISTED):
        message = "status.woke" if hero.id in were_down and not hero.sheet.down else "status.healed"
        ctx.tell(message, name=hero, now=wording.state(hero, *amounts))
    if not healed:
        ctx.say("heal.nothing_to_heal")


@commands.add("hurt", "gm", gm=True, needs=cast.anyone, leftover=refuse_strangers)
def hurt(
    ctx: Ctx,
    targets: Whom,
    amounts: Annotated[Amounts, Slot(lambda view: slots.Amounts("-"))] = None,
    says: Says = "",
) -> None:
    heroes = cast.targeted(ctx, targets)
    lost = {pool: 1 if n is None else n for pool, n in (amounts or {"hp": None}).items()}
    ctx.narrate(says)
    falls = {hero.id: harm.wound(hero.sheet, lost.get("hp", 0), ctx.die) for hero in heroes}
    for hero in heroes:
        cast.acts(ctx, hero)
        harm.tire(hero.sheet, lost.get("sp", 0))
    for hero in wording.few(ctx, heroes, 2 * wording.MOST_LISTED):
        now = wording.state(hero, *lost)
        if "hp" in lost:
            ctx.tell("status.hurt", name=hero, damage=lost["hp"], now=now)
        else:
            ctx.tell("status.tired", name=hero, sp=lost["sp"], now=now)
        wording.tell_fall(ctx, hero.id, falls[hero.id])
