"""What a Risus table may set."""

from luktao.games.risus.aliases import View
from luktao.table.game import Option
from luktao_rules.risus import sheet
from luktao_rules.risus.scoring import SCORINGS, Scoring

BUDGET = Option("budget", sheet.BUDGET, 1000)
"""In dice, or with Funky Dice in points."""
CAP = Option("cap", sheet.CAP, sheet.MOST_DICE)
SCORING = Option.one_of("scoring", *(each.name for each in SCORINGS))
FUNKY, QUESTING, SIDEKICKS = (Option.one_of(e, "", e) for e in ("funky", "questing", "sidekicks"))


def scoring(view: View) -> Scoring:
    return SCORINGS[view.option(SCORING)]


def is_on(view: View, switch: Option) -> bool:
    return bool(view.option(switch))
