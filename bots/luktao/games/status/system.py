"""The Status system, as the shared commands see it."""

from luktao.engine import cast
from luktao.engine.command import Feature
from luktao.engine.system import Budget, System, Wait
from luktao.games.status import (
    checks,
    combat,
    editing,
    forecast,
    grammar,
    learning,
    menus,
    teamwork,
    upkeep,
    views,
)
from luktao.games.status.views import Ctx, Hero
from luktao.table.game import Game
from luktao.table.records import Choice
from luktao_rules.status import activities
from luktao_rules.status.combat import review
from luktao_rules.status.scene import Scene
from luktao_rules.status.sheet import BUDGET, HIGHEST, Sheet


class Status(System[Sheet, Scene]):
    name = "status"
    game_type = Game[Sheet, Scene]
    scene_type = Scene
    feature = Feature.of(*(part.feature for part in (combat, teamwork, checks, upkeep, learning)))
    budgets = (Budget("budget", BUDGET, HIGHEST),)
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
    read_sheet = staticmethod(editing.read_sheet)
    over_budget = staticmethod(views.over_budget)
    sheet_rows = staticmethod(views.sheet_rows)
    glance_rows = staticmethod(views.glance_rows)
    new_fight = staticmethod(combat.new_fight)
    fight_rows = staticmethod(combat.fight_rows)
    play_turn = staticmethod(combat.play_turn)
    round_began = staticmethod(combat.count_down)
    roll = staticmethod(checks.point_to_try)
    odds = staticmethod(forecast.show)
    amend = staticmethod(editing.amend)

    def rewrite(self, ctx: Ctx, character: Hero, sheet: Sheet) -> None:
        editing.rewrite(ctx, character, sheet)

    def suggestions(self, ctx: Ctx, character: Hero) -> list[Choice]:
        return learning.purchases(ctx, character)

    def fallen(self, character: Hero) -> bool:
        return character.sheet.down

    def tidy(self, ctx: Ctx) -> None:
        scene, sheets = ctx.scene, ctx.sheets
        activities.review(scene, sheets)
        if scene.fight:
            for who in review(scene.fight, sheets, lambda who: cast.fight_of(ctx, who) is None):
                cast.summon(ctx, ctx[who])
                ctx.tell("fight.returned", name=ctx[who].name)

    def waits(self, ctx: Ctx) -> list[Wait]:
        return checks.waits(ctx)

    def turn_moves(self, ctx: Ctx, unit: list[int]) -> list[Choice]:
        return menus.turn(ctx, combat.running(ctx), unit)

    def mid_exchange(self, ctx: Ctx) -> bool:
        """An attack settles at once."""
        return False

    def fight_ended(self, ctx: Ctx, winners: list[int]) -> None:
        fighters = [ctx[who] for who in combat.running(ctx).fighters]
        if any(not ctx[who].npc for who in winners):
            ctx.offer(ctx.button("status.button.exp", "exp", ctx.t.option("all")))
        if any(not each.npc and (each.sheet.wounds or each.sheet.sp_spent) for each in fighters):
            ctx.offer(ctx.button("status.button.heal", "heal", ctx.t.option("all")))

    def episode_began(self, ctx: Ctx) -> None:
        """Nothing recovers until the GM says so."""

    def roll_names(self, character: Hero) -> list[str]:
        return []

    def difficulty(self, ctx: Ctx, notation: str) -> int | None:
        """No dice meet a check."""
        return None
