"""`/odds` for Risus: numbers of dice, or characters and teams as they now stand."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from luktao.chat.replies import Card, Meter, Row
from luktao.games.risus import options, wording
from luktao.games.risus.aliases import Ctx
from luktao.games.risus.matchups import Asked, AskedOdds
from luktao.games.risus.wishes import Wish
from luktao.play import cast, checks, dispatch, fights, house_rules, stage
from luktao.reading.commands import Commands
from luktao.table.game import Character
from luktao.telling.chances import percent
from luktao.telling.phrases import shown
from luktao_rules.effects import Effect, lessened
from luktao_rules.refusal import Refusal
from luktao_rules.risus import exchanges, odds, rolling
from luktao_rules.risus.rolling import NO_CLICHE, Hand
from luktao_rules.risus.scene import SPARE_DICE
from luktao_rules.risus.sheet import Cliche, Sheet
from luktao_rules.scene import target_of

commands = Commands("risus")

_PUMPS_SHOWN = 8
_PUMPS_UP_TO_DICE = 40


@dataclass
class _Party:
    name: str
    hands: list[Hand]
    """The leader's first."""
    effects: list[list[Effect]]
    """Those on each, in the same order."""

    def pool(self, pump: int | None = None) -> odds.Pool:
        leader, *members = self.hands
        if pump is not None:
            leader = replace(leader, move=replace(leader.move, pump=pump))
        return odds.Pool.of((each.dice, each.sides) for each in (leader, *members))

    def side(self, against: "_Party") -> odds.Side:
        guards = [each for each in against.effects[0] if each.ends != "hit"]
        return odds.Side(
            tuple(each.own + each.spare for each in self.hands),
            lessened(exchanges.damage([each.move for each in self.hands]), guards),
            tuple(each.bonus for each in self.hands),
            self.hands[0].doubled,
            tuple(each.sides for each in self.hands),
        )

    def pumps(self) -> range:
        leader = self.hands[0]
        small = self.pool().size <= _PUMPS_UP_TO_DICE
        return range(1, min(leader.own + leader.spare, _PUMPS_SHOWN) + 1 if small else 0)


@commands.form("odds/risus")
def show(ctx: Ctx, matchup: AskedOdds) -> None:
    party, *others = (_party(ctx, each) for each in matchup.sides)
    if others:
        _show_contest(ctx, party, others[0])
    elif target := matchup.target or _target_set(ctx, matchup.sides[0]):
        _show_target(ctx, party, target)
    else:
        raise Refusal("risus.odds.usage")


def _target_set(ctx: Ctx, asked: Asked) -> int | None:
    """The target of the open check that this roll is likeliest to be for."""
    among = checks.likeliest(ctx.scene.checks, asked.who) or ctx.scene.checks
    return target_of(among[-1], asked.who, asked.wish.cliche or "") if among else None


def _party(ctx: Ctx, asked: Asked) -> _Party:
    if not asked.kin:
        return _unit(ctx, asked)
    fight, group = ctx.scene.fight, [dispatch.character(ctx, e) for e in (asked.who, *asked.kin)]
    units = {tuple(fight.unit(e.id)) if fight else e.id: e.id for e in group}
    first, *others = units.values()
    parties = [_unit(ctx, replace(asked, who=first))]
    parties += [_unit(ctx, replace(asked, who=who, wish=Wish())) for who in others]
    parties.sort(key=lambda each: -each.hands[0].dice)
    hands = [hand for each in parties for hand in each.hands]
    return _Party(stage.group_name(group), hands, [e for each in parties for e in each.effects])


