"""The table's own choices: language, budgets, deadline, quiet hours, and which game."""

import re
from functools import cache
from zoneinfo import available_timezones

from luktao.chat.replies import Card, Row
from luktao.engine import deadlines, dispatch
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask, NeedsConfirmation
from luktao.table import limits
from luktao.table.records import Choice
from luktao.table.table import Confirmation
from luktao.text import times
from luktao.text.args import Args
from luktao.text.catalog import languages
from luktao.text.fold import fold, name_key, one_line
from luktao.text.terms import Flag, Names, Number, OneOf
from luktao_rules.refusal import NothingToActOn, Refusal

feature = Feature()

_HOURS = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?(?![0-9])")


@feature.command("lang", "table", private=True)
def lang(ctx: AnyContext) -> None:
    codes = {word: code for code, each in languages().items() for word in each.names}
    ctx.args.read(named := Names(codes, optional=True))
    if not named.value:
        raise Ask("lang.which", language_buttons(ctx))
    if ctx.remote:
        ctx.me.private_language = named.value
    else:
        ctx.table.language = named.value
    ctx.say("lang.set")
    if ctx.tapped and not ctx.game.chosen:
        dispatch.run(ctx, "start", Args(""))


def language_buttons(ctx: AnyContext) -> list[Choice]:
    return [
        Choice(each.names[0], ctx.t.command("lang", code)) for code, each in languages().items()
    ]


@feature.command("settings", "table", gm=True)
def settings(ctx: AnyContext) -> None:
    budgets = {each: Number(after=each.word) for each in ctx.system.budgets}
    topic = OneOf(("deadline", "quiet", "zone"))
    rest = ctx.args.read(*budgets.values(), topic)
    for budget, amount in budgets.items():
        if amount.value is not None:
            if not 1 <= amount.value <= budget.most:
                raise Refusal("settings.range", word=ctx.t.option(budget.word), most=budget.most)
            ctx.table.settings.budgets[budget.word] = amount.value
    if topic.value:
        setters = {"deadline": _set_deadline, "quiet": _set_quiet_hours, "zone": _set_zone}
        setters[topic.value](ctx, Args(rest))
    elif rest:
        raise Refusal("settings.unknown", typed=one_line(rest, 40))
    _show_settings(ctx)


def _show_settings(ctx: AnyContext) -> None:
    now, t = ctx.table.settings, ctx.t
    values = {each.word: str(ctx.budget(each.word)) for each in ctx.system.budgets}
    values["deadline"] = times.span(now.deadline, t) or t.option("off")
    values["quiet"] = _quiet_hours(ctx) or t.option("off")
    values["zone"] = now.zone
    rows = [Row(f"{t.option(word)}: {value}") for word, value in values.items()]
    rows += [] if ctx.args.text else [Row(t("settings.how"), style="muted")]
    ctx.show(Card(t("settings.title", system=t(f"{ctx.system.name}.title")), tuple(rows)))


def _quiet_hours(ctx: AnyContext) -> str:
    start, end = ctx.table.settings.quiet_from, ctx.table.settings.quiet_until
    return "–".join(f"{at // 60:02}:{at % 60:02}" for at in (start, end) if start != end)


@feature.command("deadline", "post", gm=True)
def deadline(ctx: AnyContext) -> None:
    _set_deadline(ctx, ctx.args)
    if seconds := ctx.table.settings.deadline:
        ctx.tell("deadline.set", span=times.span(seconds, ctx.t))
        if hours := _quiet_hours(ctx):
            ctx.say("deadline.quiet", hours=hours, zone=ctx.table.settings.zone)
    else:
        ctx.tell("deadline.off")


