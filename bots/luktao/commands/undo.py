"""`/undo`: taking back the newest change."""

from luktao.play import cards, dispatch, safekeeping
from luktao.play.system import AnyContext
from luktao.reading.commands import Commands
from luktao.table import limits
from luktao.table.codec import decode
from luktao.table.facts import Text
from luktao.table.logs import UNDO
from luktao.table.undo import UndoStep, put_back
from luktao.telling.phrases import inside
from luktao_rules.refusal import Refusal

commands = Commands()

_MOST_LINES = 8


@commands.add("undo", "play")
def undo(ctx: AnyContext) -> None:
    last, later = _newest(ctx)
    if not ctx.is_gm and (last.user != ctx.me.id or last.settled):
        if not ctx.table.gm:
            dispatch.require_gm(ctx)
        code = "undo.settled" if last.user == ctx.user else "undo.not_yours"
        raise Refusal(code, gm=ctx.person(ctx.table.gm).text)
    view, same_system = ctx.view, last.system == ctx.table.system
    before = {each.id: cards.glance(view, each) for each in view.figures}
    characters = ctx.game.characters
    ctx.logs.replace_newest(UNDO, len(later) + 1, later)
    ctx.set_game(last.system, put_back(ctx.table.game, last.before))
    for who in characters.keys() - ctx.game.characters.keys():
        safekeeping.keep_removed(ctx, characters[who], view.system.name)
    safekeeping.let_go_of_those_back(ctx)
    ctx.step.replaced_game, ctx.page.undone = True, last.rolls
    ctx.tell("undo.done", name=ctx.person(ctx.user), what=_describe(ctx, last))
    view = ctx.view
    for each in view.figures if same_system else ():
        now = cards.glance(view, each)
        if now[1:] and now != before.get(each.id) and len(ctx.page.lines) < _MOST_LINES:
            ctx.say("undo.restored", name=each, values=" · ".join(row.text for row in now[1:]))


def _newest(ctx: AnyContext) -> tuple[UndoStep, list[bytes]]:
    """The newest step that the speaker knows of, and as they are stored, those after it."""
    stored = ctx.logs.raw(UNDO, 1 if ctx.is_gm else limits.UNDO_STEPS)
    for at in reversed(range(len(stored))):
        if not (step := decode(stored[at], UndoStep)).hidden or ctx.is_gm:
            return step, stored[at + 1 :]
    raise Refusal("undo.nothing", most=limits.UNDO_STEPS)


def _describe(ctx: AnyContext, step: UndoStep) -> Text:
    numbers = "".join(f" #{number}" for number in step.rolls)
    if not (step.user or step.command):
        return ctx.t("undo.automatic") + numbers
    named = step.command in ctx.t.words["command"] and not step.secret
    what = ctx.t.command(step.command) if named else ctx.t("undo.a_change")
    return inside(
        lambda name: ctx.t("undo.by", what=what + numbers, name=name), ctx.person(step.user)
    )
