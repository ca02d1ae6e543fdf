"""`/story`, and what reaches the story's log.

The log holds entries like the journal's, but with a scene's title in place of its id.
"""

from msgspec.structs import replace

from luktao.chat.events import Edited, Event, Message
from luktao.chat.replies import Attachment
from luktao.engine import cast, dispatch, erasing, journal, members, steps
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.reading import read_post
from luktao.engine.signals import Ask, NeedsConfirmation
from luktao.features.story import page
from luktao.table import limits
from luktao.table.codec import encode
from luktao.table.records import STORY, Entry, Line
from luktao.text.terms import OneOf
from luktao_rules.refusal import Refusal

feature = Feature()

_NEARLY_FULL = limits.STORY_BYTES * 9 // 10
_MEGABYTES = limits.STORY_BYTES // 1_000_000
_HOUSEKEEPING = frozenset(
    {"auto", "away", "claim", "deadline", "edit", "gm", "import", "no", "ok", "story"}
)


@feature.command("story", "post", private=True)
def story(ctx: AnyContext) -> None:
    ctx.args.read(verb := OneOf(("start", "stop", "off", "clear")))
    if not verb:
        _send(ctx)
        return
    if ctx.remote:
        raise Refusal("private.group_only")
    dispatch.require_gm(ctx)
    if verb.value == "start":
        if ctx.table.story_bytes >= limits.STORY_BYTES:
            raise Refusal("story.full", most=_MEGABYTES)
        ctx.table.recording = True
        ctx.tell("story.started")
    elif verb.value == "clear":
        _clear(ctx)
    elif ctx.table.recording:
        ctx.table.recording = False
        ctx.tell("story.stopped")
        ctx.offer(ctx.button("button.read_story", "story"))
    else:
        raise Refusal("story.not_recording")


def _send(ctx: AnyContext) -> None:
    t = ctx.t
    if not ctx.table.story_bytes:
        if ctx.table.recording:
            raise Refusal("story.empty")
        start = ctx.button("button.record", "story", t.option("start"))
        raise Ask("story.none", [] if ctx.remote else [start])
    html = page.render(ctx.logs.read(STORY, Entry), ctx.table.title, ctx.table.settings.zone, t)
    ctx.say("story.so_far" if ctx.table.recording else "story.here")
    ctx.page.attachment = Attachment(
        "story.html", "text/html", html.encode(), t("file.link"), t("file.no_link")
    )


def _clear(ctx: AnyContext) -> None:
    if not ctx.step.approved:
        raise NeedsConfirmation(ctx.t("story.confirm_clear"), wipes_table=True)
    ctx.logs.replace(STORY, [])
    ctx.table.story_bytes, ctx.step.revokes_links = 0, True
    ctx.tell("story.cleared")


@feature.on(Event, when=lambda table: table.recording)
def _record(ctx: AnyContext) -> None:
    told = [entry for done in ctx.steps for entry in steps.entries(ctx, done)]
    entries = [
        replace(entry, dice={})
        for entry in told
        if not entry.secret and (entry.rolls or entry.command not in _HOUSEKEEPING)
    ]
    if isinstance(ctx.event, Message) and not ctx.remote:
        entries[:0] = _post(ctx, ctx.event)
    before = ctx.table.story_bytes
    for entry in entries:
        entry.scene = journal.scene_title(ctx, entry.scene)
        ctx.logs.append(STORY, entry)
        ctx.table.story_bytes += len(encode(entry))
    _mind_the_limit(ctx, before)


def _mind_the_limit(ctx: AnyContext, before: int) -> None:
    with ctx.visiting(ctx.scene_id):
        if ctx.table.recording and ctx.table.story_bytes >= limits.STORY_BYTES:
            ctx.table.recording = False
            ctx.say("story.full", most=_MEGABYTES)
        elif before < _NEARLY_FULL <= ctx.table.story_bytes:
            ctx.say("story.nearly_full", most=_MEGABYTES)


def _post(ctx: AnyContext, message: Message) -> list[Entry]:
    words = _prose(message.text, ctx.prose, obeyed=any(done.pages for done in ctx.steps))
    if not words:
        return []
    if message.sender:
        members.seat(ctx, message.sender)
    values: dict[str, str | int] = {"name": ctx.person(ctx.user), "words": words}
    if ctx.is_gm:
        values["gm"] = 1
    elif character := cast.own(ctx):
        values |= {"name": character.name, "player": values["name"]}
    lines, now = [Line(journal.POST, values)], int(ctx.world.now)
    return [Entry(now, lines, "", ctx.user, ctx.scene_id, message_id=message.message_id)]


def _prose(text: str, around_commands: str, *, obeyed: bool) -> str:
    """An emote that only looked like a command is prose, and a bare `2d6` is not."""
    text = text.strip()
    if not obeyed:
        return text
    only_a_roll = around_commands == text and not any(mark in text for mark in ("\n", "[[", "<"))
    return "" if only_a_roll else around_commands


@feature.on(Edited, when=lambda table: table.story_bytes > 0)
def _edit(ctx: AnyContext) -> None:
    """Only the post changes. Nothing is rolled again, and a roll keeps the label that it had."""
    event = ctx.event
    assert isinstance(event, Edited)
    if ctx.remote or not (last := erasing.tail_holding(ctx, STORY, event)):
        return
    words = "\n".join(read_post(ctx.rulebook, event.text).prose).strip() or event.text.strip()
    before = ctx.table.story_bytes

    def edited(entry: Entry) -> Entry:
        posts = (line.values for line in entry.lines if line.message == journal.POST)
        for post in posts if erasing.is_from(ctx, event, entry) else ():
            if before < limits.STORY_BYTES or len(words) <= len(str(post["words"])):
                post["words"] = words
        return entry

    erasing.rewrite(ctx, STORY, Entry, edited, holding=[event.message_id], last=last)
    _mind_the_limit(ctx, before)
