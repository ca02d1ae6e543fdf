"""Attacking, and ending a hopeless fight."""

from collections.abc import Sequence

from luktao.chat.replies import Row
from luktao.games.status import escape, menus, stand_in, wording
from luktao.games.status.aliases import Ctx, Hero
from luktao.games.status.slots import FightersItem, FightersSkill, fight_options, skill_named
from luktao.play import cast, dispatch, fights, usables
from luktao.play.combat import Combat
from luktao.play.fights import running
from luktao.play.pauses import Blocked, Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Switch
from luktao.slots.attacks import Attacker, Foe
from luktao.table.actions import Action, action
from luktao.table.facts import Value
from luktao.telling.phrases import shown
from luktao_rules.status import playout, threats
from luktao_rules.status.combat import BARE_HANDS, Order, matters
from luktao_rules.status.scene import Fight, Scene
from luktao_rules.status.sheet import POOLS, Sheet

commands = Commands("status")

_BOUTS_SHOWN = 4


class StatusCombat(Combat[Sheet, Scene]):
    turn_moves = staticmethod(menus.turn)
    play_turn = staticmethod(stand_in.play_turn)
    attacks = staticmethod(stand_in.attacks)
    read_options = staticmethod(fight_options)

    def begin(self, ctx: Ctx, options: dict[str, int]) -> Fight:
        ctx.scene.held = []
        piloted, rounds = bool(options.get("piloted")), options.get("rounds", 0)
        return Fight(id=ctx.game.next_id(), piloted=piloted, rounds=rounds)

    def withdraw(self, ctx: Ctx, leavers: Sequence[int], *, beaten: bool = False) -> None:
        """Reviews held hits at once, or one who changes sides could hit its new friends."""
        super().withdraw(ctx, leavers)
        fight = running(ctx.scene)
        for threat in fight.threats:
            threats.review(fight, ctx.sheets, threat)

    def rows(self, ctx: Ctx) -> list[Row]:
        fight = running(ctx.scene)
        texts = [ctx.t("status.fight.piloted")] if fight.piloted else []
        texts += [ctx.t("status.fight.clock", count=fight.rounds_left)] if fight.rounds else []
        for team in [each for each in fight.teams if each.members[1:]][: wording.MOST_LISTED]:
            texts.append(
                ctx.t("status.team.row", names=shown(wording.side_name(ctx.view, team.members)))
            )
        return [Row(text) for text in texts]

    def is_held_up(self, scene: Scene, unit: list[int]) -> bool:
        return any(map(running(scene).threat_to, unit))

    def is_mid_exchange(self, scene: Scene) -> bool:
        return bool(running(scene).threats)

    def round_began(self, ctx: Ctx) -> None:
        fight = running(ctx.scene)
        if fight.rounds and fight.rounds_left > 0:
            ctx.tell("status.fight.clock", count=fight.rounds_left)
        elif fight.rounds:
            ctx.tell("status.fight.time_up")
            fights.end(ctx, [])

    def ended(self, ctx: Ctx, winners: list[int]) -> None:
        if any(not ctx[who].npc for who in winners):
            ctx.offer(ctx.button("status.button.exp", "exp", targets=fights.party_here(ctx)))
        fights.offer_healing(ctx)


