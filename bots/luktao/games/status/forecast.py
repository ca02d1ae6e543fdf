"""`/odds` without dice: who wins as things stand, how soon, and at what cost."""

from luktao.chat.replies import Card, Meter, Row
from luktao.games.status import combat, wording
from luktao.games.status.aliases import Ctx
from luktao.games.status.slots import AskedMatchup, Matchup
from luktao.play import cast, dispatch, fights
from luktao.reading.commands import Commands
from luktao.table.facts import Told
from luktao.telling.phrases import shown
from luktao.telling.wording import word
from luktao_rules.refusal import Refusal
from luktao_rules.status import playout
from luktao_rules.status.scene import Fight
from luktao_rules.status.sheet import require_able
from luktao_rules.turns import Team

commands = Commands("status")

_BOUTS_SHOWN = 3
_MOST_FIGHTERS = 60


@commands.form("odds/status")
def show(ctx: Ctx, matchup: AskedMatchup = None) -> None:
    fight = _imagined(ctx, matchup) if matchup else fights.running(ctx.scene)
    if len(fight.standing()) > _MOST_FIGHTERS:
        raise Refusal("status.odds.too_many", most=_MOST_FIGHTERS)
    for who in fight.standing():
        cast.readable(ctx.view, ctx[who])
        require_able({who: ctx[who].sheet}, who)
    result = playout.forecast(fight, ctx.sheets)
    exchanges = sum(each.exchanges for each in result.bouts)
    verdict = ("nobody", "won", "too_slow")[min(2, len(result.fight.sides_left()))]
    winners = shown(wording.side_name(ctx.view, result.fight.standing()))
    rows = [Row(ctx.t(f"status.odds.{verdict}", names=winners, count=exchanges), style="heading")]
    for bout in result.bouts[:_BOUTS_SHOWN]:
        told = Told("status.finish.bout", combat.bout_values(ctx, fight, bout))
        rows.append(Row(word(ctx.t, told)))
    for who in sorted(result.sheets, key=lambda who: ctx[who].npc)[: wording.MOST_LISTED]:
        after = result.sheets[who]
        ending = "dead" if after.dead else "down" if after.down else "hurt"
        lost, now = ctx[who].sheet.hp - after.hp, wording.value(after, "hp")
        message = f"status.odds.{ending if lost else 'unhurt'}"
        text = ctx.t(message, name=ctx[who].name, lost=lost, now=now)
        rows.append(Row(text, Meter("bar", max(0, after.hp), after.stat("hp"))))
    rows.append(Row(ctx.t("status.odds.assumes"), style="muted"))
    ctx.show(Card(ctx.t("status.odds.title"), tuple(rows)))


def _imagined(ctx: Ctx, matchup: Matchup) -> Fight:
    """Those named on one side fight together, as do the teams that they are already in."""
    real = ctx.scene.fight
    fight = Fight(id=0, piloted=matchup.piloted or bool(real and real.piloted))
    for number, side in enumerate(matchup.sides):
        named = [dispatch.character(ctx, who).id for who in side]
        members = list(
            dict.fromkeys(n for who in named for n in (real.unit(who) if real else [who]))
        )
        if not members or any(who in fight.fighters for who in members):
            raise Refusal("status.odds.usage")
        for who in members:
            fight.join(who, number)
        fight.teams.append(Team(members=members))
    return fight
