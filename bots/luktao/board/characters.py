"""Everyone's values side by side, and each whole sheet."""

from collections import Counter
from typing import NamedTuple

from luktao.chat.replies import Row
from luktao.play import cards, counters, effects
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.table.figure import Figure

A_PAGE = 24
_FEWEST_COLUMNS, _MOST_COLUMNS = 3, 12


class Sheet(NamedTuple):
    figure: Figure
    notes: list[str]
    rows: list[Row]
    """Empty if the viewer may not see the sheet."""


class Compared(NamedTuple):
    figure: Figure
    values: dict[str, str]
    counters_and_effects: str


class Comparison(NamedTuple):
    columns: list[str]
    lines: list[Compared]
    widest: int
    """In letters, of any label or value."""


def in_order(view: AnyView) -> list[Figure]:
    return sorted(view.figures, key=lambda each: (each.retired, each.npc, each.in_wings))


def sheets(ctx: AnyContext, figures: list[Figure]) -> list[Sheet]:
    view = ctx.view
    return [Sheet(each, _notes(ctx, each), cards.sheet_rows(view, each)) for each in figures]


def _notes(ctx: AnyContext, figure: Figure) -> list[str]:
    if not figure.npc:
        return cards.player_notes(ctx, figure) + [ctx.t("board.retired")] * figure.retired
    in_wings = [ctx.t("board.in_wings")] * (figure.in_wings and not figure.hidden)
    return cards.npc_notes(ctx.view, figure) + in_wings


def comparison(view: AnyView, figures: list[Figure]) -> Comparison | None:
    """Of the values that several players' characters have, if there are enough for a table."""
    party = filter(None, (view.with_sheet(e) for e in figures if not (e.npc or e.retired)))
    lines = [
        Compared(
            hero,
            view.system.columns(hero.sheet),
            " ".join(row.text for row in counters.rows(hero.counters) + effects.rows(view, hero)),
        )
        for hero in party
    ]
    holders = Counter(label for each in lines for label in each.values)
    columns = [label for label, count in holders.items() if count > 1][:_MOST_COLUMNS]
    if len(columns) < _FEWEST_COLUMNS:
        return None
    lines = [each for each in lines if each.values.keys() & columns]
    cells = (each.values.get(label, "") for each in lines for label in columns)
    return Comparison(columns, lines, max(map(len, [*columns, *cells])))
