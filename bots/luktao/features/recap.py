"""`/recap`: what has happened since one last acted, and what is wanted of one now."""

from luktao.chat.replies import Card, Row
from luktao.engine import cards, cast, deadlines, fights, journal, waiting
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.system import Wait
from luktao.table.records import JOURNAL, Entry, Line
from luktao.text import times
from luktao.text.terms import Number

feature = Feature()

_ENTRIES_SHOWN = 8
_LONGEST_ROW = 160
_MOVES_SHOWN = 5
_WAITS_SHOWN = 4


@feature.command("recap", "post", private=True)
def recap(ctx: AnyContext) -> None:
    ctx.args.read(page := Number())
    missed, since = _since_last_act(ctx)
    title = ctx.t("recap.title", when=_when(ctx, since)) if since else ctx.t("recap.lately")
    if not missed:
        ctx.say("recap.nothing_new" if since else "recap.nothing_yet")
    elif page:
        cards.show_page(ctx, title, _blocks(ctx, missed), page.value)
    else:
        rows = [row for block in _blocks(ctx, _foremost(ctx, missed)) for row in block]
        if left_out := len(missed[:-_ENTRIES_SHOWN]):
            rows.append(Row(ctx.t("recap.left_out", count=left_out), style="muted"))
            ctx.offer(ctx.button("button.recap_all", "recap", 1, user=ctx.user))
        ctx.show(Card(title, tuple(rows)))
    _say_what_is_wanted(ctx)


def _when(ctx: AnyContext, at: float) -> str:
    return times.moment(at, ctx.table.settings.zone, ctx.t)


def _since_last_act(ctx: AnyContext) -> tuple[list[Entry], int]:
    """Public entries, oldest first, and when the speaker last made one (0 if not lately)."""
    public = [each for each in ctx.logs.read(JOURNAL, Entry, journal.RECENT) if not each.secret]
    mine = [at for at, each in enumerate(public) if ctx.user and each.user == ctx.user]
    return (public[mine[-1] + 1 :], public[mine[-1]].at) if mine else (public, 0)


def _foremost(ctx: AnyContext, entries: list[Entry]) -> list[Entry]:
    """The latest, in order, but a busy scene elsewhere does not crowd out the reader's own."""
    scenes = {each.scene for each in cast.owned_by(ctx, ctx.user)} or {ctx.scene_id}
    ranked = sorted(range(len(entries)), key=lambda at: entries[at].scene in scenes)
    return [entries[at] for at in sorted(ranked[-_ENTRIES_SHOWN:])]


def _blocks(ctx: AnyContext, entries: list[Entry]) -> list[list[Row]]:
    blocks, scene = [], ctx.scene_id
    for entry in entries:
        if text := journal.gist(ctx.t, _outcomes(entry.lines), _LONGEST_ROW):
            title = journal.scene_title(ctx, entry.scene) or ctx.t("scene.main")
            heading = [Row(f"📍 {title}", style="heading")] if entry.scene != scene else []
            blocks.append([*heading, Row(text)])
            scene = entry.scene
    return blocks


def _outcomes(lines: list[Line]) -> list[Line]:
    """Where several sides rolled, the verdict says enough without their dice."""
    others = [line for line in lines if "faces" not in line.values]
    return others if len(lines) - len(others) > 1 and lines[-1] in others else lines


def _say_what_is_wanted(ctx: AnyContext) -> None:
    wanted: list[tuple[str, Wait]] = []
    for scene in dict.fromkeys(prompt.scene for prompt in ctx.table.prompts.values()):
        with ctx.visiting(scene):
            waits = [wait for wait in waiting.waits(ctx) if wait.name]
            wanted += [(scene, w) for w in waits if ctx.user and ctx.user in waiting.users(ctx, w)]
    said = ctx.page.awaited
    if not wanted:
        said.append(ctx.t("wait.not_for_you"))
        return
    for scene, wait in wanted[:_WAITS_SHOWN]:
        elsewhere = scene != ctx.scene_id
        title = journal.scene_title(ctx, scene) or ctx.t("scene.main")
        what = ctx.t(wait.kind, names=wait.name)
        said.append(
            ctx.t("recap.wanted_in" if elsewhere else "recap.wanted", what=what, scene=title)
        )
    if more := len(wanted[_WAITS_SHOWN:]):
        said.append(ctx.t("recap.more_wanted", count=more))
    settings, prompts = ctx.table.settings, ctx.table.prompts
    clocks = [prompts[wait.key] for _, wait in wanted if wait.key in prompts]
    dues = [deadlines.falls_due(each, settings) for each in clocks if each.since is not None]
    if dues and settings.deadline:
        said.append(ctx.t("deadline.next", when=_when(ctx, min(dues))))
    here = [wait for scene, wait in wanted if scene == ctx.scene_id and not ctx.remote]
    for wait in here[:1]:
        ctx.page.choices[:0] = fights.while_waiting(wait.key, wait.moves())[:_MOVES_SHOWN]
