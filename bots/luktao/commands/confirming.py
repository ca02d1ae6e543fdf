"""`/confirm` and `/cancel`, for an action that would wipe something."""

from luktao.play import dispatch
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.pauses import Pause
from luktao.reading.commands import Commands
from luktao.reading.slots import NothingToActOn
from luktao.table.table import Confirmation
from luktao_rules.refusal import Refusal

commands = Commands()


def _pending(view: AnyView) -> Confirmation:
    pending = view.table.confirmation
    if pending is None or pending.expires < view.world.now:
        raise NothingToActOn("confirm.nothing")
    return pending


def _seconders(ctx: AnyContext, pending: Confirmation) -> set[str]:
    """Who may confirm someone else's wipe. Worked out afresh, since people join and leave."""
    return ctx.table.seconders(pending.user) if pending.wipes_table else set()


def _may_answer(ctx: AnyContext, pending: Confirmation) -> bool:
    return ctx.me.id in (_seconders(ctx, pending) or {pending.user})


def _may_object(ctx: AnyContext, pending: Confirmation) -> bool:
    return pending.wipes_table and ctx.is_gm


@commands.add("confirm", "table", private=True, needs=_pending)
def confirm(ctx: AnyContext) -> Pause | None:
    pending = _pending(ctx.view)
    if not _may_answer(ctx, pending):
        code = "confirm.needs_another" if _seconders(ctx, pending) else "tap.not_yours"
        if _seconders(ctx, pending) and ctx.is_gm and ctx.user != pending.user:
            code = "confirm.needs_a_player"
        raise Refusal(code, name=ctx.person(pending.user).text)
    ctx.table.confirmation = None
    return dispatch.run_for(ctx, pending.user, pending.action)


@commands.add("cancel", "table", private=True, needs=_pending)
def cancel(ctx: AnyContext) -> None:
    pending = _pending(ctx.view)
    if (
        ctx.me.id != pending.user
        and not _may_answer(ctx, pending)
        and not _may_object(ctx, pending)
    ):
        raise Refusal("tap.not_yours", name=ctx.person(pending.user).text)
    ctx.table.confirmation = None
    ctx.say("confirm.cancelled")
