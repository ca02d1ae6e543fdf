"""Joining a fight, and changing sides in one."""

from collections.abc import Sequence

from luktao.play import cast, counters, stage
from luktao.play.context import AnyContext
from luktao.table.figure import Figure
from luktao.telling.phrases import listed
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight


def join(ctx: AnyContext, fight: AnyFight, character: Figure, side: int) -> None:
    if fight.stands(character.id):
        raise Refusal("fight.already_in", name=character.name)
    stage.require_not_fighting_elsewhere(ctx.view, character)
    cast.summon(ctx, character)
    character.new_on_stage = False
    fight.join(character.id, side)


def raise_the_fallen(ctx: AnyContext, joining: Sequence[Figure]) -> bool:
    """Heal the NPCs who fell in an earlier fight and are used again. True if there were any."""
    fallen = [each for each in joining if each.in_wings and ctx.view.has_fallen(each)]
    for each in fallen:
        ctx.system.rest(ctx[each.id].sheet)
        ctx[each.id].counters = counters.refilled(ctx[each.id].counters)
    if fallen:
        ctx.tell("stage.back_unhurt", names=listed(fallen))
    return bool(fallen)


def side_of(fight: AnyFight, peers: Sequence[int]) -> int:
    """The first peer's side, or a new one."""
    sides = [each.side for each in fight.fighters.values()]
    return fight.fighters[peers[0]].side if peers else max(sides, default=0) + 1


def peers_of(ctx: AnyContext, fight: AnyFight, character: Figure) -> list[int]:
    return [who for who in fight.fighters if ctx[who].is_foe == character.is_foe]


def change(ctx: AnyContext, fight: AnyFight, turncoats: Sequence[Figure]) -> None:
    """Move fighters to their new sides. Each keeps the turn that it had, or had spent."""
    places = {each.id: fight.fighters[each.id] for each in turncoats}
    ctx.system.combat.withdraw(ctx, list(places))
    for each in turncoats:
        places[each.id].side = side_of(fight, peers_of(ctx, fight, each))
        fight.fighters[each.id] = places[each.id]
