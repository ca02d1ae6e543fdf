"""`/odds` for dice. Each game adds a form of its own."""

from typing import Annotated

from msgspec.structs import replace

from luktao.chat.replies import Card, Meter, Row
from luktao.commands.dice import Target, leading_dice
from luktao.play.system import AnyContext, AnyView
from luktao.reading.commands import Commands
from luktao.reading.scanner import split_at
from luktao.reading.slots import Slot, Typed
from luktao.telling.chances import percent
from luktao_rules.dice.chart import buckets
from luktao_rules.dice.expression import Comparison, Expression
from luktao_rules.dice.odds import distribution
from luktao_rules.refusal import Refusal

commands = Commands()

_BAR = 100


@commands.add("odds", "dice", private=True)
def odds(ctx: AnyContext) -> None:
    raise Refusal("odds.usage")


def _dice(typed: Typed[AnyView]) -> Expression | None:
    """A bare number, and either side of a `vs`, are the game's to read."""
    dice = leading_dice(typed) if len(split_at(typed.text, "vs")) == 1 else None
    return dice if dice and (dice.has_dice or dice.comparison) else None


@commands.form("odds/dice", rank=-1)
def chart(
    ctx: AnyContext, expression: Annotated[Expression, Slot(parse=_dice)], target: Target = 0
) -> None:
    if target and not expression.comparison:
        expression = replace(expression, comparison=Comparison(">=", target))
    totals = distribution(expression)
    rows = []
    if totals.success is not None:
        rows.append(
            Row(ctx.t("odds.success", chance=percent(totals.success, ctx.t)), None, "heading")
        )
    bars = buckets(totals)
    tallest = max(bar.chance for bar in bars)
    for low, high, chance in bars:
        span = str(low) if low == high else f"{low}–{high}"
        meter = Meter("share", round(_BAR * chance / tallest), _BAR)
        rows.append(Row(f"{span}: {percent(chance, ctx.t)}", meter))
    rows.append(Row(ctx.t("odds.mean", mean=f"{float(totals.mean):.2f}"), style="muted"))
    ctx.show(Card(ctx.t("odds.title", question=expression.text), tuple(rows)))
