"""Changes to a sheet between exchanges: items, healing and harm."""

from luktao.engine import cast, things
from luktao.engine.command import Feature
from luktao.games.status import editing, learning, notation, options, views
from luktao.games.status.views import Ctx, Hero
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal
from luktao_rules.status import harm
from luktao_rules.status.sheet import POOLS

feature = Feature("help.status")


@feature.command("item", "characters", private=True)
def item(ctx: Ctx) -> None:
    hero, drop, text = things.read_thing(ctx, lambda sheet: (each.name for each in sheet.items))
    if drop:
        _drop(ctx, hero, text)
        return
    items = [notation.read_item(each) for each in notation.split_list(text)]
    if not items or not all(each.name for each in items):
        raise Refusal("status.item.usage")
    armed = any(each.attack for each in items)
    if armed:
        ctx.args.accept()
    with learning.within_maximums(ctx, hero):
        hero.sheet.items = editing.merged(hero.sheet.items, items)
    if armed:
        cast.require_approval(ctx, hero)
    ctx.tell("item.gained", name=hero.name, item=", ".join(views.item(ctx, each) for each in items))
    if not armed and any(each.name.rstrip(")")[-1:].isdigit() for each in items):
        ctx.say("status.item.not_a_weapon")


def _drop(ctx: Ctx, hero: Hero, typed: str) -> None:
    ctx.args.read(named := options.items(ctx, hero))
    if not named.value:
        raise Refusal("item.not_carried", name=hero.name, typed=one_line(typed, 40))
    hero.sheet.items = [each for each in hero.sheet.items if each.name != named.value]
    ctx.tell("item.dropped", name=hero.name, item=named.value)


@feature.command("heal", "gm", gm=True, applies=cast.anyone)
def heal(ctx: Ctx) -> None:
    heroes = cast.read_targets(ctx, "heal", typed := options.Amounts("+"))
    amounts = typed.by_pool(POOLS)
    were_down = [hero.id for hero in heroes if hero.sheet.down]
    healed = [
        hero
        for hero in heroes
        if sum(harm.recover(hero.sheet, pool, amount) for pool, amount in amounts.items())
        or not cast.may_read(ctx, hero)
    ]
    for hero in views.few(ctx, healed, 2 * views.MOST_LISTED):
        message = "status.woke" if hero.id in were_down and not hero.sheet.down else "status.healed"
        ctx.tell(message, name=hero.name, now=views.state(ctx, hero.id, *amounts))
    if not healed:
        ctx.say("heal.nothing_to_heal")


@feature.command("hurt", "gm", gm=True, applies=cast.anyone)
def hurt(ctx: Ctx) -> None:
    heroes = cast.read_targets(ctx, "hurt", typed := options.Amounts("-"))
    given = typed.by_pool(["hp"])
    ctx.echo(ctx.args.unread)
    amounts = {pool: 1 if amount is None else amount for pool, amount in given.items()}
    falls = {hero.id: harm.wound(hero.sheet, amounts.get("hp", 0), ctx.die) for hero in heroes}
    for hero in heroes:
        hero.played = True
        harm.tire(hero.sheet, amounts.get("sp", 0))
    for hero in views.few(ctx, heroes, 2 * views.MOST_LISTED):
        now = views.state(ctx, hero.id, *amounts)
        if "hp" in amounts:
            ctx.tell("status.hurt", name=hero.name, damage=amounts["hp"], now=now)
        else:
            ctx.tell("status.tired", name=hero.name, sp=amounts["sp"], now=now)
        views.tell_fall(ctx, hero.id, falls[hero.id])