def _unit(ctx: Ctx, asked: Asked) -> _Party:
    view, fight, wish = ctx.view, ctx.scene.fight, asked.wish
    if asked.who:
        hero = cast.readable(view, dispatch.character(ctx, asked.who))
        cliche = wish.cliche_of(view, hero)
    else:
        sheet, cliche = Sheet([Cliche("d6", asked.dice)], lucky_shots=1), wish.cliche
        hero = Character(id=0, name=ctx.t("risus.odds.dice", count=asked.dice), sheet=sheet)
    move = wish.move(ctx, hero, hero.sheet.usable()[0].name if cliche is None else cliche)
    move.fit = "ordinary" if move.fit == "ordinary" else "inappropriate"
    if not fight or not fight.stands(hero.id):
        rolling.check(hero.sheet, move)
        hand = rolling.hand(hero.sheet, move, SPARE_DICE if move.cliche == NO_CLICHE else 0)
        return _Party(_label(ctx, hero.name, hand, bool(hero.id)), [hand], [hero.sheet.effects])
    fight.mark(hero.id, move)
    moves = exchanges.side_moves(fight, ctx.sheets, hero.id, move)
    if len(moves) > 1 and wish.is_boosted:
        moves[hero.id] = replace(move, cliche=moves[hero.id].cliche, fit=moves[hero.id].fit)
    for who, each in moves.items():
        cast.readable(view, ctx[who])
        rolling.check(ctx[who].sheet, each, fight.spare(who, each))
    hands = list(exchanges.hands(fight, ctx.sheets, moves).values())
    alone = _label(ctx, hero.name, hands[0], True)
    name = shown(fights.unit_name(view, fight.unit(hero.id))) if len(moves) > 1 else alone
    return _Party(name, hands, [ctx[who].sheet.effects for who in moves])


def _label(ctx: Ctx, name: str, hand: Hand, has_sheet: bool) -> str:
    if not has_sheet:
        return " ".join([name, *wording.extras(ctx, hand.move)])
    return (
        wording.hand_text(ctx, hand)
        if name == hand.move.cliche
        else f"{name} {wording.hand_text(ctx, hand)}"
    )


def _row(ctx: Ctx, message: str, chance: Fraction, **values: int) -> Row:
    meter = Meter("share", round(100 * chance), 100)
    return Row(ctx.t(message, chance=percent(chance, ctx.t), **values), meter)


def _show_target(ctx: Ctx, party: _Party, target: int) -> None:
    scoring = options.scoring(ctx.view)
    scoring.check_target(target)
    rows = [_row(ctx, "odds.success", odds.reach(party.pool(), target, scoring))]
    rows += [
        _row(ctx, "risus.odds.pump", odds.reach(party.pool(pump), target, scoring), pump=pump)
        for pump in party.pumps()
    ]
    _show(ctx, f"{party.name} {ctx.t.option('tn')} {target}", rows)


def _show(ctx: Ctx, question: str, rows: list[Row]) -> None:
    if value := ctx.view.option(options.SCORING):
        question += f" ({house_rules.title(ctx.t, options.SCORING, value)})"
    ctx.show(Card(ctx.t("odds.title", question=question), tuple(rows)))


def _show_contest(ctx: Ctx, one: _Party, other: _Party) -> None:
    if any(not hand.rating for hand in one.hands + other.hands):
        for party in (one, other):
            party.hands = [_with_spare_dice(ctx, hand) for hand in party.hands]
    scoring = options.scoring(ctx.view)
    whole_fight = odds.fight(one.side(other), other.side(one), scoring)
    contest = partial(odds.contest, b=other.pool(), scoring=scoring)
    win, draw, lose = contest(one.pool())
    rows = [
        Row(ctx.t("risus.odds.one_roll"), style="heading"),
        _row(ctx, "risus.odds.win", win),
        _row(ctx, "risus.odds.draw", draw),
        _row(ctx, "risus.odds.lose", lose),
        *(
            _row(ctx, "risus.odds.pump", contest(one.pool(pump)).win, pump=pump)
            for pump in one.pumps()
        ),
        Row(ctx.t("risus.odds.whole_fight"), style="heading"),
        _row(ctx, "risus.odds.win", whole_fight),
    ]
    borne = [each for theirs in one.effects + other.effects for each in theirs]
    if any(each.ends == "hit" or (each.ends == "rounds" and each.changes) for each in borne):
        rows.append(Row(ctx.t("risus.odds.effects"), style="muted"))
    _show(ctx, f"{one.name} {ctx.t.option('vs')} {other.name}", rows)


def _with_spare_dice(ctx: Ctx, hand: Hand) -> Hand:
    """Add the spare dice that everyone will get once someone rolls with no cliché."""
    already = ctx.scene.fight and ctx.scene.fight.desperate
    if already or hand.spare or hand.move.fit == "inappropriate":
        return hand
    return replace(hand, spare=SPARE_DICE)
