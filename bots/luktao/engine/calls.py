"""Runs a message's commands in order, and answers the first that cannot go ahead."""

from contextlib import nullcontext

from msgspec.structs import replace

from luktao.engine import cast, dispatch
from luktao.engine.command import Fit, Reading
from luktao.engine.context import AnyContext, Step
from luktao.engine.reading import Call
from luktao.engine.signals import Ask, NeedsApproval, NeedsConfirmation
from luktao.engine.steps import step
from luktao.table import limits
from luktao.table.game import Request
from luktao.table.records import Choice
from luktao.table.table import Confirmation
from luktao.text.args import Args, Unclear
from luktao.text.fold import one_line
from luktao.text.times import DAY
from luktao_rules.refusal import NothingToActOn, Refusal, Who

Stop = Refusal | Unclear | NeedsApproval | NeedsConfirmation


class _NotMeant(Exception):
    """The line only looked like this command."""


def run_calls(ctx: AnyContext, calls: list[Call], acting: int = 0) -> None:
    for call in calls:
        for reading in call.readings:
            try:
                _attempt(ctx, reading, Args(reading.text, "\n".join(call.body)), acting)
            except _NotMeant:
                continue
            except (Refusal, Unclear, NeedsApproval, NeedsConfirmation) as stop:
                answer(ctx, stop)
                return
            break


def _attempt(ctx: AnyContext, reading: Reading, args: Args, acting: int) -> None:
    emote = reading.could_be_emote and not ctx.tapped
    wary = emote and args.text and ctx.rulebook.everything.commands[reading.command].wary
    try:
        with step(ctx) as trial:
            trial.acting = acting
            _welcome_back(ctx)
            dispatch.run(ctx, reading.command, args)
            if wary and not args.names_something:
                args.read()
                label = ctx.t.command(reading.command)
                raise Ask("command.did_you_mean_it", [Choice(label, label, ctx.user)])
            if not _fits(reading, args):
                raise _NotMeant
    except (Refusal, Unclear, NeedsApproval, NeedsConfirmation) as stop:
        chatter = wary and not args.names_something and not isinstance(stop, Ask | Unclear)
        idle = emote and isinstance(stop, NothingToActOn) and not _is_playing(ctx)
        if chatter or idle or not _fits(reading, args):
            raise _NotMeant from stop
        raise


def _is_playing(ctx: AnyContext) -> bool:
    """Whether a game's verb from this speaker is likelier a move than an emote."""
    fight = ctx.scene.fight
    fighting = fight and any(each.id in fight.fighters for each in cast.playable(ctx))
    return ctx.event.place.private or bool(fighting)


def _welcome_back(ctx: AnyContext) -> None:
    if member := ctx.table.members.get(ctx.user):
        member.missed = member.away_until = 0


def _fits(reading: Reading, args: Args) -> bool:
    if reading.fit is Fit.CERTAIN:
        return True
    if reading.fit is Fit.WHOLE:
        return args.names_something and Args(args.unread).empty
    return args.first_chunk_understood or Args(args.text).empty


def answer(ctx: AnyContext, stop: Stop) -> None:
    tried = ctx.step
    with step(ctx) as now:
        now.command, now.file = tried.command, tried.file
        if not ctx.tapped:
            _welcome_back(ctx)
        match stop:
            case NeedsApproval():
                _put_to_gm(ctx, stop.character, stop.reason)
            case NeedsConfirmation():
                _ask_to_confirm(ctx, stop)
            case Unclear():
                ctx.say("command.did_you_mean", typed=one_line(stop.typed, limits.NAME))
                acting = (tried.acting,) if tried.acting else ()
                for name, text in stop.rewrites.items():
                    line = dispatch.current_line(ctx, text)
                    _offer(ctx, tried, Choice(name, line, ctx.user, acting))
            case Ask():
                ctx.say(stop.code, **stop.values)
                for choice in stop.choices:
                    _offer(ctx, tried, choice)
            case Refusal():
                refuse(ctx, stop)


def refuse(ctx: AnyContext, refusal: Refusal) -> None:
    values = {
        name: ctx[value].name if isinstance(value, Who) else value
        for name, value in refusal.values.items()
    }
    ctx.say(refusal.code, **values)
    if ctx.tapped:
        ctx.page.whisper = ctx.page.lines[-1]


def _offer(ctx: AnyContext, tried: Step, choice: Choice) -> None:
    if ctx.tapped and not choice.wait and choice.characters:
        choice = replace(choice, wait=ctx.tapped.wait)
    if tried.puppet and (tried.acting in choice.characters or choice.user):
        line = ctx.t.command("as", ctx[tried.acting].name, choice.line)
        choice = replace(choice, line=line, user=ctx.user, characters=())
    ctx.offer(choice)
    ctx.page.one_answer = True


def _put_to_gm(ctx: AnyContext, who: int, reason: str) -> None:
    requests, args = ctx.game.requests, ctx.args
    asked = [(each.command, each.text, each.body) for each in requests if each.user == ctx.user]
    if (ctx.step.command, args.text, args.body) in asked:
        ctx.say("approval.already_asked")
    elif len(asked) >= limits.REQUESTS_A_PLAYER:
        ctx.say("approval.too_many", most=limits.REQUESTS_A_PLAYER)
    else:
        request = Request(
            ctx.game.next_id(),
            ctx.user,
            who,
            ctx.step.command,
            args.text,
            args.body,
            ctx.message_id,
        )
        requests.append(request)
        if ctx.remote:
            ctx.say("approval.asked_in_group")
        with ctx.visiting(ctx[who].scene):
            ctx.page.lines += filter(None, [reason])
            # In full, since the GM approves exactly what is shown.
            ctx.say("approval.asked", name=ctx[who].name, line=dispatch.current_line(ctx))


def _ask_to_confirm(ctx: AnyContext, stop: NeedsConfirmation) -> None:
    owners = {each.owner for each in ctx.game.characters.values()} - {"", ctx.me.id}
    others = stop.wipes_table and any(not ctx.table.members[user].gone for user in owners)
    ctx.table.confirmation = Confirmation(
        ctx.table.next_id(),
        ctx.user,
        ctx.step.command,
        ctx.args.text,
        ctx.world.now + DAY,
        "another" if others else "self",
        ctx.step.file,
    )
    if others and ctx.remote:
        ctx.say("confirm.asked_in_group")
    with ctx.visiting("") if others and ctx.remote else nullcontext():
        ctx.page.lines.append(stop.question)
        if others:
            ctx.say("confirm.needs_another")
        for word in ("confirm", "cancel"):
            ctx.offer(replace(ctx.button(f"button.{word}", word), prompt=ctx.table.confirmation.id))
