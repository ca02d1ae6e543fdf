"""`/odds` without dice: who wins as things stand, how soon, and at what cost."""

from luktao.chat.replies import Card, Meter, Row
from luktao.engine import cast
from luktao.games.status import combat, options, views
from luktao.games.status.views import Ctx, Hero
from luktao.table import limits
from luktao.text.args import split_at
from luktao.text.terms import Names
from luktao_rules.refusal import Refusal
from luktao_rules.status import playout
from luktao_rules.status.scene import Fight
from luktao_rules.status.sheet import require_able
from luktao_rules.turns import Team

_BOUTS_SHOWN = 3
_MOST_FIGHTERS = 60


def show(ctx: Ctx) -> None:
    fight = ctx.scene.fight if ctx.args.empty else None
    fight = fight or _imagined(ctx)
    if len(fight.standing()) > _MOST_FIGHTERS:
        raise Refusal("status.odds.too_many", most=_MOST_FIGHTERS)
    for who in fight.standing():
        cast.require_readable(ctx, ctx[who])
        require_able({who: ctx[who].sheet}, who)
    result = playout.forecast(fight, ctx.sheets)
    exchanges = sum(each.exchanges for each in result.bouts)
    verdict = ("nobody", "won", "too_slow")[min(2, len(result.fight.sides_left()))]
    winners = views.side_name(ctx, result.fight.standing())
    rows = [Row(ctx.t(f"status.odds.{verdict}", names=winners, count=exchanges), style="heading")]
    for bout in result.bouts[:_BOUTS_SHOWN]:
        rows.append(Row(ctx.t("status.finish.bout", **combat.describe(ctx, fight, bout))))
    for who in sorted(result.sheets, key=lambda who: ctx[who].npc)[: views.MOST_LISTED]:
        after = result.sheets[who]
        ending = "dead" if after.dead else "down" if after.down else "hurt"
        lost, now = ctx[who].sheet.hp - after.hp, views.value(after, "hp")
        message = f"status.odds.{ending if lost else 'unhurt'}"
        text = ctx.t(message, name=ctx[who].name, lost=lost, now=now)
        rows.append(Row(text, Meter("bar", max(0, after.hp), after.stat("hp"))))
    rows.append(Row(ctx.t("status.odds.assumes"), style="muted"))
    ctx.show(Card(ctx.t("status.odds.title"), tuple(rows)))


def _imagined(ctx: Ctx) -> Fight:
    """Those named on one side fight together, as do the teams that they are already in."""
    piloted, real = options.stats(["plt"]), ctx.scene.fight
    sides = _sides(ctx, options.pluck(ctx.args.text, piloted))
    fight = Fight(id=0, piloted=bool(piloted) or bool(real and real.piloted))
    for number, side in enumerate(sides):
        units = (real.unit(each.id) if real else [each.id] for each in side)
        members = list(dict.fromkeys(who for unit in units for who in unit))
        if not members or any(who in fight.fighters for who in members):
            raise Refusal("status.odds.usage")
        for who in members:
            fight.join(who, number)
        fight.teams.append(Team(members=members))
    ctx.args.accept()
    return fight


def _sides(ctx: Ctx, text: str) -> list[list[Hero]]:
    sides = []
    for part in split_at(text, "vs"):
        named = Names(cast.by_name(ctx), limits.CHARACTERS)
        if ctx.args.read_part(part, named):
            raise Refusal("status.odds.usage")
        sides.append(named.values)
    if len(sides) > 1:
        return sides
    if len(sides[0]) == 2:
        return [[each] for each in sides[0]]
    able = [each for each in cast.in_scene(ctx) if not each.sheet.down]
    mine = cast.own(ctx)
    ours = [mine] if mine else [each for each in able if not each.npc]
    return [ours, sides[0] or [each for each in able if each.npc][:1]]
