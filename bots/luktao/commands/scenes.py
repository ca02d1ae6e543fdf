"""A topic closes or reopens, and the GM reaches a scene from another: `/end` and `/resume`."""

from luktao.chat.events import Message, TopicClosed, TopicReopened
from luktao.chat.replies import MOST_BUTTONS
from luktao.chat.reports import Undelivered
from luktao.play import asks, cast, fights, stage, topics, waits
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.pauses import Blocked, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import NothingToActOn, Says
from luktao.slots.scenes import FightElsewhere, SceneToResume, fights_elsewhere, to_resume
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.facts import Words
from luktao.table.world import SenderIsAdmin
from luktao_rules.refusal import Refusal
from luktao_rules.scene import AnyScene

commands = Commands()


@commands.on(TopicClosed)
def _close(ctx: AnyContext, event: TopicClosed) -> None:
    table = ctx.table
    if not topics.is_closed(ctx):
        table.closed_topics = [*table.closed_topics, ctx.scene_id][-limits.CLOSED_TOPICS :]
        ctx.step.recheck_waits = True
        if ctx.scene.fight:
            ctx.say("topic.closed")
            ctx.offer(
                Choice(ctx.t("button.resume_here"), action("resume", scene=ctx.scene_id)),
                _ending(ctx, ctx.t("button.end"), ctx.scene_id),
            )
    elif not isinstance(event, Undelivered):
        return
    ctx.page.shows_waits = bool(waits.named(ctx))


@commands.on(TopicReopened)
def _reopen(ctx: AnyContext, event: TopicReopened | Message) -> None:
    if not topics.is_closed(ctx):
        return
    ctx.table.closed_topics.remove(ctx.scene_id)
    ctx.step.recheck_waits = True
    if waits.named(ctx):
        ctx.say("topic.reopened")
        _call_the_awaited(ctx)


def _call_the_awaited(ctx: AnyContext) -> None:
    """Their clocks start afresh, so each is reminded again."""
    for wait in waits.named(ctx):
        ctx.page.shows_waits = True
        ctx.page.mentions += waits.users(ctx, wait)
        if prompt := ctx.table.prompts.get(wait.key):
            prompt.since, prompt.reminded = None, False


@commands.on(Message, when=lambda table: bool(table.closed_topics))
def _reopened_unnoticed(ctx: AnyContext, event: Message) -> None:
    """A post in a closed topic by someone who is no admin shows that it has been reopened."""
    may_be_a_member = ctx.user and not ctx.remote
    if may_be_a_member and topics.is_closed(ctx) and not ctx.world.fetch(SenderIsAdmin()):
        _reopen(ctx, event)


def _a_fight_only_elsewhere(view: AnyView) -> None:
    if view.scene.fight or not fights_elsewhere(view):
        raise NothingToActOn("fight.none")


@commands.form("end/elsewhere", needs=_a_fight_only_elsewhere)
def end_elsewhere(ctx: AnyContext, named: FightElsewhere = None) -> Question | None:
    """End another scene's fight. Even an open topic's, since it may have been deleted."""
    scenes = fights_elsewhere(ctx.view)
    if named is None and (scenes[1:] or scenes[0] not in ctx.table.closed_topics):
        choices = [_ending(ctx, topics.title(ctx.view, e), e) for e in scenes[:MOST_BUTTONS]]
        return Question("topic.end_which", choices)
    end_in(ctx, scenes[0] if named is None else named)
    return None


def _ending(ctx: AnyContext, label: str, scene: str) -> Choice:
    this_fight = fights.fight_key(ctx.game.scenes[scene].fight)
    return Choice(label, action("end_in", scene=scene), wait=this_fight)


@commands.add("end_in", gm=True, destructive=True)
def end_in(ctx: AnyContext, scene: str) -> None:
    if scene not in fights_elsewhere(ctx.view):
        raise Refusal("tap.stale")
    if scene not in ctx.table.closed_topics:
        ctx.say("topic.fight_ended", title=topics.title(ctx.view, scene))
    with ctx.visiting(scene):
        fights.end(ctx, [])


def _anything_to_resume(view: AnyView) -> None:
    if not to_resume(view):
        raise NothingToActOn("resume.none")


@commands.add("resume", "gm", gm=True, needs=_anything_to_resume)
def resume(
    ctx: AnyContext, title: SceneToResume = "", unknown: Says = "", scene: str | None = None
) -> Question | None:
    """`scene` is a topic. An imported scene that waits has none, and goes by its `title`."""
    titles = to_resume(ctx.view)
    waiting = [each for each, key in titles.items() if key in (None, *ctx.table.closed_topics)]
    if scene is not None:
        title = next((each for each, key in titles.items() if key == scene), "")
    elif len(waiting) == 1 and not (title or unknown):
        (title,) = waiting
    if title not in titles:
        offered = list(dict.fromkeys([*waiting, *titles]))[:MOST_BUTTONS]
        return Question("resume.which", [ctx.again(e, title=e, scene=titles[e]) for e in offered])
    if ctx.scene.fight:
        raise Blocked("resume.busy", ctx.button("button.end", "end"))
    if (topic := titles[title]) is None:
        _play_here(ctx, ctx.game.parked.pop(title))
    else:
        _move_here(ctx, topic)
    ctx.tell("resume.done", title=Words(title))
    fights.tidy(ctx)
    _call_the_awaited(ctx)
    return None


def _move_here(ctx: AnyContext, topic: str) -> None:
    _play_here(ctx, ctx.game.scenes.pop(topic))
    with ctx.visiting(topic):
        left_behind = stage.free(ctx.view, ctx.view.in_scene)
        asked = asks.drop(ctx, bool)
    asks.drop(ctx, asked.__contains__)
    asks.add(ctx, asked)
    for each in left_behind:
        each.scene = ctx.scene_id
    if topic not in ctx.table.closed_topics:
        here = topics.title(ctx.view, ctx.scene_id)
        with ctx.visiting(topic):
            ctx.say("topic.moved", title=here)


def _play_here(ctx: AnyContext, scene: AnyScene) -> None:
    if scene.checks and ctx.scene.checks:
        raise Refusal("resume.checks_open")
    scene.checks = scene.checks or ctx.scene.checks
    for who in scene.fight.standing() if scene.fight else ():
        if who in ctx.game.characters:
            if ctx.view.fight_of(who) is not None:
                raise Refusal("fight.elsewhere", name=ctx[who].name)
            cast.summon(ctx, ctx[who])
    ctx.game.scenes[ctx.scene_id] = scene
