"""`/odds` for Risus: numbers of dice, or characters and teams as they now stand."""

from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from luktao.chat.replies import Card, Meter, Row
from luktao.engine import cast, fights
from luktao.games.risus import views
from luktao.games.risus.options import Options
from luktao.games.risus.views import Ctx, Hero
from luktao.table.game import Character
from luktao.text.args import Args, split_at
from luktao.text.chances import percent
from luktao.text.fold import one_line
from luktao.text.terms import Names, Number
from luktao_rules.refusal import Refusal
from luktao_rules.risus import exchanges, odds, rolling
from luktao_rules.risus.rolling import NO_CLICHE, Hand
from luktao_rules.risus.scene import SPARE_DICE
from luktao_rules.risus.sheet import MOST_DICE, Cliche, Sheet

_PUMPS_SHOWN = 8
_PUMPS_UP_TO_DICE = 40


@dataclass
class _Party:
    name: str
    hands: list[Hand]
    """The leader's first."""
    is_mine: bool = True

    def pool(self, pump: int | None = None) -> odds.Pool:
        leader, *members = self.hands
        if pump is not None:
            leader = replace(leader, move=replace(leader.move, pump=pump))
        return odds.Pool(leader.dice, sum(each.dice for each in members))

    def side(self) -> odds.Side:
        return odds.Side(
            tuple(each.own + each.spare for each in self.hands),
            exchanges.damage([each.move for each in self.hands]),
            tuple(each.gear_dice for each in self.hands),
            self.hands[0].doubled,
        )

    def pumps(self) -> range:
        leader = self.hands[0]
        small = self.pool().dice + self.pool().helpers <= _PUMPS_UP_TO_DICE
        return range(1, min(leader.own + leader.spare, _PUMPS_SHOWN) + 1 if small else 0)


def show(ctx: Ctx) -> None:
    first, *others = split_at(ctx.args.text, "vs")
    if not others:
        first, *others = split_at(first, "and")
    if len(others) > 1:
        raise Refusal("risus.odds.usage")
    stated = Number(after="tn")
    party = _read_party(ctx, first, stated)
    target = stated.value or (ctx.scene.check and ctx.scene.check.target)
    if others:
        _show_contest(ctx, party, _read_party(ctx, others[0], stated))
    elif not party.is_mine and not stated:
        _show_contest(ctx, _read_party(ctx, "", stated), party)
    elif target:
        _show_target(ctx, party, target)
    else:
        raise Refusal("risus.odds.usage")
    ctx.args.accept()


def _read_party(ctx: Ctx, text: str, stated: Number) -> _Party:
    everyone, mine = cast.by_name(ctx), cast.own(ctx)
    probe = Names(everyone, exact=True)
    Args(text).read(probe)
    mine = mine if probe else _owner_of_cliche(ctx, text) or mine
    heroes = probe.values or [*filter(None, [mine])]
    named, dice, options = Names(everyone), Number(), Options(ctx, heroes)
    terms = (named, *options.terms) if probe else (*options.terms, named)
    if unknown := ctx.args.read_part(text, *terms, stated, dice):
        raise Refusal("character.unknown", typed=one_line(unknown, 40))
    hero = named.value or mine
    if dice.value is not None and not (named or options.cliche):
        if not 1 <= dice.value <= MOST_DICE:
            raise Refusal("risus.sheet.bad_rating", name=dice.value, most=MOST_DICE)
        sheet = Sheet([Cliche("d6", dice.value)], lucky_shots=1)
        hero = Character(0, ctx.t("risus.odds.dice", count=dice.value), sheet)
    if hero is None:
        raise Refusal("risus.odds.usage")
    cast.require_readable(ctx, hero)
    cliche = options.chosen(hero)
    move = options.move(hero.sheet.usable()[0].name if cliche is None else cliche)
    move.fit = "ordinary" if move.fit == "ordinary" else "inappropriate"
    fight, is_mine = ctx.scene.fight, hero is mine or not hero.id
    if not fight or not fight.stands(hero.id):
        rolling.check(hero.sheet, move)
        hand = rolling.hand(hero.sheet, move, SPARE_DICE if move.cliche == NO_CLICHE else 0)
        return _Party(_label(ctx, hero.name, hand, bool(hero.id)), [hand], is_mine)
    fight.mark(hero.id, move)
    moves = exchanges.side_moves(fight, ctx.sheets, hero.id, move)
    if len(moves) > 1 and any(options.boosts):
        moves[hero.id] = replace(move, cliche=moves[hero.id].cliche, fit=moves[hero.id].fit)
    for who, each in moves.items():
        cast.require_readable(ctx, ctx[who])
        rolling.check(ctx[who].sheet, each, fight.spare(who, each))
    hands = list(exchanges.hands(fight, ctx.sheets, moves).values())
    alone = _label(ctx, hero.name, hands[0], True)
    return _Party(
        fights.unit_name(ctx, fight.unit(hero.id)) if len(moves) > 1 else alone, hands, is_mine
    )


