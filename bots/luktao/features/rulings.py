"""The GM outranks the rules: approving, acting as anyone, and taking things back."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from luktao.engine import cards, cast, dispatch, waiting
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.reading import read_command
from luktao.engine.signals import Ask
from luktao.engine.system import REQUEST
from luktao.table import limits
from luktao.table.game import AnyCharacter
from luktao.table.records import UNDO, Choice, UndoStep
from luktao.text.args import Args
from luktao.text.fold import one_line
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import Refusal

feature = Feature()


class _Pending(NamedTuple):
    character: AnyCharacter
    answer: Callable[[bool], None]
    wait: str = ""


@feature.command("ok", "gm", gm=True)
def ok(ctx: AnyContext) -> None:
    _give_verdict(ctx, approved=True)


@feature.command("no", "gm", gm=True)
def no(ctx: AnyContext) -> None:
    _give_verdict(ctx, approved=False)


def _give_verdict(ctx: AnyContext, *, approved: bool) -> None:
    named, everyone, whole_fight = Names(cast.by_name(ctx)), Flag("all"), Flag("fight")
    ctx.args.read(named, everyone, whole_fight)
    ctx.step.for_whole_fight = bool(whole_fight)
    waits = [each for each in waiting.waits(ctx) if not (whole_fight and each.kind == REQUEST)]
    asked = [_Pending(each.characters[0], each.verdict, each.key) for each in waits if each.verdict]
    sheets = [
        _Pending(each, partial(_judge_sheet, ctx, each))
        for each in ([named.value] if named.value else cast.in_scene(ctx))
        if cards.over_budget(ctx, each) and not whole_fight
    ]
    if ctx.tapped and named:
        # A sheet's button must never approve something else that its player has asked for since.
        asked = [each for each in asked if each.wait == ctx.tapped.wait]
    elif named.value:
        asked = [each for each in asked if each.character is named.value]
    pending = asked + sheets if everyone else asked or sheets
    if not pending:
        raise Refusal("approval.nothing")
    if len(pending) > 1 and not (everyone or named):
        raise Ask("approval.which", [_pick_one(ctx, each, bool(whole_fight)) for each in pending])
    for each in pending if everyone else pending[:1]:
        each.answer(approved)


def _pick_one(ctx: AnyContext, pending: _Pending, whole_fight: bool) -> Choice:
    name = pending.character.name
    line = ctx.t.command(ctx.step.command, name, ctx.t.option("fight") if whole_fight else "")
    return Choice(name, line, wait=pending.wait)


def _judge_sheet(ctx: AnyContext, character: AnyCharacter, approved: bool) -> None:
    character.approved = approved
    ctx.tell("approval.sheet_stands" if approved else "approval.mend_sheet", name=character.name)


@feature.command("as", "gm", gm=True, private=True, takes_sheet=True)
def act_as(ctx: AnyContext) -> None:
    named = Names(cast.by_name(ctx), unlisted=cast.hidden_by_name(ctx))
    line = ctx.args.read(named)
    character, reading = named.value, read_command(line)
    if not character or not reading or ctx.step.puppet:
        raise Refusal("as.usage")
    cast.summon(ctx, character)
    ctx.step.acting, ctx.step.puppet = character.id, True
    dispatch.run(ctx, reading.command, Args(reading.text, ctx.args.body))


@feature.command("episode", "gm", gm=True)
def episode(ctx: AnyContext) -> None:
    title = one_line(ctx.args.read(), limits.NAME)
    ctx.tell("episode.began_named" if title else "episode.began", title=title)
    ctx.system.episode_began(ctx)


@feature.command("undo", "play")
def undo(ctx: AnyContext) -> None:
    steps = ctx.logs.read(UNDO, UndoStep, last=1)
    if not steps:
        raise Refusal("undo.nothing", most=limits.UNDO_STEPS)
    (last,) = steps
    if not ctx.is_gm and (last.user != ctx.me.id or last.settled):
        if not ctx.table.gm:
            dispatch.require_gm(ctx)
        code = "undo.settled" if last.user == ctx.user else "undo.not_yours"
        raise Refusal(code, gm=ctx.person(ctx.table.gm))
    before = {each.id: cards.glance(ctx, each) for each in cast.visible(ctx)}
    same_system = last.system == ctx.table.system
    ctx.logs.drop_newest(UNDO)
    ctx.set_game(ctx.rulebook.systems[last.system], last.game)
    ctx.step.rewound, ctx.page.undone = True, last.rolls
    ctx.tell("undo.done", name=ctx.person(ctx.user), what=_describe(ctx, last))
    for each in cast.visible(ctx) if same_system else ():
        if (now := cards.glance(ctx, each)) != before.get(each.id) and len(ctx.page.lines) < 8:
            ctx.say("undo.restored", name=each.name, values=" · ".join(row.text for row in now[1:]))


def _describe(ctx: AnyContext, step: UndoStep) -> str:
    numbers = "".join(f" #{number}" for number in step.rolls)
    if not step.user:
        return ctx.t("undo.automatic") + numbers
    named = step.command in ctx.t.words["command"] and not step.secret
    what = ctx.t.command(step.command) if named else ctx.t("undo.a_change")
    return ctx.t("undo.by", what=what + numbers, name=ctx.person(step.user))
