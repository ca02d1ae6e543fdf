"""Changes to a sheet between exchanges: items, healing and harm."""

from luktao.games.status import editing, learning, wording
from luktao.games.status.aliases import Ctx
from luktao.games.status.slots import Lost, NewItems, Restored
from luktao.play import cast, stacks
from luktao.play.pauses import ForTheGm
from luktao.reading.commands import Commands
from luktao.reading.slots import Says
from luktao.slots.characters import Owner, Whom, refuse_strangers
from luktao.slots.groups import Healed
from luktao_rules.status import harm
from luktao_rules.status.sheet import POOLS

commands = Commands("status")


@commands.add("item", "characters", private=True, fillers=("add",))
def item(ctx: Ctx, hero: Owner, items: NewItems) -> ForTheGm | None:
    hero = cast.to_change(ctx, hero)
    items = stacks.gain(hero.sheet.items, items)
    armed = editing.any_has_a_use(ctx, hero.sheet, items)
    if waiting := learning.grow(ctx, hero, harmless=not armed):
        return waiting
    stacks.tell_gain(ctx, hero, items)
    if not armed and any(each.name.rstrip(")")[-1:].isdigit() for each in items):
        ctx.say("status.item.not_a_weapon")
    return None


@commands.add(
    "heal",
    "gm",
    gm=True,
    needs=cast.anyone,
    leftover=refuse_strangers,
    pairs_up="targets",
    offered_to_gm=True,
)
def heal(ctx: Ctx, targets: Healed, amounts: Restored = None) -> None:
    heroes, amounts = cast.targeted(ctx, targets), amounts or dict.fromkeys(POOLS)
    were_down = [hero.id for hero in heroes if hero.sheet.down]
    healed = [
        hero
        for hero in heroes
        if sum(harm.recover(hero.sheet, pool, amount) for pool, amount in amounts.items())
        or not ctx.view.sheet(hero)
    ]
    for hero in wording.few(ctx, healed, 2 * wording.MOST_LISTED):
        message = "status.woke" if hero.id in were_down and not hero.sheet.down else "status.healed"
        ctx.tell(message, name=hero, now=wording.state(hero, *amounts))
    if not healed:
        ctx.say("heal.nothing_to_heal")


@commands.add(
    "hurt",
    "gm",
    gm=True,
    needs=cast.anyone,
    leftover=refuse_strangers,
    pairs_up="targets",
    offered_to_gm=True,
)
def hurt(ctx: Ctx, targets: Whom, amounts: Lost = None, says: Says = "") -> None:
    heroes = cast.targeted_here(ctx, targets)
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
