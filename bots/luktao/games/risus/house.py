"""What changing a Risus table's house rules does to the game in hand."""

from collections.abc import Mapping

from luktao.games.risus import options, sidekicks
from luktao.games.risus.aliases import Ctx, Hero
from luktao.games.risus.options import BUDGET, FUNKY, QUESTING, SCORING, SIDEKICKS
from luktao.play import checks
from luktao.play.house_rules import HouseRules
from luktao.table.game import Option
from luktao_rules.risus.scoring import SCORINGS, Scoring
from luktao_rules.risus.sheet import POINTS_A_DIE, SIZES


class RisusHouseRules(HouseRules[Ctx]):
    """No change takes anything from a sheet or a fight, so each is safe at any time."""

    options = SCORING, FUNKY, QUESTING, SIDEKICKS

    def changed(self, ctx: Ctx, before: Mapping[str, int]) -> None:
        view = ctx.view
        if view.option(SCORING) != before[SCORING.word]:
            _convert_targets(ctx, SCORINGS[before[SCORING.word]])
        if view.option(FUNKY) != before[FUNKY.word]:
            _convert_budget(ctx)
        if view.option(SIDEKICKS) > before[SIDEKICKS.word]:
            for hero in ctx.characters(view.figures):
                sidekicks.bring_into_play(ctx, hero)

    def needed_by(self, hero: Hero) -> list[Option]:
        sheet = hero.sheet
        uses = {
            FUNKY: any(each.sides != SIZES[0] for each in sheet.cliches),
            QUESTING: bool(sheet.quest_dice),
            SIDEKICKS: bool(sheet.sidekicks and not hero.npc),
        }
        return [option for option, is_used in uses.items() if is_used]

    def sheet_written(self, ctx: Ctx, hero: Hero) -> None:
        sidekicks.bring_into_play(ctx, hero)

    def form(self, ctx: Ctx) -> str:
        return "risus.funky_form" if options.is_on(ctx.view, FUNKY) else ""


def _convert_targets(ctx: Ctx, old: Scoring) -> None:
    """Convert every check's targets to the new scoring: 15 suits a sum, and no count of evens."""
    game, new = ctx.game, options.scoring(ctx.view)
    for scene in filter(None, [*game.scenes.values(), *game.parked.values(), game.prepared]):
        for way in (way for check in scene.checks for way in check.ways):
            way.target = new.as_hard_as(way.target, old)
    if any(scene.checks for scene in game.scenes.values()):
        ctx.say("risus.house.targets_converted")
        checks.list_all(ctx)


def _convert_budget(ctx: Ctx) -> None:
    old = ctx.view.option(BUDGET)
    new = old * POINTS_A_DIE if options.is_on(ctx.view, FUNKY) else old // POINTS_A_DIE
    ctx.game.options[BUDGET.word] = new = max(BUDGET.least, min(new, BUDGET.most))
    if BUDGET.default not in (old, new) and BUDGET.word not in ctx.step.action.slots["options"]:
        ctx.tell("house.set", rule=f"{ctx.t.option(BUDGET.word)} {new}")
