"""From a table and an event to all that must be committed."""

from itertools import chain

from msgspec.structs import replace

from luktao.chat.events import Event, Message, Removed, Tap, Tick, TopicRenamed
from luktao.chat.reports import PinShown, Undelivered
from luktao.engine import compose, overhearing, pinning, posts, rerouting, running, taps, trimming
from luktao.engine.interface import Outcome
from luktao.engine.steps import step
from luktao.engine.upgrade import open_table
from luktao.play import deadlines, effects, members, presence
from luktao.play.context import NO_GAME, AnyContext, Context
from luktao.play.rulebook import Rulebook
from luktao.play.system import AnySystem
from luktao.reading.exact import Reading
from luktao.reading.messages import Candidate, CommandLine, Proof, Split
from luktao.table import board_links, large_games, lifetime, limits
from luktao.table.actions import Action
from luktao.table.codec import FORMAT, encode
from luktao.table.logs import Logs
from luktao.table.table import Table
from luktao.table.world import World
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal


def decide(
    rulebook: Rulebook[AnySystem], state: bytes | None, event: Event, world: World
) -> Outcome | None:
    logs = Logs(world)
    if state and (opened := large_games.take(world.table_id, state)):
        table, large = opened
        with large_games.in_use(world.table_id, large):
            return _decide(rulebook, state, table, large, event, world, logs)
    table = (
        open_table(rulebook, state, world, logs) if state else _new_table(rulebook, event, world)
    )
    return _decide(rulebook, state, table, None, event, world, logs)


def _decide(
    rulebook: Rulebook[AnySystem],
    state: bytes | None,
    table: Table,
    large: large_games.LargeGame | None,
    event: Event,
    world: World,
    logs: Logs,
) -> Outcome | None:
    split = Split()
    if typed := taps.typed_tap(event):
        event = typed
        table.taps_are_nameless |= bool(event.sender) and not event.place.private
    if isinstance(event, Message):
        split = rulebook.split(event.text, event.bot_handle)
        if not (split.lines or logs.edits or _listens_to(table, event, world.now)):
            return None
    ctx: AnyContext = Context(rulebook, table, event, world, logs)
    present, pinned_from = _present(table), pinning.sources(table)
    ctx.prose, ctx.large = split.prose, large
    _note_chat(ctx)
    effects.let_time_pass(ctx)
    buttons_spent = False
    try:
        match event:
            case Message() if answer := _typed_answer(ctx, event, split):
                ctx.prose = []
                if _admit(ctx, 1):
                    taps.run_tap(ctx, answer)
            case Message():
                _read_message(ctx, event, split)
            case Tap():
                buttons_spent = _admit(ctx, 1) and taps.run_tap(ctx, event.data)
            case Tick():
                with step(ctx):
                    deadlines.fire(ctx)
    except members.Ignored:
        return None
    if isinstance(event, Message | Tap):
        posts.hear(ctx, event)
    for kind, when, listen in rulebook.listeners:
        if isinstance(event, kind) and when(ctx.table):
            with step(ctx):
                listen(ctx, event)
    return _outcome(ctx, state, present, pinned_from, buttons_spent=buttons_spent)


def _listens_to(table: Table, chatter: Message, now: float) -> bool:
    """Whether a message with no command matters. If not, the game is never decoded."""
    if table.recording or chatter.place.private or overhearing.may_be_meant(table, chatter):
        return True
    member = table.members.get(chatter.sender.id) if chatter.sender else None
    if member is None:
        return False
    if member.expected or member.gone or taps.may_be_answering(member, chatter.text, now):
        return True
    if presence.is_listened_for(table, member, chatter):
        return True
    return members.is_gm_due_to_be_noted(table, member.id, now)


def _typed_answer(ctx: AnyContext, message: Message, split: Split) -> str | None:
    match split.lines:
        case []:
            return taps.typed_answer(ctx, message.text.strip(), plain=True)
        case [line] if line.said and not (
            line.lead or line.is_a_command or "\n" in message.text.strip()
        ):
            return taps.typed_answer(ctx, line.said, plain=False)
    return None


def _new_table(rulebook: Rulebook[AnySystem], event: Event, world: World) -> Table:
    system = next(iter(rulebook.systems))
    chat = replace(event.place, topic="")
    return Table(format=FORMAT, id=world.table_id, chat=chat, system=system, game=NO_GAME)


def _present(table: Table) -> set[str]:
    if table.chat.private:
        return set()
    return {user for user, member in table.members.items() if not member.gone}


