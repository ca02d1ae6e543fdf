"""`/story`, and what reaches the story's log.

The log holds entries like the journal's, but with a scene's title in place of its id.
"""

from msgspec.structs import replace

from luktao.chat.events import Edited, Event, Message
from luktao.play import cards, members
from luktao.play.context import AnyContext
from luktao.play.draft import Step
from luktao.play.log_rewriting import is_from, rewrite, tail_holding
from luktao.play.pauses import Question, ToConfirm
from luktao.reading.commands import Commands
from luktao.table import limits
from luktao.table.facts import Entry, Fact, Narration, Post, Roll
from luktao.table.logs import STORY
from luktao.table.view import without_veiled
from luktao.telling import story_page
from luktao.telling.asides import without_asides
from luktao_rules.refusal import Refusal

commands = Commands()

_HOUSEKEEPING = frozenset(
    {"auto", "away", "claim", "deadline", "edit", "gm", "import", "story"}
    | {"judge_sheet", "no", "ok", "settings", "undo", "undo_several", "whisper"}
)


@commands.add("story", "post", private=True)
def story(ctx: AnyContext) -> Question | None:
    t, table = ctx.t, ctx.table
    if not table.story_bytes:
        if table.recording:
            raise Refusal("story.empty")
        return Question(
            "story.none", [] if ctx.remote else [ctx.button("button.record", "story/start")]
        )
    html = story_page.render(ctx.view.entries(STORY), table.title, table.settings.zone, t)
    ctx.say("story.so_far" if table.recording else "story.here")
    ctx.attach("story.html", "text/html", html)
    return None


@commands.form("story/start", keywords=("start",), gm=True, private=False)
def start(ctx: AnyContext) -> None:
    if ctx.table.story_bytes >= ctx.room.story:
        raise Refusal("story.full", most=limits.in_megabytes(ctx.room.story))
    ctx.table.recording = True
    ctx.tell("story.started")


@commands.form("story/stop", keywords=("stop", "off"), gm=True, private=False)
def stop(ctx: AnyContext) -> None:
    if not ctx.table.recording:
        raise Refusal("story.not_recording")
    ctx.table.recording = False
    ctx.tell("story.stopped")
    ctx.offer(ctx.button("button.read_story", "story"))


@commands.form("story/clear", keywords=("clear",), gm=True, private=False)
def clear(ctx: AnyContext) -> ToConfirm | None:
    if not ctx.step.approved:
        return ToConfirm(ctx.t("story.confirm_clear"), wipes_table=True)
    ctx.logs.replace(STORY, [])
    ctx.table.story_bytes, ctx.step.revokes_links = 0, True
    ctx.tell("story.cleared")
    return None


def _as_told(entry: Entry, done: Step) -> Entry:
    """An entry as the story keeps it. One with no number gets its step's, to be undone with it."""
    entry = without_veiled(entry)
    facts = [done.speech] if done.speech and entry.command == "say" else entry.facts
    numbers = entry.numbers or ([] if entry.number else done.rolls[:1])
    told = [] if entry.took_back else list(filter(None, map(_in_character, facts)))
    return replace(entry, facts=told, rolls=list(map(Roll, numbers)), changes=[], wrote_sheet=False)


def _in_character(fact: Fact) -> Fact | None:
    if not isinstance(fact, Narration | Post):
        return fact
    words = without_asides(fact.words)
    return replace(fact, words=words) if words else None


def _belongs(entry: Entry, *, recording: bool) -> bool:
    """An undo is noted even while nothing is recorded, for what it takes out of the story."""
    if entry.secret or entry.took_back:
        return not entry.secret
    return recording and (bool(entry.rolls) or entry.command not in _HOUSEKEEPING)


@commands.on(Event, when=lambda table: table.recording or table.story_bytes > 0)
def _record(ctx: AnyContext, event: Event) -> None:
    recording = ctx.table.recording
    told = (
        _as_told(entry, done)
        for done in ctx.steps
        for entry in done.entries
        if _belongs(entry, recording=recording)
    )
    entries = [each for each in told if each.facts or each.took_back]
    if recording and isinstance(event, Message) and not ctx.remote:
        entries[:0] = _post(ctx, event)
    before = ctx.table.story_bytes
    for entry in entries:
        entry.scene = cards.scene_title(ctx.view, entry.scene)
        ctx.table.story_bytes += len(ctx.logs.append(STORY, entry))
    _mind_the_limit(ctx, before)


def _mind_the_limit(ctx: AnyContext, before: int) -> None:
    with ctx.visiting(ctx.scene_id):
        if ctx.table.recording and ctx.table.story_bytes >= ctx.room.story:
            ctx.table.recording = False
            ctx.say("story.full", most=limits.in_megabytes(ctx.room.story))
        elif before < ctx.room.story * 9 // 10 <= ctx.table.story_bytes:
            ctx.say("story.nearly_full", most=limits.in_megabytes(ctx.room.story))


def _post(ctx: AnyContext, message: Message) -> list[Entry]:
    words = _prose(message.text, ctx.prose, obeyed=any(done.pages for done in ctx.steps))
    if not words:
        return []
    if message.sender:
        members.seat(ctx, message.sender, by_command=False).played = True
    hero = None if ctx.is_gm else ctx.view.own
    post = Post(words, ctx.person(ctx.user).text, hero.name if hero else "", ctx.is_gm)
    now = int(ctx.world.now)
    return [Entry(now, [post], "", ctx.user, ctx.scene_id, message_id=message.message_id)]


def _prose(text: str, lines: list[str], *, obeyed: bool) -> str:
    """The lines of a post that go into the story. A bare `2d6` that was rolled does not."""
    kept = set(lines)
    words = "\n".join(each for each in text.splitlines() if each in kept).strip()
    only_a_roll = obeyed and words == text.strip() and not any(mark in words for mark in "\n[<")
    return "" if only_a_roll else without_asides(words)


@commands.on(Edited, when=lambda table: table.story_bytes > 0)
def _edit(ctx: AnyContext, event: Edited) -> None:
    """Only the post changes. Nothing is rolled again, and a roll keeps the label that it had."""
    if ctx.remote or not (last := tail_holding(ctx, STORY, event)):
        return
    split, before = ctx.rulebook.split(event.text), ctx.table.story_bytes

    def edited(entry: Entry) -> Entry | None:
        if not (post := entry.post) or entry.command or not is_from(ctx, event, entry):
            return entry
        # A line with a slash is an emote if it was one before, or if it is all that is left.
        slashed = {each.source for each in split.lines} - {*post.words.splitlines(), ""}
        lines = [*split.prose, *(each.source for each in split.lines)]
        prose = [each for each in lines if each not in slashed] or event.text.splitlines()
        if not (words := _prose(event.text, prose, obeyed=False)):
            return None
        has_room = before < ctx.room.story or len(words) <= len(post.words)
        return replace(entry, facts=[replace(post, words=words)]) if has_room else entry

    rewrite(ctx, STORY, Entry, edited, holding=[event.message_id], last=last)
    _mind_the_limit(ctx, before)
