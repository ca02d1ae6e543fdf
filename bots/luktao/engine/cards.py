"""The cards that every system shares, filled with each system's own rows."""

from collections.abc import Sequence

from luktao.chat.replies import Card, Row
from luktao.engine import cast
from luktao.engine.context import AnyContext
from luktao.table.game import AnyCharacter
from luktao.text.args import Args
from luktao.text.fold import one_line

_ROWS_A_PAGE = 24
_CHARACTERS_A_PAGE = 1800
_UNREAD_SHOWN = 8
_ROWS_OF_A_SHORT_SHEET = 5


def over_budget(ctx: AnyContext, character: AnyCharacter) -> list[str]:
    return [] if character.npc or character.approved else ctx.system.over_budget(ctx, character)


def show_sheet(
    ctx: AnyContext, character: AnyCharacter, unread: Sequence[str] = (), before: Sequence[Row] = ()
) -> None:
    """Of a long sheet, only the rows that differ from those `before`, unless one has gone."""
    rows = ctx.system.sheet_rows(ctx, character)
    if _ROWS_OF_A_SHORT_SHEET < len(before) <= len(rows):
        rows = [row for row in rows if row not in before] or rows
    unread = [line for line in unread if not Args(line).empty]
    if character.hidden:
        rows.append(Row(ctx.t("character.hidden"), style="muted"))
    warnings = over_budget(ctx, character)
    if warnings:
        warnings.append(ctx.t("sheet.playable_anyway"))
        ctx.offer(ctx.button("button.ok_sheet", "ok", character.name))
    warnings += [ctx.t("sheet.unread", line=one_line(line, 80)) for line in unread[:_UNREAD_SHOWN]]
    if more := len(unread[_UNREAD_SHOWN:]):
        warnings.append(ctx.t("sheet.more_unread", count=more))
    ctx.show(Card(character.name, (*rows, *(Row(each, style="warning") for each in warnings))))


def glance(ctx: AnyContext, character: AnyCharacter, *notes: str) -> list[Row]:
    heading = Row(" · ".join(filter(None, (character.name, *notes))), style="heading")
    values = ctx.system.glance_rows(ctx, character) if cast.may_read(ctx, character) else []
    return [heading, *values]


def show_page(ctx: AnyContext, title: str, blocks: list[list[Row]], page: int | None) -> None:
    """One page of a long card, with a button that runs this command for the next."""
    pages: list[list[Row]] = [[]]
    for block in blocks:
        rows = pages[-1] + block
        full = len(rows) > _ROWS_A_PAGE or sum(len(row.text) for row in rows) > _CHARACTERS_A_PAGE
        if full and pages[-1]:
            pages.append([])
        pages[-1] += block
    page = min(page or 1, len(pages))
    if len(pages) > 1:
        title = ctx.t("card.page", title=title, page=page, pages=len(pages))
    ctx.show(Card(title, tuple(pages[page - 1])))
    if page < len(pages):
        ctx.offer(ctx.button("button.next_page", ctx.step.command, page + 1))
