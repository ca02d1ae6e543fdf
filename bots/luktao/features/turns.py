"""Whose move it is, giving one up, and being away."""

from luktao.chat.replies import MOST_BUTTONS, Row
from luktao.engine import cards, cast, deadlines, dispatch, fights, waiting
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.engine.system import TURN, Wait
from luktao.table.game import AnyCharacter
from luktao.text import times
from luktao.text.terms import Flag, Names, Number
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.turns import AnyFight

feature = Feature()

_LONGEST_ABSENCE = 365 * times.DAY


@feature.command("turn", "play")
def turn(ctx: AnyContext) -> None:
    ctx.args.read(page := Number())
    fight: AnyFight | None = ctx.scene.fight
    if fight:
        title = ctx.t("fight.title", title=fight.name or ctx.t("fight.unnamed"), round=fight.round)
        cards.show_page(ctx, title, _fight_blocks(ctx, fight), page.value)
    elif not any(wait.name for wait in waiting.waits(ctx)):
        raise Refusal("wait.nothing")
    ctx.page.shows_waits = True
    prompts = [each for each in ctx.table.prompts.values() if each.scene == ctx.scene_id]
    settings = ctx.table.settings
    dues = [deadlines.falls_due(each, settings) for each in prompts if each.since is not None]
    if dues and settings.deadline:
        ctx.page.awaited.append(
            ctx.t("deadline.next", when=times.moment(min(dues), settings.zone, ctx.t))
        )


def _fight_blocks(ctx: AnyContext, fight: AnyFight) -> list[list[Row]]:
    blocks, side = [ctx.system.fight_rows(ctx)], None
    for who, fighter in sorted(fight.fighters.items(), key=lambda each: each[1].side):
        block = (
            [] if side in (None, fighter.side) else [Row(ctx.t("fight.versus"), style="heading")]
        )
        if fighter.out:
            block.append(Row(ctx.t("fight.row_out", name=ctx[who].name), style="muted"))
        else:
            block += cards.glance(
                ctx, ctx[who], "" if fight.has_turn(who) else ctx.t("fight.acted")
            )
        blocks.append(block)
        side = fighter.side
    return blocks


@feature.command("moves", "play")
def moves(ctx: AnyContext) -> None:
    waits = [wait for wait in waiting.waits(ctx) if wait.name]
    ctx.args.read(named := Names(cast.by_name(ctx)))
    mine = [wait for wait in waits if ctx.me.id in waiting.users(ctx, wait)]
    if not mine:
        raise Refusal("wait.not_for_you") if waits else NothingToActOn("wait.nothing")
    wait = next((each for each in mine if named.value in each.characters), mine[0])
    others = {each.characters[0].name: each for each in mine if each.name != wait.name}
    choices = fights.while_waiting(wait.key, wait.moves())[: MOST_BUTTONS - min(len(others), 3)]
    for name, other in others.items():
        choice = ctx.button("button.more", "moves", name, user=ctx.user)
        choice.label = ctx.t("button.moves_of", name=other.name)
        choices.append(choice)
    raise Ask("wait.your_moves", choices, name=wait.name)


def _anything_awaited(ctx: AnyContext) -> None:
    if not any(wait.default for wait in waiting.waits(ctx)):
        raise NothingToActOn("wait.nothing")


@feature.command("pass", "play", wary=True, applies=_anything_awaited)
def pass_(ctx: AnyContext) -> None:
    named, everyone = Names(cast.by_name(ctx)), Flag("all")
    ctx.args.read(named, everyone)
    if everyone:
        dispatch.require_gm(ctx)
        keys = {wait.key for wait in waiting.waits(ctx)}
        waiting.play_defaults(ctx, lambda wait: wait.key in keys)
    elif named.value:
        _pass_for(ctx, named.value)
    elif ctx.scene.fight:
        fights.pass_turn(ctx, ctx.scene.fight.unit(fights.next_to_act(ctx).id))
    else:
        _pass_for(ctx, cast.actor(ctx))


def _pass_for(ctx: AnyContext, character: AnyCharacter) -> None:
    theirs = cast.player_of(ctx, character) == ctx.me.id
    if not theirs:
        dispatch.require_gm(ctx)

    def can_pass(wait: Wait) -> bool:
        return (
            character in wait.characters and bool(wait.default) and (ctx.is_gm or not wait.verdict)
        )

    wait = next(filter(can_pass, waiting.waits(ctx)), None)
    if wait is None:
        raise Refusal("wait.not_awaited", name=character.name)
    if theirs and wait.kind == TURN:
        fights.pass_turn(ctx, [each.id for each in wait.characters])
    else:
        waiting.play_default(ctx, wait)


@feature.command("away", "post", applies=cast.anyone)
def away(ctx: AnyContext) -> None:
    ctx.args.read(off := Flag("off"))
    member = ctx.table.members.get(ctx[ctx.step.acting].owner) if ctx.step.puppet else None
    member = member or ctx.me
    if off:
        member.away_until = 0
        ctx.tell("away.back", name=ctx.person(member.id))
        return
    seconds = times.read_span(ctx.args)
    if seconds > _LONGEST_ABSENCE or any(map(str.isdigit, ctx.args.unread.partition(" ")[0])):
        raise Refusal("away.usage")
    if seconds:
        member.away_until = ctx.world.now + seconds
        until = times.moment(member.away_until, ctx.table.settings.zone, ctx.t)
        ctx.tell("away.until", name=ctx.person(member.id), when=until)
    else:
        member.away_until = deadlines.UNTIL_THEY_RETURN
        ctx.tell("away.for_now", name=ctx.person(member.id))
    ctx.step.stirred = True
    for prompt in ctx.table.prompts.values():
        prompt.held = False
