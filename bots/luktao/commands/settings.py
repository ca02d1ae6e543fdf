"""The table's own choices: language, the game's options, deadline, quiet hours, and which game."""

import re
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from luktao.chat.replies import Card, Row
from luktao.commands.help import GAME, start
from luktao.play import deadlines
from luktao.play.pauses import ToConfirm
from luktao.play.system import AnyContext, AnyView
from luktao.reading.commands import Commands
from luktao.reading.slots import Menu, Slot, Typed
from luktao.reading.terms import Flag, Names, Number, Span
from luktao.table import limits
from luktao.telling import times
from luktao.text.catalog import languages
from luktao.text.fold import fold, name_key
from luktao_rules.refusal import Refusal

commands = Commands()

_HOURS = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?(?![0-9])")
_MINUTES_A_DAY = 24 * 60


def _language(view: AnyView) -> Names[str]:
    codes = {name: code for code, each in languages().items() for name in each.names}
    return Names(codes, optional=True)


def _ask_for_a_language(view: AnyView) -> Menu:
    return Menu("lang.which", [(each.names[0], code) for code, each in languages().items()])


@commands.add("lang", "table", private=True)
def lang(ctx: AnyContext, code: Annotated[str, Slot(_language, ask=_ask_for_a_language)]) -> None:
    if ctx.remote:
        ctx.me.private_language = code
    else:
        ctx.table.language = code
    ctx.say("lang.set")
    if ctx.tapped and not ctx.game.chosen:
        start(ctx)


class _OptionTerms:
    def __init__(self, view: AnyView) -> None:
        self._amounts = {each.word: Number(after=each.word) for each in view.system.options}
        self.terms = tuple(self._amounts.values())

    def result(self) -> dict[str, int]:
        return {word: each.values[0] for word, each in self._amounts.items() if each}


Options = Annotated[dict[str, int], Slot(_OptionTerms)]


def _nothing_else(typed: Typed[AnyView]) -> None:
    if typed.unread:
        raise Refusal("settings.unknown", typed=typed.unknown)


@commands.add("settings", "table", gm=True, leftover=_nothing_else)
def settings(ctx: AnyContext, options: Options) -> None:
    now, t = ctx.table.settings, ctx.t
    for word, _, most in ctx.system.options:
        if not 1 <= options.get(word, 1) <= most:
            raise Refusal("settings.range", word=t.option(word), most=most)
    ctx.game.options |= options
    values = {each.word: str(ctx.view.option(each)) for each in ctx.system.options}
    values["deadline"] = times.span(now.deadline, t) or t.option("off")
    values["quiet"] = _quiet_hours(ctx) or t.option("off")
    values["zone"] = now.zone
    rows = [Row(f"{t.option(word)}: {value}") for word, value in values.items()]
    if not options and ctx.step.action.command == "settings":
        rows.append(Row(t("settings.how"), style="muted"))
    ctx.show(Card(t("settings.title", system=t(f"{ctx.system.name}.title")), tuple(rows)))


def _quiet_hours(ctx: AnyContext) -> str:
    start, end = ctx.table.settings.quiet_from, ctx.table.settings.quiet_until
    return "–".join(f"{at // 60:02}:{at % 60:02}" for at in (start, end) if start != end)


def _seconds(typed: Typed[AnyView]) -> int | None:
    typed.read(off := Flag("off"), *(span := Span()).terms)
    return 0 if off else None if any(map(str.isdigit, typed.unread)) else span.result()


def _ask_how_long(view: AnyView) -> Menu:
    spans = [(times.span(days * times.DAY, view.t), days * times.DAY) for days in (1, 2, 7)]
    return Menu("deadline.how_long", [*spans, (view.t.option("off"), 0)])


Seconds = Annotated[int, Slot(parse=_seconds, ask=_ask_how_long)]


@commands.add("deadline", "post", gm=True)
def deadline(ctx: AnyContext, seconds: Seconds) -> None:
    _set_deadline(ctx, seconds)
    if seconds:
        ctx.tell("deadline.set", span=times.span(seconds, ctx.t))
        if hours := _quiet_hours(ctx):
            ctx.say("deadline.quiet", hours=hours, zone=ctx.table.settings.zone)
    else:
        ctx.tell("deadline.off")


@commands.form("settings/deadline", keywords=("deadline",))
def deadline_setting(ctx: AnyContext, options: Options, seconds: Seconds) -> None:
    _set_deadline(ctx, seconds)
    settings(ctx, options)


def _set_deadline(ctx: AnyContext, seconds: int) -> None:
    if seconds > limits.DEADLINE:
        raise Refusal("deadline.too_long", span=times.span(limits.DEADLINE, ctx.t))
    ctx.table.settings.deadline = seconds
    deadlines.restart_clocks(ctx)


def _two_times(typed: Typed[AnyView]) -> list[int]:
    found = _HOURS.findall(fold(typed.unread))
    minutes = [int(hour) * 60 + int(minute or 0) for hour, minute in found]
    typed.read(off := Flag("off"))
    if not off and (len(minutes) != 2 or max(minutes) > _MINUTES_A_DAY):
        raise Refusal("settings.quiet_usage")
    return [0, 0] if off else [each % _MINUTES_A_DAY for each in minutes]


@commands.form("settings/quiet", keywords=("quiet",))
def quiet_setting(
    ctx: AnyContext, options: Options, hours: Annotated[list[int], Slot(parse=_two_times)]
) -> None:
    ctx.table.settings.quiet_from, ctx.table.settings.quiet_until = hours
    settings(ctx, options)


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


def _zone(typed: Typed[AnyView]) -> str:
    if zone := _zones().get(name_key(typed.unread).replace("_", "")):
        return zone
    raise Refusal("settings.zone_usage")


@commands.form("settings/zone", keywords=("zone",))
def zone_setting(
    ctx: AnyContext, options: Options, zone: Annotated[str, Slot(parse=_zone)]
) -> None:
    ctx.table.settings.zone = zone
    settings(ctx, options)


def _ask_for_a_game(view: AnyView) -> Menu:
    return Menu("game.which", [(view.t(f"{name}.title"), name) for name in view.rulebook.systems])


@commands.add("game", "table", gm=True)
def game(
    ctx: AnyContext, name: Annotated[str, Slot(GAME.find, ask=_ask_for_a_game)]
) -> ToConfirm | None:
    title = ctx.t(f"{name}.title")
    if ctx.game.characters and not ctx.step.approved:
        return ToConfirm(ctx.t("game.confirm", system=title), wipes_table=True)
    ctx.start_game(ctx.rulebook.systems[name], ctx.game.options if name == ctx.system.name else {})
    ctx.game.chosen = True
    ctx.tell("game.started", system=title)
    ctx.offer(ctx.button("button.new", "new"))
    return None
