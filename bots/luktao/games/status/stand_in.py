"""Playing the turn of someone who is not there."""

from luktao.games.status import escape, teamwork, wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.play import fights, orders
from luktao.play.fights import running
from luktao_rules.status import combat, stand_in
from luktao_rules.status.combat import Exchange, Order
from luktao_rules.status.scene import Fight
from luktao_rules.status.sheet import Sheet

_ROOM_FOR_AUTOMATIC_PLAY = 30
"""In lines of one reply. Past it, only who falls is told."""


def attacks(view: View, sheet: Sheet) -> dict[str, str]:
    weapons = {each.name: wording.item(view.t, each) for each in sheet.weapons()}
    return view.system.defences(view, sheet) | weapons


def play_turn(ctx: Ctx, unit: list[int]) -> bool:
    fight = running(ctx.scene)
    if any(ctx[who].attacks and _attack(ctx, fight, ctx[who]) for who in unit):
        return True
    if stand_in.is_outmatched(fight, ctx.sheets, unit) and not all(ctx[e].npc for e in unit):
        unit = _find_safety(ctx, fight, unit)
    if unit and not _attack(ctx, fight, ctx[unit[0]]):
        fights.pass_turn(ctx, unit)
    return True


def _find_safety(ctx: Ctx, fight: Fight, unit: list[int]) -> list[int]:
    """Join a winning team, or else flee a losing fight. Returns those who have yet to act."""
    away = {who for who in fight.standing() if ctx.view.is_away(ctx[who].owner)}
    absent = {*unit, *away, *ctx.step.played_for}
    if team := stand_in.winning_team(fight, ctx.sheets, unit, absent):
        is_anothers_turn = any(fight.has_turn(who) for who in team if who not in absent)
        for who in team[1:]:
            if who not in fight.unit(team[0]):
                combat.team_up(fight, who, team[0])
        teamwork.tell_team(ctx, team)
        return team if fight.has_turn(team[0]) and not is_anothers_turn else []
    for who in stand_in.runaways(fight, ctx.sheets, unit):
        escape.run_away(ctx, ctx[who])
    return [who for who in unit if fight.has_turn(who)]


def _attack(ctx: Ctx, fight: Fight, hero: Hero) -> bool:
    """Attack an enemy that is sure to lose. Returns whether there was one."""
    order = _order(hero, fight)
    if not (targets := stand_in.sure_targets(fight, ctx.sheets, hero.id, order)):
        return False
    if exchange := escape.strike(ctx, hero.id, orders.target(ctx, hero, targets), order):
        _tell(ctx, fight, exchange)
    return True


def _order(hero: Hero, fight: Fight) -> Order:
    sheet, name = hero.sheet, hero.attacks.using if hero.attacks else ""
    weapon = next((each for each in sheet.weapons() if each.name == name), None)
    return Order(weapon, combat.usable_skill(sheet, name, fight.stat))


def _tell(ctx: Ctx, fight: Fight, exchange: Exchange) -> None:
    if len(ctx.page.lines) < _ROOM_FOR_AUTOMATIC_PLAY:
        wording.tell_exchange(ctx, fight.stat, exchange)
        return
    if ctx.t("status.fight.goes_on") not in ctx.page.lines:
        ctx.tell("status.fight.goes_on")
    for hit in exchange.hits:
        wording.tell_fall(ctx, hit.victim, hit.fall)
