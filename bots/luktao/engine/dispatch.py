"""Runs one command by its id, for whoever may."""

from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.table.records import Choice
from luktao.text.args import Args
from luktao_rules.refusal import NothingToActOn, Refusal


def run(ctx: AnyContext, command_id: str, args: Args) -> None:
    ctx.args, ctx.step.command = args, command_id
    if ctx.rulebook.everything.commands[command_id].picks_system:
        adopt_system(ctx, args.text)
    command = ctx.system.feature.commands.get(command_id)
    command = command or ctx.rulebook.shared.commands.get(command_id)
    if command is None:
        raise NothingToActOn("system.other_command", system=ctx.t(f"{ctx.system.name}.title"))
    if ctx.remote and not command.private:
        raise Refusal("private.group_only")
    if command.applies:
        command.applies(ctx)
    if command.seats_gm and not ctx.table.gm and not ctx.remote:
        seat_gm(ctx, ctx.me.id)
    if command.gm:
        require_gm(ctx)
    command.run(ctx)


def run_for(ctx: AnyContext, user: str, command_id: str, args: Args) -> None:
    """Run someone's command again, now that it is approved or confirmed."""
    answering, own_args = ctx.user, ctx.args
    ctx.user, ctx.step.approved, ctx.step.settled = user, True, True
    try:
        run(ctx, command_id, args)
    finally:
        ctx.user, ctx.args, ctx.step.approved = answering, own_args, False


def adopt_system(ctx: AnyContext, text: str) -> None:
    if not ctx.game.chosen and (system := ctx.rulebook.claimant(text, ctx.system)) != ctx.system:
        ctx.set_game(system)


def current_line(ctx: AnyContext, text: str | None = None) -> str:
    """The running command, as it could be typed again."""
    line = ctx.t.command(ctx.step.command, ctx.args.text if text is None else text)
    return f"{line}\n{ctx.args.body}".strip()


def require_gm(ctx: AnyContext) -> None:
    if ctx.is_gm:
        return
    if ctx.table.gm:
        raise Refusal("gm.only", name=ctx.person(ctx.table.gm))
    if ctx.remote:
        raise Refusal("gm.take_it_in_group")
    line = f"{ctx.t.command('gm')}\n{current_line(ctx)}"
    raise Ask("gm.needed", [Choice(ctx.t("button.gm_and_go_on"), line, ctx.me.id)])


def seat_gm(ctx: AnyContext, user: str) -> None:
    ctx.table.gm, ctx.table.gm_votes = user, {}
    ctx.tell("gm.seated", name=ctx.person(user))
