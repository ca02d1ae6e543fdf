"""A player's character leaves play and keeps its sheet, or goes to another player."""

from luktao.play import cast, members, safekeeping, stage, waits
from luktao.play.context import AnyContext
from luktao.play.wait import POST
from luktao.reading.commands import Commands
from luktao.reading.slots import Switch, refuse_unknown
from luktao.slots.people import NewPlayer, ToHandOn, ToRetire, only_these_two
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.game import AnyCharacter
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.add(
    "retire",
    "characters",
    destructive=True,
    needs=cast.anyone,
    leftover=refuse_unknown("character.unknown"),
)
def retire(ctx: AnyContext, hero: ToRetire, off: Switch = False) -> None:
    cast.require_theirs(ctx, hero)
    if hero.npc:
        raise Refusal("retire.an_npc", name=hero.name)
    if off:
        _bring_back(ctx, hero)
        return
    if not hero.retired:
        for each in (e for e in cast.with_sidekicks(ctx, hero) if not e.retired):
            _require_free(ctx, each)
            stage.take_out_of_fights(ctx, [each])
            each.retired = True
            ctx.tell("retire.done", name=each)
    else:
        ctx.say("retire.is_retired", name=hero)
    ctx.offer(cast.way_back(ctx.view, hero))


def _require_free(ctx: AnyContext, hero: AnyCharacter) -> None:
    """Refuse to retire someone who is fighting or awaited, which would dodge an attack."""
    if ctx.view.fight_of(hero.id) is not None:
        raise Refusal("retire.in_a_fight", name=hero.name)
    with ctx.visiting(hero.scene):
        if any(hero in wait.characters for wait in waits.named(ctx) if wait.kind != POST):
            raise Refusal("retire.awaited", name=hero.name)


def _bring_back(ctx: AnyContext, hero: AnyCharacter) -> None:
    if not hero.retired:
        raise Refusal("retire.is_in_play", name=hero.name)
    for each in (e for e in cast.with_sidekicks(ctx, hero) if e.retired):
        each.retired = False
        cast.summon(ctx, each)
        ctx.tell("retire.back", name=each)


@commands.add(
    "handover", "gm", gm=True, needs=cast.anyone, fillers=("recipient",), leftover=only_these_two
)
def handover(ctx: AnyContext, hero: ToHandOn, player: NewPlayer) -> None:
    if hero.npc:
        raise Refusal("handover.an_npc", name=hero.name)
    heir = members.of(ctx, player)
    if heir.id == hero.owner:
        raise Refusal("handover.already", name=hero.name, player=heir.name)
    handed = cast.with_sidekicks(ctx, hero)
    if len(ctx.view.owned_by(heir.id)) + len(handed) > limits.CHARACTERS_A_PLAYER:
        raise Refusal("handover.too_many", player=heir.name, most=limits.CHARACTERS_A_PLAYER)
    for each in handed:
        # What its last player asked for could no longer be approved.
        asked = each.id, each.owner
        ctx.game.requests = [e for e in ctx.game.requests if (e.character, e.user) != asked]
        safekeeping.keep_earlier_version(ctx, each)
        # `claimed` keeps the new player's `/forget me` from erasing someone else's work.
        each.owner, each.claimed, each.retired = heir.id, True, False
        ctx.tell("handover.done", name=each, player=ctx.person(heir.id))
    ctx.step.wrote_text = ctx.step.recheck_waits = True
    if ctx.view.but(user=heir.id, actor=0).own is not hero:
        ctx.offer(Choice(ctx.t.command("use", hero.name), action("use", hero=hero), heir.id))