@commands.add("attack", "play", needs=fights.fighters, fillers=("vs", "attack"))
def attack(
    ctx: Ctx,
    target: Foe = None,
    item: FightersItem = "",
    skill: FightersSkill = "",
    bare_hands: Switch = False,
    pierce: Switch = False,
    other: Attacker = None,
    says: Says = "",
) -> Pause | None:
    def has_all_named(hero: Hero) -> bool:
        owned = {each.name for each in hero.sheet.items} | {s.name for s in hero.sheet.skills}
        return owned >= {item, skill} - {""}

    fight, hero = running(ctx.scene), fights.attacker(ctx, target, other, has_all_named)
    if use := _as_a_use(ctx, hero, target, skill, item):
        acting, ctx.step.actor = ctx.step.actor, hero.id
        pause = dispatch.run_inner(ctx, use.filled(says=says))
        ctx.step.actor = acting
        return pause
    if not target and (item or skill or bare_hands or pierce or other or not says):
        target = fights.only_foe(ctx, hero.id)
    if not target:
        choices = menus.attacks(ctx.view, fight, fight.unit(hero.id), ctx.step.action)
        return Question("fight.attack_whom", fights.this_turn(fight, hero.id, choices), name=hero)
    chosen = next((each for each in hero.sheet.items if each.name == item), None)
    if item and not chosen:
        raise cast.not_carried(hero, item)
    weapon = BARE_HANDS if bare_hands or (chosen and not chosen.attack) else chosen
    order = Order(weapon, skill_named(hero, skill), pierce)
    if exchange := escape.strike(ctx, hero.id, target.id, order, says):
        wording.tell_exchange(ctx, fight.stat, exchange, says)
    return None


def _as_a_use(ctx: Ctx, hero: Hero, target: Hero | None, skill: str, item: str) -> Action | None:
    """Naming a thing that has a power, and adds nothing to an exchange, means to use it."""
    known = hero.sheet.skill(skill)
    if known and matters(known, running(ctx.scene).stat):
        return None
    for thing, power in usables.of(ctx.view.known, hero):
        if power.is_known and thing.name == (skill or item):
            helps = power.restores or power.cures or (power.effect and power.effect.helps)
            use = action("use/thing", name=thing.name)
            is_aimed = target and (usables.is_hostile(thing, power) or not (helps or power.reach))
            return use.filled(target=target) if is_aimed else use
    return None


@commands.add("finish", "gm", gm=True, needs=fights.in_a_fight)
def finish(ctx: Ctx, says: Says = "") -> None:
    fight, sheets = running(ctx.scene), ctx.sheets
    if fight.rounds:
        raise Blocked("status.finish.timed", ctx.button("button.end", "end"))
    threats.require_undisturbed(fight, fight.standing())
    before = {who: (sheets[who].hp, sheets[who].sp) for who in fight.standing()}
    bouts = playout.play_out(fight, sheets, ctx.die)
    ctx.step.settled = True
    ctx.tell("status.finish.header", count=sum(each.exchanges for each in bouts))
    ctx.narrate(says)
    for bout in wording.few(ctx, bouts, _BOUTS_SHOWN):
        ctx.tell("status.finish.bout", **bout_values(ctx, fight, bout))
    falls = {who: fall for bout in bouts for who, fall in bout.falls.items()}
    changed = [who for who, was in before.items() if was != (sheets[who].hp, sheets[who].sp)]
    for who in before:
        ctx[who].played = True
    for who in wording.few(ctx, sorted(changed, key=lambda who: ctx[who].npc)):
        hp, sp = before[who]
        now = wording.state(ctx[who], *POOLS[: 1 + (sheets[who].sp != sp)])
        if damage := hp - sheets[who].hp:
            ctx.tell("status.hurt", name=ctx[who], damage=damage, now=now)
        elif ctx.view.sheet(ctx[who]):
            ctx.tell("status.tired", name=ctx[who], sp=sp - sheets[who].sp, now=now)
        wording.tell_fall(ctx, who, falls.get(who))


def bout_values(ctx: Ctx, fight: Fight, bout: playout.Bout) -> dict[str, Value]:
    first, *answers = bout.opening
    turned = [each._replace(attack=each.defence, defence=each.attack) for each in answers]
    comparisons = dict.fromkeys(wording.comparison(fight.stat, each) for each in (first, *turned))
    return {
        "one": wording.side_name(ctx.view, first.attackers),
        "other": wording.side_name(ctx.view, first.defenders),
        "compared": " / ".join(comparisons),
        "count": bout.exchanges,
    }
