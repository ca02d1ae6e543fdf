"""`/confirm` and `/cancel`: the second word on an action that would wipe something."""

from luktao.play import dispatch
from luktao.play.pauses import Pause
from luktao.play.system import AnyContext, AnyView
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


def _may_answer(ctx: AnyContext, pending: Confirmation) -> bool:
    if pending.by == "self":
        return ctx.me.id == pending.user
    return ctx.me.id != pending.user and bool(ctx.view.owned_by(ctx.user))


@commands.add("confirm", "table", private=True, needs=_pending)
def confirm(ctx: AnyContext) -> Pause | None:
    pending = _pending(ctx.view)
    if not _may_answer(ctx, pending):
        code = "tap.not_yours" if pending.by == "self" else "confirm.needs_another"
        raise Refusal(code, name=ctx.person(pending.user).text)
    ctx.table.confirmation = None
    return dispatch.run_for(ctx, pending.user, pending.action)


@commands.add("cancel", "table", private=True, needs=_pending)
def cancel(ctx: AnyContext) -> None:
    pending = _pending(ctx.view)
    if ctx.me.id != pending.user and not _may_answer(ctx, pending):
        raise Refusal("tap.not_yours", name=ctx.person(pending.user).text)
    ctx.table.confirmation = None
    ctx.say("confirm.cancelled")
