"""Ending a fight by word: `/yield`, and `/end`, which may name who won."""

from luktao.play import cast, dispatch, fights
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import NothingToActOn, Says
from luktao.slots.conceding import WhoWon, Yielding
from luktao.table.actions import Choice
from luktao.telling.phrases import listed
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

commands = Commands()


@commands.add("yield", "play", everyday_word=True, needs=fights.in_a_fight)
def yield_(ctx: AnyContext, heroes: Yielding = None, says: Says = "") -> None:
    fight: AnyFight = ctx.scene.fight
    if not heroes:
        mine = fights.my_fighters(ctx)
        heroes = [each for each in mine if each.is_foe] or mine[:1]
    for each in heroes:
        cast.require_theirs(ctx, each)
        fight.require_standing(each.id)
    ctx.tell("fight.yielded", names=listed(heroes))
    ctx.narrate(says)
    for each in heroes:
        place = fight.fighters[each.id]
        ctx.system.combat.withdraw(ctx, [each.id], beaten=True)
        place.out = place.yielded = True
        fight.fighters[each.id] = place


def as_a_move(ctx: AnyContext, wait: Wait) -> list[Choice]:
    """The button to yield. It is too rare for a turn's own buttons, so only `/moves` has it."""
    fight, who = ctx.scene.fight, [each.id for each in wait.characters[:1]]
    if wait.for_gm or not (fight and who and wait.characters[0].owner and fight.stands(who[0])):
        return []
    giving_up = fights.move(who, ctx.t("button.yield"), "yield", heroes=who)
    return fights.while_waiting(wait.key, [giving_up])


def _has_a_fight_to_end(view: AnyView) -> None:
    """With no fight, the GM likely means to end the sitting, so the refusal speaks of that."""
    if not view.scene.fight:
        raise NothingToActOn("fight.none_to_end")


@commands.add(
    "end",
    "gm",
    gm=True,
    everyday_word=True,
    needs=_has_a_fight_to_end,
    fillers=("fight",),
    destructive=True,
)
def end(ctx: AnyContext) -> None:
    fights.end(ctx, [])


@commands.form("end/decided")
def end_decided(ctx: AnyContext, verdict: WhoWon) -> None:
    """A name stands for its whole side."""
    fight: AnyFight = ctx.scene.fight
    for who in verdict.named:
        if who not in fight.fighters:
            raise Refusal("fight.not_in_it", name=dispatch.character(ctx, who).name)
    sides = {fight.fighters[who].side for who in verdict.named}
    if sides >= fight.sides_left():
        raise Refusal("fight.name_one_side")
    winners = [who for who, each in fight.fighters.items() if (each.side in sides) != verdict.lost]
    fights.end(ctx, list(filter(fight.stands, winners)) or winners)
