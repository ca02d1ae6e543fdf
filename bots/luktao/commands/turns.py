"""Whose move it is, giving one up, and being away."""

from luktao.chat.replies import MOST_BUTTONS, Row
from luktao.commands import conceding
from luktao.play import cards, cast, checks, deadlines, dispatch, fight_card, fights, topics, waits
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.pauses import Question
from luktao.play.wait import TURN, Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import All, PageNumber, Switch
from luktao.slots.characters import Absent, Anyone
from luktao.slots.settings import AnySpan, no_other_number
from luktao.table.actions import Choice, action
from luktao.table.game import AnyCharacter
from luktao.table.table import Prompt
from luktao.telling import times
from luktao.telling.phrases import shown
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

commands = Commands()

_LONGEST_ABSENCE = 365 * times.DAY


@commands.add("turn", "play", only_shows=True)
def turn(ctx: AnyContext, page: PageNumber = 1) -> None:
    fight: AnyFight | None = ctx.scene.fight
    if fight:
        title = fight_card.title(ctx, fight)
        cards.show_page(ctx, "turn", title, fight_card.blocks(ctx, fight), page)
    else:
        checks.list_all(ctx, wanted := checks.still_wanted(ctx.view))
        if elsewhere := _other_scenes(ctx):
            cards.show_page(ctx, "turn", ctx.t("wait.elsewhere"), elsewhere, page)
        elif not (wanted or waits.named(ctx)):
            raise Refusal("wait.nothing")
    ctx.page.shows_waits = ctx.page.names_every_wait = True
    ctx.page.awaited += deadlines.next_due(ctx, _prompts_here(ctx))


def _prompts_here(ctx: AnyContext) -> list[Prompt]:
    return [each for each in ctx.table.prompts.values() if each.scene == ctx.scene_id]


def _other_scenes(ctx: AnyContext) -> list[list[Row]]:
    blocks, prompts = [], ctx.table.prompts.values()
    for scene in dict.fromkeys(each.scene for each in prompts if each.scene != ctx.scene_id):
        with ctx.visiting(scene):
            if lines := waits.in_words(ctx, waits.named(ctx)):
                title = topics.title(ctx.view, scene)
                lines += deadlines.next_due(ctx, _prompts_here(ctx))
                blocks.append([Row(f"📍 {title}", style="heading"), *map(Row, lines)])
    return blocks


@commands.add("moves", "play", only_shows=True, needs=waits.anything_awaited)
def moves(ctx: AnyContext, hero: Anyone = None) -> Question:
    mine = waits.of_speaker(ctx)
    if not mine:
        raise Refusal("wait.not_for_you")
    wait = next((each for each in mine if hero in each.characters), mine[0])
    others = {each.characters[0].id: each for each in mine if each.name != wait.name}
    giving_up = conceding.as_a_move(ctx, wait)
    choices = waits.moves(wait)[: MOST_BUTTONS - min(len(others), 3) - len(giving_up)] + giving_up
    for who, other in others.items():
        label = ctx.t("button.moves_of", name=shown(other.name))
        choices.append(Choice(label, action("moves", hero=who), ctx.user))
    return Question("wait.your_moves", choices, name=wait.name)


def _could_pass(view: AnyView) -> None:
    waits.anything_awaited(view)
    if view.table.gm and not view.is_gm:
        cast.acting(view)


@commands.add("pass", "play", everyday_word=True, needs=_could_pass)
def pass_(ctx: AnyContext, hero: Anyone = None, everyone: All = False) -> Question | None:
    if everyone:
        dispatch.require_gm(ctx)
        keys = {wait.key for wait in waits.current(ctx)}
        waits.play_defaults(ctx, lambda wait: wait.key in keys)
    elif (fight := ctx.scene.fight) and not hero:
        mine, theirs = fights.next_to_act(ctx), fight.yet_to_act()
        if ctx.is_gm and theirs and not fight.may_act(mine.id):
            names = (ctx[unit[0]] for unit in theirs)
            choices = [ctx.again(ctx.t.command("pass", e.name), hero=e) for e in names]
            return Question("command.did_you_mean_it", choices)
        fights.pass_turn(ctx, fight.unit(mine.id))
    else:
        _pass_for(ctx, hero or cast.actor(ctx))
    return None


def _pass_for(ctx: AnyContext, hero: AnyCharacter) -> None:
    theirs = ctx.view.plays(hero)
    if not theirs:
        dispatch.require_gm(ctx)

    def can_pass(wait: Wait) -> bool:
        return hero in wait.characters and (ctx.is_gm or not wait.for_gm)

    wait = next(filter(can_pass, waits.current(ctx)), None)
    if wait is None:
        raise Refusal("wait.not_awaited", name=hero.name)
    has_an_order = not theirs and wait.default and any(ctx[e.id].attacks for e in wait.characters)
    if wait.kind == TURN and not has_an_order:
        fights.pass_turn(ctx, [each.id for each in wait.characters])
    else:
        waits.play_default(ctx, wait)


@commands.add("play_turn")
def play_turn(ctx: AnyContext, unit: list[int]) -> None:
    if not ctx.system.combat.play_turn(ctx, unit):
        fights.pass_turn(ctx, unit)


@commands.add("away", "post", needs=cast.anyone, leftover=no_other_number)
def away(ctx: AnyContext, seconds: AnySpan = 0, off: Switch = False, hero: Absent = None) -> None:
    actor = hero or ctx.view.figure(ctx.step.actor)
    member = ctx.table.members.get(actor.owner if actor else "") or ctx.me
    name = ctx.person(member.id)
    if off:
        member.away_until = 0
        ctx.tell("away.back", name=name)
        return
    if seconds > _LONGEST_ABSENCE:
        raise Refusal("away.usage")
    member.away_until = ctx.world.now + seconds if seconds else deadlines.UNTIL_THEY_RETURN
    if seconds:
        until = times.moment(member.away_until, ctx.table.settings.zone, ctx.t)
        ctx.tell("away.until", name=name, when=until)
    else:
        ctx.tell("away.for_now", name=name)
    ctx.step.recheck_waits = True
    for prompt in ctx.table.prompts.values():
        prompt.held = False
