"""`/undo`: taking back the newest change, or the one that is named."""

from typing import Annotated

from luktao.play import cards, dispatch, safekeeping
from luktao.play.pauses import Question
from luktao.play.system import AnyContext
from luktao.reading.commands import Commands
from luktao.reading.slots import a_number
from luktao.slots.characters import ExactlyAnyone
from luktao.slots.dice import HashNumber
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.codec import decode
from luktao.table.facts import Text
from luktao.table.figure import Figure
from luktao.table.logs import UNDO
from luktao.table.undo import CHARACTERS, UndoStep, characters_in, put_back
from luktao.telling.phrases import inside
from luktao_rules.refusal import Refusal

commands = Commands()

_MOST_LINES = 8


@commands.add("undo", "play", destructive=True)
def undo(ctx: AnyContext, hero: ExactlyAnyone = None, roll: HashNumber = 0) -> None:
    last, later = _newest(ctx, hero, roll)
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
    ctx.step.replaced_game = True
    ctx.page.undone += last.rolls
    ctx.tell("undo.done", name=ctx.person(ctx.user), what=_describe(ctx, last))
    view = ctx.view
    for each in view.figures if same_system else ():
        now = cards.glance(view, each)
        if now[1:] and now != before.get(each.id) and len(ctx.page.lines) < _MOST_LINES:
            ctx.say("undo.restored", name=each, values=" · ".join(row.text for row in now[1:]))


@commands.form("undo/number", whole=True)
def undo_a_number(ctx: AnyContext, number: Annotated[int, a_number()]) -> Question | None:
    if number == 1:
        undo(ctx)
        return None
    choices = [Choice(ctx.t.command("undo", f"#{number}"), action("undo", roll=number), ctx.user)]
    if 1 < number <= limits.UNDO_STEPS:
        label = ctx.t("button.undo_several", count=number)
        choices.append(Choice(label, action("undo_several", count=number), ctx.user))
    return Question("command.did_you_mean_it", choices)


@commands.add("undo_several")
def undo_several(ctx: AnyContext, count: int) -> None:
    for _ in range(count):
        undo(ctx)


def _newest(ctx: AnyContext, hero: Figure | None, roll: int) -> tuple[UndoStep, list[bytes]]:
    """The newest such step that the speaker knows of, and as they are stored, those after it."""
    stored = ctx.logs.raw(UNDO, limits.UNDO_STEPS if hero or roll or not ctx.is_gm else 1)
    changed_since: set[str] = set()
    for at in reversed(range(len(stored))):
        step = decode(stored[at], UndoStep)
        is_named = (not roll or roll in step.rolls) and (
            not hero or f"{CHARACTERS}/{hero.id}" in step.before
        )
        if is_named and (ctx.is_gm or not step.hidden):
            if changed_since and (
                changed_since & step.before.keys() or not _stands_alone(ctx, step)
            ):
                raise Refusal("undo.not_the_newest")
            return step, stored[at + 1 :]
        changed_since |= set() if step.hidden and not ctx.is_gm else step.before.keys()
    raise Refusal("undo.not_found" if hero or roll else "undo.nothing", most=limits.UNDO_STEPS)


def _stands_alone(ctx: AnyContext, step: UndoStep) -> bool:
    """Whether it only changed characters who were already there, so that nothing rests on it."""
    return step.system == ctx.table.system and len(characters_in(step.before)) == len(step.before)


def _describe(ctx: AnyContext, step: UndoStep) -> Text:
    numbers = "".join(f" #{number}" for number in step.rolls)
    if not (step.user or step.command):
        return ctx.t("undo.automatic") + numbers
    named = step.command in ctx.t.words["command"] and not step.secret
    what = ctx.t.command(step.command) if named else ctx.t("undo.a_change")
    return inside(
        lambda name: ctx.t("undo.by", what=what + numbers, name=name), ctx.person(step.user)
    )
