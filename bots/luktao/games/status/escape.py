"""Fleeing, and the hit that waits because it would knock out a player who could."""

from functools import partial
from typing import Annotated

from luktao.games.status import slots, upkeep, wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.games.status.options import NPC_FLEE
from luktao.play import cast, dispatch, effects, fights, usables
from luktao.play.fights import running
from luktao.play.pauses import Pause, Question
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Switch
from luktao.slots.characters import one_of
from luktao.table.actions import Choice, action
from luktao.telling.phrases import as_text
from luktao_rules.refusal import Refusal
from luktao_rules.status import combat, threats
from luktao_rules.status.combat import Exchange, Order
from luktao_rules.status.scene import Threat
from luktao_rules.status.sheet import HIGHEST, require_able

commands = Commands("status")

_SKILLS_SHOWN = 2


@commands.add("flee", "play", everyday_word=True, needs=fights.fighters)
def flee(
    ctx: Ctx,
    hero: Annotated[Hero | None, one_of(fights.fighters, optional=True)] = None,
    says: Says = "",
) -> None:
    in_danger = ctx.characters(slots.in_danger(ctx.view))
    run_away(ctx, hero or next(iter(in_danger), None) or fights.next_to_act(ctx))
    ctx.narrate(says)


def run_away(ctx: Ctx, hero: Hero) -> None:
    fight = running(ctx.scene)
    chance = ctx.view.option(NPC_FLEE)
    face = combat.flee(fight, ctx.sheets, hero.id, ctx.die, chance)
    cast.acts(ctx, hero)
    ctx.step.settled = True
    if face:
        outcome = "caught" if fight.stands(hero.id) else "escaped"
        if chance == NPC_FLEE.default:
            ctx.tell_die(f"status.flee.{outcome}", 100, face, name=hero)
        else:
            ctx.tell_die(f"status.flee.{outcome}_at", 100, face, name=hero, chance=chance)
    else:
        ctx.tell("status.flee.player", name=hero, now=wording.state(hero, "sp"))


def strike(ctx: Ctx, who: int, target: int, order: Order, says: str = "") -> Exchange | None:
    """Attack, and return the exchange. None if the hit is held for a player's answer."""
    fight = running(ctx.scene)
    threat = threats.declare(fight, ctx.sheets, who, target, order)
    for each in threat.attackers + threat.defenders:
        cast.acts(ctx, ctx[each])
    ctx.step.settled = True
    if not threat.awaited:
        return threats.land(fight, ctx.sheets, threat, ctx.die)
    wording.tell_attack(ctx, threat.attackers, threat.defenders, says)
    hold(ctx, threat)
    return None


def hold(ctx: Ctx, threat: Threat) -> None:
    threat.id = ctx.game.next_id()
    running(ctx.scene).threats.append(threat)
    ctx.tell("status.threat.held", names=ctx.names(threat.awaited))


def harm(ctx: Ctx, hero: Hero, damage: int) -> None:
    """Deal the damage of a skill or an item. In a fight it can be fled, like any hit."""
    fight, threat = ctx.scene.fight, Threat([hero.id], harm=min(damage, HIGHEST))
    if fight and fight.stands(hero.id):
        threats.require_undisturbed(fight, [hero.id])
        threat.awaited = threats.at_risk(fight, ctx.sheets, threat)
    if threat.awaited:
        hold(ctx, threat)
    else:
        _suffer(ctx, hero, damage)


def _suffer(ctx: Ctx, hero: Hero, damage: int) -> None:
    if damage := effects.past_guards(ctx, hero, hero.sheet.in_force(), damage):
        upkeep.hurt(ctx, cast.Targets([hero.id]), {"hp": damage})
    else:
        ctx.tell("effect.unhurt", name=hero)


