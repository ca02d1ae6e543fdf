"""Runs one action, if it is allowed and all that it names is still there."""

from typing import Any

from msgspec import convert, to_builtins

from luktao.play import seating
from luktao.play.context import AnyContext
from luktao.play.pauses import Blocked, Pause, Question
from luktao.reading.commands import Command, Parameter
from luktao.table.actions import Action, Choice
from luktao_rules.refusal import Refusal


def run(ctx: AnyContext, action: Action) -> Pause | None:
    ctx.step.action = action
    command = permitted(ctx, action)
    if action.game and action.game != ctx.system.name:
        ctx.start_game(ctx.rulebook.systems[action.game], ctx.game.options)
    if command.needs:
        command.needs(ctx.view)
    takes_seat = command.seats_gm and not ctx.table.gm and not ctx.remote
    if takes_seat and (question := seating.fill_empty_seat(ctx, ctx.me.id)):
        return question
    if command.gm:
        require_gm(ctx)
    return _ask_for_an_empty_slot(ctx, command, action) or _call(ctx, command, action)


def run_inner(ctx: AnyContext, action: Action) -> Pause | None:
    """Run an action as a part of the running one."""
    outer = ctx.step.action
    pause = run(ctx, action)
    ctx.step.action = outer
    return pause


def run_for(ctx: AnyContext, user: str, action: Action) -> Pause | None:
    """Run someone's action, now that it is approved or confirmed."""
    answering = ctx.user
    ctx.user, ctx.step.approved, ctx.step.settled = user, True, True
    try:
        return run(ctx, action)
    finally:
        ctx.user, ctx.step.approved = answering, False


def perform(ctx: AnyContext, action: Action) -> Pause | None:
    """Make a move that the game itself has listed, which needs nobody's permission."""
    return _call(ctx, ctx.rulebook.commands[ctx.system.name][action.command], action)


def permitted(ctx: AnyContext, action: Action) -> Command:
    """The action's command, unless it is barred here or is another person's to use."""
    game = action.game or ctx.system.name
    command = ctx.rulebook.commands[game].get(action.command)
    if not command or (game != ctx.system.name and (ctx.game.chosen or not command.picks_game)):
        raise Refusal("system.other_command", system=ctx.t(f"{ctx.system.name}.title"))
    if ctx.remote and not command.private:
        raise Refusal("private.group_only")
    if command.gm and (ctx.table.gm or ctx.remote):
        if command.offered_to_gm and action.slots and not (ctx.is_gm or ctx.remote):
            way_out = Choice(ctx.t("button.for_the_gm", line=action.typed), action, ctx.table.gm)
            raise Blocked("gm.only", way_out, name=ctx.person(ctx.table.gm).text)
        require_gm(ctx)
    return command


def _ask_for_an_empty_slot(ctx: AnyContext, command: Command, action: Action) -> Question | None:
    for name, each in command.parameters.items():
        if name not in action.slots and each.required and each.slot and each.slot.ask:
            menu = each.slot.ask(ctx.view)
            choices = [ctx.again(label, **{name: value}) for label, value in menu.answers]
            for choice in () if menu.personal else choices:
                choice.user = ""
            return Question(menu.message, choices, command=ctx.t.command(action.word))
    return None


def _call(ctx: AnyContext, command: Command, action: Action) -> Pause | None:
    stored = to_builtins(action.slots)
    values = {name: _value(ctx, command.parameters[name], each) for name, each in stored.items()}
    pause: Pause | None = command.run(ctx, **values)
    return pause


def _value(ctx: AnyContext, parameter: Parameter, stored: Any) -> object:
    if not parameter.holds_characters:
        return convert(stored, parameter.kind, str_keys=True)
    if isinstance(stored, list):
        return [_value(ctx, parameter, each) for each in stored]
    return stored and character(ctx, stored)


def character(ctx: AnyContext, who: int) -> Any:
    """One that an action names, if it is still there and the speaker knows of it."""
    if ctx.view.known.figure(who) is None:
        raise Refusal("tap.stale")
    return ctx[who]


def require_gm(ctx: AnyContext) -> None:
    if ctx.is_gm:
        return
    if ctx.table.gm:
        raise Refusal("gm.only", name=ctx.person(ctx.table.gm).text)
    if ctx.remote:
        raise Refusal("gm.take_it_in_group")
    way_out = Choice(ctx.t("button.gm_and_go_on"), ctx.step.action, ctx.me.id)
    way_out.first = Action("gm", {"going_on": True})
    raise Blocked("gm.needed", way_out)
