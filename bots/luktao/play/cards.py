"""The cards that every system shares, filled with each system's own rows."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from luktao.chat.replies import Card, Row
from luktao.play import counters, effects, fields, house_rules, orders
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.reading.scanner import only_particles
from luktao.table.figure import Figure
from luktao.table.game import Option
from luktao.telling.phrases import shown
from luktao.text.fold import one_line

LINES_AT_A_GLANCE = 2
"""A game's values get this many lines, so that twelve characters fit two screens."""

_ROWS_A_PAGE = 24
_CHARACTERS_A_PAGE = 1800
_LATEST_ROWS = 3
_UNREAD_SHOWN = 8
_ROWS_OF_A_SHORT_SHEET = 5


def over_budget(view: AnyView, figure: Figure) -> list[str]:
    if figure.npc or figure.approved or not (character := view.with_sheet(figure)):
        return []
    return view.system.over_budget(view, character)


def sheet_rows(view: AnyView, figure: Figure) -> list[Row]:
    character = view.with_sheet(figure)
    if character is None:
        return []
    rows = view.system.sheet_rows(view, character) + fields.rows(character)
    if character.attacks:
        rows.append(Row(view.t("auto.row", order=shown(orders.in_words(view, character)))))
    return rows + counters.rows(character.counters) + effects.rows(view, figure)


def show_sheet(
    ctx: AnyContext, figure: Figure, unread: Sequence[str] = (), before: Sequence[Row] = ()
) -> None:
    """Given its rows `before` an edit, a long sheet shows only those changed, unless one went."""
    if not (rows := sheet_rows(ctx.view, figure)):
        return
    lost_a_row = Counter(row.style for row in before) - Counter(row.style for row in rows)
    if len(before) > _ROWS_OF_A_SHORT_SHEET and not lost_a_row:
        rows = [row for row in rows if row not in before] or rows
    unread = [line for line in unread if not only_particles(line)]
    if figure.hidden:
        rows.append(Row(ctx.t("character.hidden"), style="muted"))
    warnings = over_budget(ctx.view, figure)
    if warnings:
        warnings.append(ctx.t("sheet.playable_anyway"))
        ctx.offer(
            ctx.button("button.ok_sheet", "judge_sheet", hero=figure, revision=figure.revision)
        )
    warnings += _ask_for_house_rules(ctx, figure)
    warnings += [ctx.t("sheet.unread", line=one_line(line, 80)) for line in unread[:_UNREAD_SHOWN]]
    if more := len(unread[_UNREAD_SHOWN:]):
        warnings.append(ctx.t("sheet.more_unread", count=more))
    ctx.show(Card(figure.name, (*rows, *(Row(each, style="warning") for each in warnings))))


def _rules_lacking(ctx: AnyContext, figure: Figure) -> list[Option]:
    needed = ctx.system.house.needed_by(ctx[figure.id])
    return [each for each in needed if not ctx.view.option(each)]


def _ask_for_house_rules(ctx: AnyContext, figure: Figure) -> list[str]:
    t, lacking = ctx.t, _rules_lacking(ctx, figure)
    ctx.offer(*(house_rules.turning_on(t, each) for each in lacking if not ctx.remote))
    titles = [house_rules.title(t, each, 1) for each in lacking]
    return [t("house.lacking", line=t.command("settings", *titles))] if titles else []


def show_new_npc(ctx: AnyContext, figure: Figure, unread: Sequence[str]) -> None:
    """The line before has its name, so a sheet of one row needs no card."""
    rows = sheet_rows(ctx.view, figure)
    if len(rows) == 1 and not (unread or figure.hidden or _rules_lacking(ctx, figure)):
        ctx.page.lines.append(rows[0].text)
    else:
        show_sheet(ctx, figure, unread)


def glance(view: AnyView, figure: Figure, *notes: str, with_abilities: bool = False) -> list[Row]:
    heading = Row(" · ".join(filter(None, (figure.name, *notes))), style="heading")
    character = view.with_sheet(figure)
    rows_of = view.system.party_rows if with_abilities else view.system.glance_rows
    rows = [heading, *(rows_of(view, character) if character else [])]
    counted = counters.rows(character.counters) if character else []
    borne = " ".join([*(row.text for row in counted), effects.in_a_line(view, figure)]).strip()
    return [*rows, Row(borne)] if borne else rows


def line(ctx: AnyContext, figure: Figure, note: str = "") -> Row:
    character = ctx.view.with_sheet(figure)
    row = ctx.system.line_row(ctx, character) if character else Row(figure.name)
    notes = filter(None, (note, effects.in_a_line(ctx.view, figure)))
    return replace(row, text=" · ".join((row.text, *notes)))


def player_notes(ctx: AnyContext, figure: Figure) -> list[str]:
    if not figure.owner:
        return [ctx.t("party.unclaimed")]
    away = ctx.view.is_away(figure.owner)
    return [ctx.person(figure.owner).text, ctx.t("party.away") if away else ""]


def npc_notes(view: AnyView, npc: Figure) -> list[str]:
    notes = {"party.ally": npc.ally, "party.hidden": npc.hidden}
    return [view.t(message) for message, applies in notes.items() if applies]


def show_page(
    ctx: AnyContext, command: str, title: str, blocks: list[list[Row]], page: int, **slots: object
) -> None:
    """One page of a long card, with a button that runs `command` for the next."""
    pages: list[list[Row]] = [[]]
    for block in blocks:
        rows = pages[-1] + block
        full = len(rows) > _ROWS_A_PAGE or sum(len(row.text) for row in rows) > _CHARACTERS_A_PAGE
        if full and pages[-1]:
            pages.append([])
        pages[-1] += block
    show_one_of(ctx, command, title, pages, page, **slots)


def show_one_of(
    ctx: AnyContext, command: str, title: str, pages: list[list[Row]], page: int, **slots: object
) -> None:
    page = min(page or 1, len(pages))
    if len(pages) > 1:
        title = ctx.t("card.page", title=title, page=page, pages=len(pages))
    ctx.show(Card(title, tuple(pages[page - 1])))
    if page < len(pages):
        ctx.offer(ctx.button("button.next_page", command, page=page + 1, **slots))


def latest_in_view(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Mark all but the last few rows as detail, which a platform may fold away."""
    earlier = [replace(row, detail=True) for row in rows[:-_LATEST_ROWS]]
    return *earlier, *rows[-_LATEST_ROWS:]


def scene_title(view: AnyView, scene: str) -> str:
    """Empty for the group itself."""
    return scene and (view.table.scene_titles.get(scene) or view.t("scene.untitled", topic=scene))
