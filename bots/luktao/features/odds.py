"""`/odds`: dice expressions here, and everything else in the table's system."""

from luktao.chat.replies import Card, Meter, Row
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.text.args import split_at
from luktao.text.chances import percent
from luktao.text.terms import Number
from luktao_rules.dice.chart import buckets
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.odds import distribution
from luktao_rules.dice.parse import parse

feature = Feature()

_BAR = 100


@feature.command("odds", "dice", private=True)
def odds(ctx: AnyContext) -> None:
    parsed = parse(ctx.args.text) if len(split_at(ctx.args.text, "vs")) == 1 else None
    if not parsed or not (parsed[0].has_dice or parsed[0].comparison):
        ctx.system.odds(ctx)
        return
    expression, label = parsed
    ctx.args.accept(label)
    ctx.args.read(target := Number(after="tn"))
    if target and not expression.comparison:
        expression = (parse(f"{expression.text}>={target.value}") or parsed)[0]
    _chart(ctx, expression)


def _chart(ctx: AnyContext, expression: Expression) -> None:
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
