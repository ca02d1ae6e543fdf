"""Draws one page of the board for a link, or all of it as a file. It does no I/O."""

from collections.abc import Callable
from itertools import islice
from math import ceil
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from luktao.board import characters, dice, ledger, now, story
from luktao.board.where import TABS, Tab, Where, mark
from luktao.chat.events import Event, Person, Place
from luktao.play import effects
from luktao.play.context import AnyContext, Context
from luktao.play.rulebook import Rulebook
from luktao.play.system import AnySystem
from luktao.table.logs import STORY, Logs
from luktao.table.notes import HIDDEN
from luktao.table.table import Table
from luktao.table.world import World
from luktao.telling import pages, story_page, times
from luktao.text.catalog import DEFAULT_LANGUAGE, languages

STYLES = "page.css", "board.css"
ASSETS = (*STYLES, "board.js")
_LATEST_SHOWN = 5

Values = dict[str, Any]


class Drawing(NamedTuple):
    html: str
    outline: story.Outline | None
    """Set for a page of the story. Passing it to the next `draw` saves reading the story again."""


def draw(
    rulebook: Rulebook[AnySystem],
    table: Table,
    user: str,
    where: Where,
    world: World,
    outline: story.Outline | None = None,
) -> Drawing:
    """As `user` sees it in private, or as the group does if that is empty. May raise `Missing`."""
    ctx = _context_for(rulebook, table, user, world, Logs(world))
    if where.tab == "story":
        outline = story.outline_now(ctx, outline)
        page = story.page(ctx, outline, where.page)
        # An open page stays on the chapter that is being read when a new one begins.
        values, where = {"story": page}, Where("story", (page and page.number) or where.page)
    else:
        values, outline = _TABS[where.tab](ctx, where), None
    html = pages.render("board.html", ctx.t, **_frame(ctx), **values, assets=ASSETS, where=where)
    return Drawing(html, outline)


def good_until(table: Table, user: str, at: float) -> float:
    """When the clock alone next changes what a link shows."""
    returns = (each.away_until for each in table.members.values())
    ends = table.board_links[user].expires, table.effect_ends_at * times.MINUTE, *returns
    return min(each for each in ends if each > at)


def as_a_file(asking: AnyContext) -> bytes:
    asking.store_game()
    user = asking.user if asking.place.private else ""
    ctx = _context_for(asking.rulebook, asking.table, user, asking.world, asking.logs)
    view, zone = ctx.view, ctx.table.settings.zone
    journal = list(islice(view.ledger(), ledger.SEARCHED + 1))
    chapters = story_page.chapters_of(view.entries(STORY), ZoneInfo(zone), ctx.t)
    everyone = characters.in_order(view)
    values = {
        **_frame(ctx),
        **_now(ctx, Where()),
        **_notes(ctx, Where()),
        **_dice(ctx, Where()),
        "sheets": characters.sheets(ctx, everyone),
        "comparison": characters.comparison(view, everyone),
        "stretch": ledger.stretch(ctx, journal),
        "stretches": [(e, ledger.stretch(ctx, journal, e.id)) for e in everyone if not e.npc],
        "chapters": chapters,
        "drawn_at": times.moment(ctx.world.now, zone, ctx.t),
    }
    return pages.as_a_file("board_file.html", ctx.t, **values, assets=STYLES, where=None)


def notice(message: str) -> str:
    """In every language, since a dead link leads to no table that has one."""
    return pages.render(
        "board_notice.html",
        languages()[DEFAULT_LANGUAGE],
        title="Luktao",
        assets=STYLES,
        message=message,
        languages=reversed(languages().values()),
    )


def _context_for(
    rulebook: Rulebook[AnySystem], table: Table, user: str, world: World, logs: Logs
) -> AnyContext:
    place = Place(table.chat.platform, table.chat.chat, private=bool(user))
    event = Event(id="", place=place, sender=Person(user) if user else None)
    ctx: AnyContext = Context(rulebook, table, event, world, logs)
    effects.let_time_pass(ctx)
    return ctx


def _frame(ctx: AnyContext) -> Values:
    """What every page has."""
    view, t = ctx.view, ctx.t
    return {
        "Where": Where,
        "mark": mark,
        "tabs": {tab: t(f"board.tab.{tab}") for tab in TABS},
        "title": ctx.table.title or t("board.title"),
        "game": t(f"{ctx.system.name}.title") if view.is_chosen else "",
        "gms": [ctx.person(each).text for each in ctx.table.gms],
        "viewer": ctx.person(ctx.user).text if ctx.user else "",
        "sees_secrets": view.sees_secrets and not ctx.table.chat.private,
        "zone": ctx.table.settings.zone,
        "recording": ctx.table.recording,
        "party_counters": view.party_counters,
    }


def _now(ctx: AnyContext, _: Where) -> Values:
    return {
        "latest": ledger.stretch(ctx, ctx.view.ledger(), most=_LATEST_SHOWN).lines,
        "prepared": now.checks(ctx.view, ctx.view.prepared),
        "scenes": now.scenes(ctx),
    }


def _characters(ctx: AnyContext, where: Where) -> Values:
    everyone = characters.in_order(ctx.view)
    last = max(1, ceil(len(everyone) / characters.A_PAGE))
    page = min(where.page or 1, last)
    shown = everyone[(page - 1) * characters.A_PAGE :][: characters.A_PAGE]
    return {
        "sheets": characters.sheets(ctx, shown),
        "comparison": characters.comparison(ctx.view, shown),
        "page": page,
        "last_page": last,
    }


def _notes(ctx: AnyContext, _: Where) -> Values:
    return {
        "notes": [(str(each.number), each) for each in ctx.view.notes],
        "secret_notes": [(f"{HIDDEN}{each.number}", each) for each in ctx.view.secret_notes],
    }


def _ledger(ctx: AnyContext, where: Where) -> Values:
    """Asking for a hidden character gives the same page as asking for one that does not exist."""
    view = ctx.view
    chosen = next((each for each in view.figures if mark(each) == where.who), None)
    return {
        "stretch": ledger.stretch(ctx, view.ledger(where.skip), chosen.id if chosen else 0),
        "chosen": chosen,
        "everyone": characters.in_order(view),
    }


def _dice(ctx: AnyContext, _: Where) -> Values:
    charts, is_all = dice.charts(ctx.view)
    return {"charts": charts, "all_dice": is_all}


_TABS: dict[Tab, Callable[[AnyContext, Where], Values]] = {
    "now": _now,
    "characters": _characters,
    "notes": _notes,
    "ledger": _ledger,
    "dice": _dice,
}