def _note_chat(ctx: AnyContext) -> None:
    table, event = ctx.table, ctx.event
    if isinstance(event, Tick):
        ctx.place, ctx.scene_id, ctx.remote = table.chat, "", False
    elif not (ctx.remote or isinstance(event, Undelivered | PinShown)):
        if table.chat.chat != event.place.chat:
            table.chat, table.pins = replace(event.place, topic=""), None
        if event.chat_title:
            table.title = one_line(event.chat_title, limits.NAME)
        is_named = event.place.topic in table.scene_titles and not isinstance(event, TopicRenamed)
        if event.topic_title and not is_named:
            _name_scene(ctx, event.place.topic, event.topic_title)
        if table.bot_removed:
            deadlines.restart_clocks(ctx)
        table.bot_removed = isinstance(event, Removed)


def _name_scene(ctx: AnyContext, topic: str, title: str) -> None:
    titles = ctx.table.scene_titles
    if topic not in titles and len(titles) >= limits.SCENE_TITLES:
        del titles[min(titles, key=lambda each: each in ctx.game.scenes)]
    titles[topic] = one_line(title, limits.NAME)


def _admit(ctx: AnyContext, commands: int) -> bool:
    """Seat the speaker, and refuse a flood."""
    try:
        if ctx.event.sender:
            members.seat(ctx, ctx.event.sender, by_command=True).asked = None
            members.keep_pace(ctx, min(commands, limits.COMMANDS_A_MESSAGE))
        if commands > limits.COMMANDS_A_MESSAGE:
            raise Refusal("command.too_many", most=limits.COMMANDS_A_MESSAGE)
    except Refusal as refusal:
        running.refuse(ctx, refusal)
        return False
    return True


def _read_message(ctx: AnyContext, message: Message, split: Split) -> None:
    member = ctx.table.members.get(ctx.user)
    expected = member.expected if member else None
    if member and member.gone and message.sender:
        members.seat(ctx, message.sender, by_command=False)
    lines = running.understood(ctx, split.lines, message.file)
    commands = sum(bool(line.candidates and not line.lead) for line in split.lines)
    if not commands and (first := next(lines, None)):
        # An emote is talk: it neither seats its speaker nor counts against their pace.
        lines, commands = chain([first], lines), len(split.lines)
    if expected and expected.file_until > ctx.world.now and not (message.file or commands):
        return
    is_answer = expected and (message.text or message.file)
    if not (commands or is_answer or message.place.private):
        _overhear(ctx, message)
        return
    if not _admit(ctx, commands or 1):
        return
    if expected:
        ctx.me.expected = None
        if not commands and not 0 < expected.file_until < ctx.world.now:
            candidate = Candidate(expected.word, expected.text, Proof.WHOLE)
            lines = running.understood(
                ctx, [CommandLine([candidate], [message.text])], message.file
            )
    running.run_lines(ctx, lines)
    if not ctx.steps and message.place.private and not split.for_another_bot:
        running.run_lines(ctx, [[Reading(Action("help"))]])
    elif not ctx.steps:
        _overhear(ctx, message)


def _overhear(ctx: AnyContext, message: Message) -> None:
    found = overhearing.may_be_meant(ctx.table, message) and overhearing.readings(ctx, message)
    member = ctx.table.members.get(ctx.user)
    if not found and taps.may_be_answering(member, message.text, ctx.world.now):
        found = overhearing.as_a_defence(ctx, message.text)
    if found and _admit(ctx, 1):
        running.run(ctx, found)


def _outcome(
    ctx: AnyContext,
    before: bytes | None,
    present: set[str],
    pinned_from: object,
    *,
    buttons_spent: bool,
) -> Outcome | None:
    replies = rerouting.to_open_topics(ctx, compose.replies(ctx))
    replies += pinning.updates(ctx, pinned_from)
    table, now, is_tick = ctx.table, ctx.world.now, isinstance(ctx.event, Tick)
    is_news = replies or ctx.logs.edits or is_tick or (not before and table.unsent_at)
    if not is_news and (not before or before == encode(table)):
        return None
    if not is_tick:
        table.used_at = int(now)
    members.forget_withdrawn(table, now)
    if table.board_links:
        table.board_links = board_links.working(table, now)
    trimming.keep_within_limits(table, ctx.logs)
    ends_at = lifetime.ends_at(table)
    erased = any(each.erases_table for each in ctx.steps) or (
        ends_at is not None and ends_at <= now
    )
    timers = ends_at, deadlines.wake_at(table, now), pinning.wake_at(table)
    wake_at = min(filter(None, timers), default=None)
    now_present = _present(ctx.table)
    chosen = [each.chosen_table for each in ctx.steps if each.chosen_table is not None]
    return Outcome(
        state=None if erased else encode(table),
        same_tail=len(table.game) + 1 if ctx.large and table.game is ctx.large.stored else 0,
        replies=replies,
        logs={} if erased else ctx.logs.edits,
        wake_at=None if erased else wake_at,
        faces=ctx.faces,
        joined=sorted(now_present - present),
        left=sorted(present - now_present),
        chosen_table=chosen[-1] if chosen else None,
        revoke_links=any(each.revokes_links for each in ctx.steps),
        buttons_spent=buttons_spent,
    )
