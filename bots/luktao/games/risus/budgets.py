"""What a Risus sheet has spent of what it may, in dice or in Funky Dice's points."""

from luktao.games.risus import options
from luktao.games.risus.aliases import Hero, View
from luktao.play import cast


def _spent_and_allowed(view: View, hero: Hero) -> tuple[int, int]:
    funky, questing = (options.is_on(view, each) for each in (options.FUNKY, options.QUESTING))
    sheets = filter(None, map(view.sheet, cast.sidekicks(view, hero)))
    on_sidekicks = sum(each.bought_with for each in sheets)
    spent = hero.sheet.cost(funky=funky, questing=questing, sidekicks=on_sidekicks)
    return spent, hero.sheet.allowance(view.option(options.BUDGET), funky=funky)


def unspent(view: View, hero: Hero) -> list[str]:
    if hero.npc:
        return []
    spent, allowed = _spent_and_allowed(view, hero)
    funky = options.is_on(view, options.FUNKY)
    message = "risus.sheet.points_unspent" if funky else "risus.sheet.unspent"
    return [view.t(message, count=allowed - spent)] if spent < allowed else []


def over(view: View, hero: Hero) -> list[str]:
    t, cap = view.t, view.option(options.CAP)
    spent, allowed = _spent_and_allowed(view, hero)
    faults = [
        t("risus.sheet.over_cap", name=each.name, cap=cap) for each in hero.sheet.over_cap(cap)
    ]
    if spent > allowed:
        funky = options.is_on(view, options.FUNKY)
        message = "risus.sheet.points_over" if funky else "risus.sheet.over"
        faults.insert(0, t(message, count=spent - allowed, spent=spent, allowed=allowed))
    return faults