def carry_on(ctx: Ctx) -> None:
    """Land each hit that need wait no longer."""
    fight = running(ctx.scene)
    for threat in list(fight.threats):
        threats.review(fight, ctx.sheets, threat)
        while ready := [who for who in threat.awaited if ctx[who].sheet.when_felled == "flee"]:
            run_away(ctx, ctx[ready[0]])
            threats.review(fight, ctx.sheets, threat)
        if threat.awaited:
            continue
        fight.threats.remove(threat)
        if threat.harm and threat.defenders:
            _suffer(ctx, ctx[threat.defenders[0]], threat.harm)
            if ctx[threat.defenders[0]].sheet.down:
                fight.take_out(threat.defenders[0])
        elif threat.attackers and threat.defenders:
            wording.tell_exchange(ctx, fight.stat, threats.land(fight, ctx.sheets, threat, ctx.die))
        elif threat.defenders:
            ctx.tell("status.threat.lapsed", names=ctx.names(threat.defenders))


def current_waits(ctx: Ctx) -> list[Wait]:
    return [
        Wait(
            f"threat {threat.id} {who}",
            "status.wait.threat",
            as_text(ctx[who]),
            [ctx[who]],
            partial(_answers, ctx.view, ctx[who], threat),
            action("flee", hero=who),
        )
        for threat in (ctx.scene.fight.threats if ctx.scene.fight else ())
        for who in threat.awaited
    ]


def _answers(view: View, hero: Hero, threat: Threat) -> list[Choice]:
    sheet, fight, t = hero.sheet, running(view.scene), view.t
    useful = [
        each
        for each in sheet.skills
        if (each.adds_to(fight.stat) or each.adds_to("vit")) and each.sp <= sheet.sp
        if each.name != sheet.defends_with and not threat.harm
    ]
    move = partial(fights.move, [hero.id])
    return [
        move(t("status.button.flee"), "flee"),
        *usables.guards(view, hero),
        *(
            move(f"✨ {wording.skill(t, e)}", "defend", skill=e.name)
            for e in useful[:_SKILLS_SHOWN]
        ),
        move(t("status.button.take_it"), "defend", take_it=True),
    ]


@commands.add("defend", "play", needs=slots.threatened)
def defend(
    ctx: Ctx, skill: slots.ThreatenedSkill = "", take_it: Switch = False, says: Says = ""
) -> Pause | None:
    fight, heroes = running(ctx.scene), ctx.characters(slots.threatened(ctx.view))
    hero = next((each for each in heroes if each.sheet.skill(skill)), heroes[0])
    threat, used = fight.threat_to(hero.id), slots.skill_named(hero, skill)
    assert threat
    if not (used or take_it):
        choices = fights.while_waiting(
            f"threat {threat.id} {hero.id}", _answers(ctx.view, hero, threat)
        )
        return Question("wait.your_moves", choices, name=hero)
    if any(thing.name == skill and power.is_known for thing, power in usables.of(ctx.view, hero)):
        return dispatch.run_inner(ctx, action("use/thing", name=skill, myself=True, says=says))
    if used and (threat.harm or not combat.matters(used, fight.stat)):
        raise Refusal("status.threat.no_help", skill=used.name)
    require_able(ctx.sheets, hero.id, used.sp if used else 0)
    threat.answers[hero.id] = skill
    ctx.step.settled = True
    ctx.tell("status.threat.stays", name=hero)
    ctx.narrate(says)
    return None


@commands.form("auto/felled", whole=True)
def answer_ahead(ctx: Ctx, answer: slots.AnswerAhead) -> None:
    hero = cast.actor(ctx)
    if hero.npc:
        raise Refusal("status.auto.players_only")
    hero.sheet.when_felled = answer
    ctx.tell(f"status.auto.{answer}", name=hero)


def answers_ahead(view: View, hero: Hero) -> list[Choice]:
    return [
        Choice(view.t(f"status.button.auto.{answer}"), action("auto/felled", answer=answer))
        for answer in (() if hero.npc else slots.ANSWERS_AHEAD)
    ]
