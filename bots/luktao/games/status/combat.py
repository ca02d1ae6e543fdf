"""Attacking, fleeing, standing orders, and ending a hopeless fight."""

from luktao.chat.replies import Row
from luktao.engine import cast, fights
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.games.status import menus, options, views
from luktao.games.status.views import Ctx, Hero
from luktao.text.terms import Flag, Names, Number
from luktao_rules.refusal import Refusal
from luktao_rules.status import combat, playout
from luktao_rules.status.combat import BARE_HANDS, Exchange, Order
from luktao_rules.status.scene import Fight
from luktao_rules.status.sheet import HIGHEST, POOLS

feature = Feature("help.status")

_BOUTS_SHOWN = 4
_ROOM_FOR_AUTOMATIC_PLAY = 30
"""In lines of one reply. Past it, only who falls is told."""


def running(ctx: Ctx) -> Fight:
    fight = fights.running(ctx)
    assert isinstance(fight, Fight)
    return fight


def new_fight(ctx: Ctx, text: str) -> tuple[Fight, str]:
    piloted, rounds = options.stats(["plt"]), Number(after="rounds")
    text = options.pluck(text, piloted, rounds)
    if not rounds:
        text = options.pluck(text, rounds := Number(before="rounds"))
    if rounds and not 1 <= rounds.values[0] <= HIGHEST:
        raise Refusal("status.out_of_range", what=ctx.t.option("rounds"), least=1, most=HIGHEST)
    fight = Fight(id=ctx.game.next_id(), piloted=bool(piloted), rounds=rounds.value or 0)
    ctx.scene.fight, ctx.scene.check, ctx.scene.held = fight, None, []
    return fight, text


def fight_rows(ctx: Ctx) -> list[Row]:
    fight = running(ctx)
    texts = [ctx.t("status.fight.piloted")] if fight.piloted else []
    texts += [ctx.t("status.fight.clock", count=fight.rounds_left)] if fight.rounds else []
    teams = [each.members for each in fight.teams if len(each.members) > 1][: views.MOST_LISTED]
    texts += [ctx.t("status.team.row", names=views.side_name(ctx, each)) for each in teams]
    return [Row(text) for text in texts]


def count_down(ctx: Ctx) -> None:
    fight = running(ctx)
    if fight.rounds and fight.rounds_left > 0:
        ctx.tell("status.fight.clock", count=fight.rounds_left)
    elif fight.rounds:
        ctx.tell("status.fight.time_up")
        fights.end(ctx, [])


@feature.command("attack", "play", applies=fights.running_or_offered)
def attack(ctx: Ctx) -> None:
    fight, aim = running(ctx), fights.Aim(ctx)
    item, skill = options.items(ctx, *aim.mine), options.skills(ctx, *aim.mine)
    bare, pierce = Flag("bare_hands"), Flag("pierce")
    narration = ctx.args.read(aim.target, item, skill, bare, pierce, aim.other)

    def has_all_named(hero: Hero) -> bool:
        owned = {each.name for each in hero.sheet.items} | {s.name for s in hero.sheet.skills}
        return owned.issuperset(item.values + skill.values)

    hero = aim.attacker(has_all_named)
    target, unit = aim.defender(hero), fight.unit(hero.id)
    if target is None:
        choices = menus.attacks(ctx, fight, unit, ctx.args.understood)
        key = fights.turn_key(fight, unit)
        raise Ask("fight.attack_whom", fights.while_waiting(key, choices), name=hero.name)
    chosen = next((each for each in hero.sheet.items if each.name == item.value), None)
    if item.value and not chosen:
        raise Refusal("status.not_theirs", name=hero.name, thing=item.value)
    weapon = BARE_HANDS if bare or (chosen and not chosen.attack) else chosen
    order = Order(weapon, options.skill_of(hero, skill), bool(pierce))
    views.tell_exchange(ctx, fight.stat, _strike(ctx, hero.id, target.id, order), narration)


def _strike(ctx: Ctx, who: int, target: int, order: Order) -> Exchange:
    exchange = combat.attack(running(ctx), ctx.sheets, who, target, order, ctx.die)
    for each in exchange.attackers | exchange.defenders:
        cast.acts(ctx, ctx[each])
    ctx.step.settled = True
    return exchange


@feature.command("flee", "play", wary=True, applies=fights.my_fighters)
def flee(ctx: Ctx) -> None:
    mine = fights.my_fighters(ctx)
    ctx.args.read(named := Names(cast.by_name(ctx, mine), optional=True))
    _flee(ctx, named.value or fights.next_to_act(ctx))
    ctx.echo(ctx.args.unread)


