"""`/fight`: who is in it, and on which side."""

from typing import Annotated

from msgspec.structs import replace

from luktao.chat.replies import MOST_BUTTONS
from luktao.play import cast, checks, dispatch, fights, sides, stage
from luktao.play.context import AnyContext
from luktao.play.pauses import Blocked, Question
from luktao.reading.commands import Commands
from luktao.slots.characters import everyone_known, one_of
from luktao.slots.groups import Fighting, FightingToRemove
from luktao.slots.lineups import (
    Lineup,
    Newcomers,
    WantedLineup,
    WantedNewcomers,
    could_join,
    from_the_stage,
    ids_of,
    require_no_fight,
)
from luktao.table import limits
from luktao.table.actions import Action, Choice, action
from luktao.table.facts import Words
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import joined, listed
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

commands = Commands()


@commands.add("fight", "gm", gm=True, seats_gm=True, needs=cast.anyone)
def fight(ctx: AnyContext, lineup: WantedLineup = None) -> Question | None:
    require_no_fight(ctx.view)
    lineup = lineup or from_the_stage(ctx.view)
    camps = [[dispatch.character(ctx, who) for who in side] for side in lineup.sides]
    if len(camps) < 2 or not all(camps):
        return _offer_the_wings(ctx, lineup)
    checks.close_for_a_fight(ctx)
    sides.raise_the_fallen(ctx, [each for camp in camps for each in camp])
    new = ctx.scene.fight = ctx.system.combat.begin(ctx, lineup.options)
    new.name = lineup.title
    for number, camp in enumerate(camps):
        for character in camp:
            sides.join(ctx, new, character, number)
    for bystander in ctx.view.in_scene:
        bystander.new_on_stage = False
    if new.name:
        ctx.tell("fight.began_named", title=Words(new.name))
    else:
        ctx.tell("fight.began")
    ctx.tell("fight.sides", sides=joined(f" {ctx.t.option('vs')} ", map(listed, camps)))
    ctx.page.lines += [row.text for row in ctx.system.combat.rows(ctx)]
    if lineup.guessed:
        stage.name_who_is_elsewhere(ctx)
    if lineup.guessed and _could_be_otherwise(ctx, new):
        ctx.offer(*_in_this_fight(ctx, [ctx.button("button.change_lineup", "change_lineup")]))
    return None


def _offer_the_wings(ctx: AnyContext, lineup: Lineup) -> Question:
    ours = lineup.sides[0] if lineup.guessed and len(lineup.sides) == 2 else []
    choices = [
        ctx.again(stage.group_name(foes), lineup=replace(lineup, sides=[ours, ids_of(foes)]))
        for foes in could_join(ctx.view)
        if ours and all(each.is_foe for each in foes)
    ]
    if not choices:
        raise Refusal("fight.needs_two_sides")
    return Question("stage.empty", choices[:MOST_BUTTONS])


def _could_be_otherwise(ctx: AnyContext, fight: AnyFight) -> bool:
    """With one kind of NPC, and nobody left out, there was nothing to get wrong."""
    view = ctx.view
    kinds = stage.by_kind(ctx[who] for who in fight.fighters if ctx[who].npc)
    return bool(kinds[1:] or stage.ready(view, [*view.in_scene, *stage.party(view)]))


def _in_this_fight(ctx: AnyContext, choices: list[Choice]) -> list[Choice]:
    return fights.while_waiting(fights.fight_key(ctx.scene.fight), choices)


@commands.add("change_lineup", gm=True, needs=fights.in_a_fight)
def change_lineup(ctx: AnyContext, move: Action | None = None) -> Question:
    """Each button makes one change, and offers the rest again."""
    if move:
        dispatch.perform(ctx, move)
    fight: AnyFight = ctx.scene.fight

    def choice(sign: str, group: stage.Group, move: Action) -> Choice:
        return Choice(f"{sign} {stage.group_name(group)}", action("change_lineup", move=move))

    def can_go(group: stage.Group) -> bool:
        staying = set(fight.standing()) - set(ids_of(group))
        return len({fight.fighters[who].side for who in staying}) > 1

    fighting = sorted(fights.standing(ctx.view), key=lambda each: not each.npc)
    out = [
        choice("➖", each, action("fight/drop", heroes=each))
        for each in stage.by_kind(fighting)
        if can_go(each)
    ]
    into = [
        choice("➕", each, action("fight/add", newcomers=Newcomers(ids_of(each))))
        for each in could_join(ctx.view)
    ][: max(MOST_BUTTONS // 2, MOST_BUTTONS - 1 - len(out))]
    done = ctx.button("button.lineup_done", "turn")
    choices = [*out[: MOST_BUTTONS - 1 - len(into)], *into, done]
    return Question("stage.change_lineup", _in_this_fight(ctx, choices))


@commands.form("fight/add", keywords=("add",))
def reinforce(ctx: AnyContext, newcomers: WantedNewcomers) -> None:
    fight: AnyFight = fights.running(ctx.scene)
    named = [dispatch.character(ctx, who) for who in newcomers.named]
    for anchor in newcomers.anchors:
        fight.require_standing(dispatch.character(ctx, anchor).id)
    sides.raise_the_fallen(ctx, named)
    for character in named:
        peers = newcomers.anchors[:1] or sides.peers_of(ctx, fight, character)
        if newcomers.anchors and newcomers.against:
            peers = fight.enemies(peers[0])
        sides.join(ctx, fight, character, sides.side_of(fight, peers))
    ctx.tell("fight.joined", names=listed(named))


@commands.form("fight/drop", keywords=("drop", "leave"), needs=fights.in_a_fight, destructive=True)
def stand_aside(ctx: AnyContext, heroes: Fighting) -> None:
    """Take characters out of the fight. They stay on stage."""
    for each in heroes:
        if each.id not in ctx.scene.fight.fighters:
            raise Refusal("fight.not_in_it", name=each.name)
    ctx.tell("stage.stood_aside", names=listed(heroes))
    ctx.system.combat.withdraw(ctx, [each.id for each in heroes])


@commands.form("remove/fighter", gm=True, private=False, needs=fights.in_a_fight)
def remove_from_the_fight(ctx: AnyContext, heroes: FightingToRemove) -> None:
    stand_aside(ctx, heroes)


@commands.form(
    "fight/drop_early", keywords=("drop", "leave"), whole=True, only_refuses=True, rank=1
)
def refuse_without_a_fight(
    ctx: AnyContext,
    heroes: Annotated[list[AnyCharacter], one_of(everyone_known, limits.CHARACTERS, exact=True)],
) -> None:
    """Without this form, `/fight drop Ann` would start a fight with that title."""
    raise Refusal("fight.none")


@commands.form("attack/no_fight", needs=require_no_fight, only_refuses=True)
def offer_a_fight(
    ctx: AnyContext, target: Annotated[AnyCharacter, one_of(everyone_known, exact=True)]
) -> None:
    """An attack on someone who is really there is no emote, so it gets an answer."""
    raise Blocked("fight.none", ctx.button("button.fight", "fight"))
