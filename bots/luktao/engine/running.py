"""Runs a message's commands in order, and answers the first that cannot go ahead."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial

from msgspec.structs import replace

from luktao.engine.steps import step
from luktao.play import dispatch, waits
from luktao.play.context import AnyContext
from luktao.play.naming import kinds_by_name
from luktao.play.pauses import Blocked, ForTheGm, Pause, Question, ToConfirm
from luktao.reading.exact import Reading
from luktao.reading.messages import CommandLine
from luktao.reading.reader import read
from luktao.reading.slots import NothingToActOn
from luktao.table import limits
from luktao.table.actions import Choice
from luktao.table.codec import encode
from luktao.table.table import Confirmation
from luktao.telling.times import DAY
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal, Who


def understood(
    ctx: AnyContext, lines: list[CommandLine], file: str = ""
) -> Iterator[list[Reading]]:
    """The readings of each line, made lazily, since a line may name what an earlier one made."""
    for line in lines:
        view = ctx.view
        if not (readings := read(view, line, file, partial(kinds_by_name, view))):
            ctx.prose += [line.source, *line.body] if line.source and not line.typed else []
            continue
        if not line.candidates and _goes_with_a_command(readings[0], lines):
            continue
        command = view.command(readings[0].action.word)
        taken = line.below if command and command.takes_lines else []
        for each in [line.typed, *taken] if line.typed else taken:
            ctx.prose.remove(each)
        if line.body and not line.source:
            # The whole message answers a question, as a sheet does after `/new`.
            ctx.prose = []
        yield readings


def _goes_with_a_command(loose: Reading, lines: list[CommandLine]) -> bool:
    """Beside a command, a loose line that is doubtful, or that says the same, is only an emote."""
    words = [line.candidates[0].word for line in lines if line.is_a_command]
    return bool(words) and bool(loose.refusal or not loose.is_sure or loose.action.word in words)


def run_lines(ctx: AnyContext, lines: Iterable[list[Reading]]) -> None:
    for readings in (left := iter(lines)):
        rest = ([Reading(each)] for each in readings[0].then)
        if not all(run(ctx, each) for each in (readings, *rest)):
            if next(left, None):
                with step(ctx):
                    ctx.say("command.rest_not_run")
            return


def run(ctx: AnyContext, readings: list[Reading], actor: int = 0) -> bool:
    """Run the best reading as one step, or ask which was meant. Returns whether it went ahead."""
    best = readings[0]
    try:
        with step(ctx) as now:
            now.action, now.actor = best.action, actor
            _welcome_back(ctx)
            is_idle = isinstance(best.refusal, NothingToActOn) and not ctx.remote
            if (best.refusal or not best.is_sure) and not is_idle:
                dispatch.permitted(ctx, best.action)
            if best.refusal:
                raise best.refusal
            pause = dispatch.run(ctx, best.action) if best.is_sure else _which(ctx, readings)
            if pause:
                _hold(ctx, pause)
    except Refusal as refusal:
        refuse(ctx, refusal)
        return False
    return pause is None


def _welcome_back(ctx: AnyContext) -> None:
    if member := ctx.table.members.get(ctx.user):
        member.missed = member.away_until = 0


def _which(ctx: AnyContext, readings: list[Reading]) -> Question:
    choices = [Choice(each.label, each.action, ctx.user) for each in readings]
    if doubt := readings[0].doubt:
        return Question("command.did_you_mean", choices, typed=one_line(doubt, limits.NAME))
    return Question("command.did_you_mean_it", choices)


def refuse(ctx: AnyContext, refusal: Refusal) -> None:
    values = {
        name: ctx[value].name if isinstance(value, Who) else value
        for name, value in refusal.values.items()
    }
    with step(ctx):
        if not ctx.tapped:
            _welcome_back(ctx)
        ctx.say(refusal.code, **values)
        if isinstance(refusal, Blocked):
            ctx.offer(refusal.way_out)
            ctx.page.one_answer = True
        elif ctx.tapped:
            ctx.page.whisper = ctx.page.lines[-1]


def _hold(ctx: AnyContext, pause: Pause) -> None:
    match pause:
        case Question():
            ctx.say(pause.message, **pause.values)
            for choice in pause.choices:
                if ctx.tapped and choice.characters:
                    choice.wait = choice.wait or ctx.tapped.wait
                ctx.offer(choice)
            ctx.page.one_answer, ctx.page.asked = bool(pause.choices), [ctx.user, *ctx.page.calls]
        case ForTheGm():
            _put_to_gm(ctx, pause)
        case ToConfirm():
            _ask_to_confirm(ctx, pause)


def _put_to_gm(ctx: AnyContext, pause: ForTheGm) -> None:
    action, character = ctx.step.action, ctx[pause.character]
    asked = [each for each in ctx.game.requests if each.user == ctx.user]
    wanted = encode(action.slots)
    if any((e.action.command, encode(e.action.slots)) == (action.command, wanted) for e in asked):
        raise Refusal("approval.already_asked")
    waits.add_request(ctx, character.id, action)
    ctx.step.wrote_text = not dispatch.permitted(ctx, action).destructive
    if ctx.remote:
        ctx.say("approval.asked_in_group")
    with ctx.visiting(character.scene):
        ctx.page.lines += filter(None, [pause.reason])
        # In full, since the GM approves exactly what is shown.
        ctx.say("approval.asked", name=character, line=action.typed or ctx.t.command(action.word))


def _ask_to_confirm(ctx: AnyContext, pause: ToConfirm) -> None:
    table = ctx.table
    others = pause.wipes_table and table.players_besides(ctx.me.id)
    table.confirmation = Confirmation(
        table.next_id(), ctx.user, ctx.step.action, ctx.world.now + DAY, pause.wipes_table
    )
    if others and ctx.remote:
        ctx.say("confirm.asked_in_group")
    with ctx.visiting("") if others and ctx.remote else nullcontext():
        ctx.page.lines.append(pause.question)
        if others:
            ctx.say("confirm.needs_another")
        offer_confirmation(ctx, table.confirmation)


def offer_confirmation(ctx: AnyContext, pending: Confirmation) -> None:
    answers = ctx.button("button.confirm", "confirm"), ctx.button("button.cancel", "cancel")
    ctx.offer(*(replace(each, prompt=pending.id) for each in answers))
