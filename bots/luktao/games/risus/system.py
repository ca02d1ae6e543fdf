"""Risus, as the shared commands see it."""

from luktao.chat.replies import Row
from luktao.engine import fights
from luktao.engine.command import Feature
from luktao.engine.system import Budget, System, Wait, Written
from luktao.games.risus import (
    advancing,
    combat,
    grammar,
    menus,
    odds,
    rolls,
    teamwork,
    upkeep,
    views,
)
from luktao.games.risus.views import Ctx, Hero
from luktao.table.game import Game
from luktao.table.records import Choice
from luktao_rules.refusal import Refusal
from luktao_rules.risus.scene import Fight, Scene
from luktao_rules.risus.sheet import BUDGET, CAP, MOST_DICE, Sheet


class Risus(System[Sheet, Scene]):
    name = "risus"
    game_type = Game[Sheet, Scene]
    scene_type = Scene
    feature = Feature.of(*(part.feature for part in (combat, teamwork, rolls, upkeep, advancing)))
    budgets = (Budget("budget", BUDGET, 1000), Budget("cap", CAP, MOST_DICE))
    ready_made = 4
    rule_words = (
        "creation",
        "rolling",
        "pump",
        "luck",
        "target",
        "contest",
        "fight",
        "inappropriate",
        "no_cliche",
        "team",
        "advancement",
    )

    claims = staticmethod(grammar.claims)
    over_budget = staticmethod(views.over_budget)
    sheet_rows = staticmethod(views.sheet_rows)
    glance_rows = staticmethod(views.glance_rows)
    play_turn = staticmethod(fights.pass_turn)
    roll = staticmethod(rolls.roll)
    difficulty = staticmethod(rolls.difficulty)
    odds = staticmethod(odds.show)

    def read_sheet(self, ctx: Ctx, text: str, *, npc: bool) -> Written[Sheet]:
        written = grammar.read(text, npc=npc)
        if npc and not written.sheet.cliches:
            raise Refusal("risus.npc_usage")
        written.sheet.check_limits()
        return written

    def rewrite(self, ctx: Ctx, character: Hero, sheet: Sheet) -> None:
        character.sheet = upkeep.rewritten(character.sheet, sheet)

    def amend(self, ctx: Ctx, character: Hero, text: str) -> Written[Sheet]:
        written = grammar.read(text, npc=False, name_first=False)
        if written.sheet == Sheet() and not written.name:
            raise Refusal("risus.edit_usage")
        upkeep.merge(character.sheet, written.sheet)
        return written

    def suggestions(self, ctx: Ctx, character: Hero) -> list[Choice]:
        if ctx.remote:
            return []
        if character.sheet.grants:
            return advancing.go_buttons(ctx)
        best = character.sheet.usable()[:1]
        label = ctx.t("risus.button.roll", cliche=best[0].name) if best else ""
        return [fights.move(ctx, [character.id], label, "roll", each.name) for each in best]

    def fallen(self, character: Hero) -> bool:
        spent = [not each.dice for each in character.sheet.cliches]
        return any(spent) if character.npc else all(spent)

    def roll_names(self, character: Hero) -> list[str]:
        return [each.name for each in character.sheet.cliches if each.dice]

    def episode_began(self, ctx: Ctx) -> None:
        for sheet in ctx.sheets.values():
            sheet.lucky_spent = 0
        ctx.tell("risus.luck_refilled")

    def new_fight(self, ctx: Ctx, text: str) -> tuple[Fight, str]:
        ctx.scene.fight, ctx.scene.check = Fight(id=ctx.game.next_id()), None
        return ctx.scene.fight, text

    def tidy(self, ctx: Ctx) -> None:
        combat.carry_on(ctx)
        rolls.tidy_check(ctx)

    def waits(self, ctx: Ctx) -> list[Wait]:
        return combat.waits(ctx) + teamwork.waits(ctx) + rolls.waits(ctx)

    def turn_moves(self, ctx: Ctx, unit: list[int]) -> list[Choice]:
        return menus.turn(ctx, combat.running(ctx), unit)

    def mid_exchange(self, ctx: Ctx) -> bool:
        fight = combat.running(ctx)
        unplaced = any(team.loss for team in fight.teams)
        return unplaced or any(not each.contest for each in ctx.scene.exchanges)

    def fight_ended(self, ctx: Ctx, winners: list[int]) -> None:
        ctx.scene.exchanges = [each for each in ctx.scene.exchanges if each.contest]
        if winners:
            ctx.say("risus.fight.fate")

    def fight_rows(self, ctx: Ctx) -> list[Row]:
        fight = combat.running(ctx)
        rows = [
            teamwork.describe(ctx, fight, each) for each in fight.teams if len(each.members) > 1
        ]
        if fight.desperate:
            rows.append(Row(ctx.t("risus.fight.desperate"), style="muted"))
        return rows