def _flee(ctx: Ctx, hero: Hero) -> None:
    fight = running(ctx)
    face = combat.flee(fight, ctx.sheets, hero.id, ctx.die)
    cast.acts(ctx, hero)
    ctx.step.settled = True
    if face:
        message = "status.flee.caught" if fight.stands(hero.id) else "status.flee.escaped"
        ctx.tell(message, name=hero.name, face=face, number=ctx.next_roll())
    else:
        ctx.tell("status.flee.player", name=hero.name, now=views.state(ctx, hero.id, "sp"))


def play_turn(ctx: Ctx, unit: list[int]) -> None:
    fight, sheets = running(ctx), ctx.sheets
    for who in combat.runaways(fight, sheets, unit):
        _flee(ctx, ctx[who])
    staying = [who for who in unit if fight.has_turn(who)]
    if not staying:
        return
    exchange = _strike(ctx, staying[0], combat.easiest_target(fight, sheets, staying[0]), Order())
    if len(ctx.page.lines) < _ROOM_FOR_AUTOMATIC_PLAY:
        views.tell_exchange(ctx, fight.stat, exchange)
        return
    if ctx.t("status.fight.goes_on") not in ctx.page.lines:
        ctx.tell("status.fight.goes_on")
    for hit in exchange.hits:
        views.tell_fall(ctx, hit.victim, hit.fall)


@feature.command("finish", "gm", gm=True, applies=fights.running)
def finish(ctx: Ctx) -> None:
    fight, sheets = running(ctx), ctx.sheets
    narration = ctx.args.read()
    if fight.rounds:
        raise Ask("status.finish.timed", [ctx.button("button.end", "end")])
    before = {who: (sheets[who].hp, sheets[who].sp) for who in fight.standing()}
    bouts = playout.play_out(fight, sheets, ctx.die)
    ctx.step.settled = True
    ctx.tell("status.finish.header", count=sum(each.exchanges for each in bouts))
    ctx.echo(narration)
    for bout in views.few(ctx, bouts, _BOUTS_SHOWN):
        ctx.tell("status.finish.bout", **describe(ctx, fight, bout))
    falls = {who: fall for bout in bouts for who, fall in bout.falls.items()}
    changed = [who for who, was in before.items() if was != (sheets[who].hp, sheets[who].sp)]
    for who in before:
        ctx[who].played = True
    for who in views.few(ctx, sorted(changed, key=lambda who: ctx[who].npc)):
        hp, sp = before[who]
        now = views.state(ctx, who, *POOLS[: 1 + (sheets[who].sp != sp)])
        if damage := hp - sheets[who].hp:
            ctx.tell("status.hurt", name=ctx[who].name, damage=damage, now=now)
        elif now:
            ctx.tell("status.tired", name=ctx[who].name, sp=sp - sheets[who].sp, now=now)
        views.tell_fall(ctx, who, falls.get(who))


def describe(ctx: Ctx, fight: Fight, bout: playout.Bout) -> dict[str, str | int]:
    first, *answers = bout.opening
    turned = [each._replace(attack=each.defence, defence=each.attack) for each in answers]
    comparisons = dict.fromkeys(views.comparison(fight.stat, each) for each in (first, *turned))
    return {
        "one": views.side_name(ctx, first.attackers),
        "other": views.side_name(ctx, first.defenders),
        "compared": " / ".join(comparisons),
        "count": bout.exchanges,
    }


@feature.command("auto", "post", private=True)
def auto(ctx: Ctx) -> None:
    hero = cast.actor(ctx)
    ctx.args.read(named := options.skills(ctx, hero), off := Flag("off"))
    useful = [
        each for each in hero.sheet.skills if any(combat.matters(each, s) for s in ("cmb", "plt"))
    ]
    skill = hero.sheet.skill(named.value or "")
    if off:
        hero.sheet.defends_with = ""
        ctx.tell("auto.off", name=hero.name)
    elif skill and skill in useful:
        hero.sheet.defends_with = skill.name
        ctx.tell("status.auto.set", name=hero.name, skill=skill.name)
    elif skill:
        raise Refusal("status.auto.useless", skill=skill.name)
    else:
        readable = cast.may_read(ctx, hero)
        if readable and not useful:
            raise Refusal("status.auto.no_skills", name=hero.name)
        ways = {views.skill(ctx, each): each.name for each in useful if readable}
        ways[ctx.t.option("off")] = ctx.t.option("off")
        choices = [fights.move(ctx, [hero.id], label, "auto", way) for label, way in ways.items()]
        raise Ask("status.auto.which", choices, name=hero.name)
