"""The Status system, as the shared commands see it."""

from luktao.games.status import (
    check_rules,
    checks,
    combat,
    contests,
    editing,
    escape,
    forecast,
    grammar,
    implied,
    learning,
    menus,
    notation,
    options,
    roster,
    rows,
    teamwork,
    upkeep,
    wording,
)
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.games.status.powers import StatusPowers
from luktao.play import cast
from luktao.play.system import System
from luktao.play.wait import Wait
from luktao.table.game import Character, Game
from luktao_rules.effects import Effect
from luktao_rules.status import activities
from luktao_rules.status.combat import matters, review
from luktao_rules.status.growth import award
from luktao_rules.status.scene import Scene
from luktao_rules.status.sheet import STATS, Item, Sheet, Skill, label


class Status(System[Sheet, Scene]):
    name = "status"
    game_type, character_type = Game[Sheet, Scene], Character[Sheet]
    scene_type = Scene
    written_type = grammar.Draft
    commands = tuple(
        each.commands
        for each in (combat, escape, teamwork, checks, contests, upkeep, learning, forecast)
    )
    house = options.StatusHouseRules()
    options = (options.BUDGET,)
    combat = combat.StatusCombat()
    powers = StatusPowers()
    lacks = ()
    ready_made = 4
    rule_words = (
        "stats",
        "creation",
        "growth",
        "skills",
        "activities",
        "comparing",
        "fight",
        "team",
        "piloting",
        "fleeing",
        "falling",
    )

    claims = staticmethod(grammar.claims)
    marks = staticmethod(grammar.marks)
    check_limits = staticmethod(Sheet.check_limits)
    npc_starts = staticmethod(roster.npc_starts)
    read_sheet = staticmethod(editing.read_sheet)
    read_changes = staticmethod(editing.read_changes)
    sheet_from = staticmethod(editing.sheet_from)
    erase = staticmethod(editing.erase)
    amend = staticmethod(editing.amend)
    over_budget = staticmethod(wording.over_budget)
    sheet_rows = staticmethod(rows.sheet_rows)
    item_text = staticmethod(wording.item)
    glance_rows = staticmethod(rows.glance_rows)
    party_rows = staticmethod(rows.party_rows)
    columns = staticmethod(rows.columns)
    line_row = staticmethod(rows.line_row)
    implied_command = staticmethod(implied.command)
    typed_move = staticmethod(menus.typed_move)
    past_a_maximum = staticmethod(learning.past_a_maximum)
    suggestions = staticmethod(learning.purchases)
    other_orders = staticmethod(escape.answers_ahead)
    checks = check_rules.StatusChecks()

    def rest(self, sheet: Sheet) -> None:
        sheet.wounds = sheet.sp_spent = 0
        sheet.effects = []

    def values(self, sheet: Sheet) -> dict[str, int]:
        tallies = {"HP": sheet.hp, "SP": sheet.sp, "Level": sheet.level, "EXP": sheet.exp}
        return tallies | {label(stat): sheet.own(stat) for stat in STATS}

    def keep_in_bounds(self, sheet: Sheet) -> None:
        sheet.sp_spent = min(sheet.sp_spent, sheet.stat("sp"))
        if not sheet.npc:
            sheet.wounds = min(sheet.wounds, sheet.stat("hp"))
            award(sheet, 0)

    def has_fallen(self, hero: Hero) -> bool:
        return hero.sheet.down

    def items(self, sheet: Sheet) -> list[Item]:
        return sheet.items

    def effects(self, sheet: Sheet) -> list[Effect]:
        return sheet.effects

    def modifiable(self, sheet: Sheet) -> dict[str, str]:
        return notation.modifiable()

    def abilities(self, sheet: Sheet) -> list[Skill]:
        return sheet.skills

    def defences(self, view: View, sheet: Sheet) -> dict[str, str]:
        useful = [each for each in sheet.skills if matters(each, "cmb") or matters(each, "plt")]
        return {each.name: wording.skill(view.t, each) for each in useful}

    def drop_orders(self, sheet: Sheet) -> None:
        sheet.defends_with = sheet.when_felled = ""

    def waits(self, ctx: Ctx) -> list[Wait]:
        return escape.current_waits(ctx) + checks.current_waits(ctx)

    def tidy(self, ctx: Ctx) -> None:
        scene, sheets = ctx.scene, ctx.sheets
        activities.review(scene, sheets)
        if scene.fight:
            for who in review(scene.fight, sheets, lambda who: ctx.view.fight_of(who) is None):
                cast.summon(ctx, ctx[who])
                ctx.tell("fight.returned", name=ctx[who])
            escape.carry_on(ctx)