def _set_deadline(ctx: AnyContext, args: Args) -> None:
    args.read(off := Flag("off"))
    seconds = 0 if off else times.read_span(args)
    if not off and (not seconds or any(map(str.isdigit, args.unread))):
        spans = (times.span(days * times.DAY, ctx.t) for days in (1, 2, 7))
        words = (*spans, ctx.t.option("off"))
        raise Ask("deadline.how_long", [Choice(w, ctx.t.command("deadline", w)) for w in words])
    if seconds > limits.DEADLINE:
        raise Refusal("deadline.too_long", span=times.span(limits.DEADLINE, ctx.t))
    ctx.table.settings.deadline = seconds
    deadlines.restart_clocks(ctx)


def _set_quiet_hours(ctx: AnyContext, args: Args) -> None:
    found = _HOURS.findall(fold(args.text))
    minutes = [int(hour) * 60 + int(minute or 0) for hour, minute in found]
    args.read(off := Flag("off"))
    if not off and (len(minutes) != 2 or max(minutes) > 24 * 60):
        raise Refusal("settings.quiet_usage")
    start, end = (0, 0) if off else (each % (24 * 60) for each in minutes)
    ctx.table.settings.quiet_from, ctx.table.settings.quiet_until = start, end


def _set_zone(ctx: AnyContext, args: Args) -> None:
    zone = _zones().get(name_key(args.text).replace("_", ""))
    if zone is None:
        raise Refusal("settings.zone_usage")
    ctx.table.settings.zone = zone


@cache
def _zones() -> dict[str, str]:
    # Etc/GMT+7 lies west of Greenwich, which is the opposite of what anyone typing it means.
    zones = sorted(
        zone for zone in available_timezones() if "GMT+" not in zone and "GMT-" not in zone
    )
    return {
        name.lower().replace("_", ""): zone
        for zone in zones
        for name in (zone.rpartition("/")[2], zone)
    }


@feature.command("game", "table", gm=True)
def game(ctx: AnyContext) -> None:
    systems = ctx.rulebook.systems
    ctx.args.read(named := OneOf(systems))
    if not named.value:
        choices = [Choice(ctx.t(f"{name}.title"), ctx.t.command("game", name)) for name in systems]
        raise Ask("game.which", choices)
    title = ctx.t(f"{named.value}.title")
    if ctx.game.characters and not ctx.step.approved:
        raise NeedsConfirmation(ctx.t("game.confirm", system=title), wipes_table=True)
    if named.value != ctx.table.system:
        ctx.table.settings.budgets.clear()
    serial = ctx.game.serial
    ctx.set_game(systems[named.value])
    # Ids carry on, so that no old button can be taken for one of the new game's.
    ctx.game.chosen, ctx.game.serial = True, serial
    ctx.tell("game.started", system=title)
    ctx.offer(ctx.button("button.new", "new"))


def _pending(ctx: AnyContext) -> Confirmation:
    pending = ctx.table.confirmation
    if pending is None or pending.expires < ctx.world.now:
        raise NothingToActOn("confirm.nothing")
    return pending


def _may_answer(ctx: AnyContext, pending: Confirmation) -> bool:
    if pending.by == "self":
        return ctx.me.id == pending.user
    owners = {each.owner for each in ctx.game.characters.values()}
    return ctx.me.id != pending.user and ctx.user in owners


@feature.command("confirm", "table", private=True)
def confirm(ctx: AnyContext) -> None:
    pending = _pending(ctx)
    if not _may_answer(ctx, pending):
        code = "tap.not_yours" if pending.by == "self" else "confirm.needs_another"
        raise Refusal(code, name=ctx.person(pending.user))
    ctx.table.confirmation, ctx.step.file = None, pending.file
    dispatch.run_for(ctx, pending.user, pending.command, Args(pending.text))


@feature.command("cancel", "table", private=True)
def cancel(ctx: AnyContext) -> None:
    pending = _pending(ctx)
    if ctx.me.id != pending.user and not _may_answer(ctx, pending):
        raise Refusal("tap.not_yours", name=ctx.person(pending.user))
    ctx.table.confirmation = None
    ctx.say("confirm.cancelled")