def _owner_of_cliche(ctx: Ctx, text: str) -> Hero | None:
    """The speaker's character if it has the cliché named, or else the first that has."""
    heroes = [*filter(None, [cast.own(ctx)]), *cast.visible(ctx)]
    readable = [each for each in reversed(heroes) if cast.may_read(ctx, each)]
    owner = Names({each.name: hero for hero in readable for each in hero.sheet.cliches}, exact=True)
    Args(text).read(owner)
    return owner.value


def _label(ctx: Ctx, name: str, hand: Hand, has_sheet: bool) -> str:
    if not has_sheet:
        return " ".join([name, *views.extras(ctx, hand.move)])
    return (
        views.hand_text(ctx, hand)
        if name == hand.move.cliche
        else f"{name} {views.hand_text(ctx, hand)}"
    )


def _row(ctx: Ctx, message: str, chance: Fraction, **values: int) -> Row:
    meter = Meter("share", round(100 * chance), 100)
    return Row(ctx.t(message, chance=percent(chance, ctx.t), **values), meter)


def _show_target(ctx: Ctx, party: _Party, target: int) -> None:
    rolling.check_target(target)
    rows = [_row(ctx, "odds.success", odds.reach(party.pool(), target))]
    rows += [
        _row(ctx, "risus.odds.pump", odds.reach(party.pool(pump), target), pump=pump)
        for pump in party.pumps()
    ]
    question = f"{party.name} {ctx.t.option('tn')} {target}"
    ctx.show(Card(ctx.t("odds.title", question=question), tuple(rows)))


def _show_contest(ctx: Ctx, one: _Party, other: _Party) -> None:
    if any(not hand.rating for hand in one.hands + other.hands):
        for party in (one, other):
            party.hands = [_with_spare_dice(ctx, hand) for hand in party.hands]
    whole_fight = odds.fight(one.side(), other.side())
    win, draw, lose = odds.contest(one.pool(), other.pool())
    rows = [
        Row(ctx.t("risus.odds.one_roll"), style="heading"),
        _row(ctx, "risus.odds.win", win),
        _row(ctx, "risus.odds.draw", draw),
        _row(ctx, "risus.odds.lose", lose),
        *(
            _row(ctx, "risus.odds.pump", odds.contest(one.pool(pump), other.pool()).win, pump=pump)
            for pump in one.pumps()
        ),
        Row(ctx.t("risus.odds.whole_fight"), style="heading"),
        _row(ctx, "risus.odds.win", whole_fight),
    ]
    question = f"{one.name} {ctx.t.option('vs')} {other.name}"
    ctx.show(Card(ctx.t("odds.title", question=question), tuple(rows)))


def _with_spare_dice(ctx: Ctx, hand: Hand) -> Hand:
    """Those that someone rolling with no cliché is about to bring."""
    already = ctx.scene.fight and ctx.scene.fight.desperate
    if already or hand.spare or hand.move.fit == "inappropriate":
        return hand
    return replace(hand, spare=SPARE_DICE)
