"""The buttons for choosing a roll. Only legal moves, the likely one first."""

from luktao.engine import cast, fights
from luktao.games.risus.views import Ctx, Hero
from luktao.table.records import Choice
from luktao_rules.risus import teams
from luktao_rules.risus.scene import Fight

_CLICHES_SHOWN = 4
_TARGETS_SHOWN = 3


def cliches(ctx: Ctx, hero: Hero, command: str, *before: str, after: str = "") -> list[Choice]:
    """One button a cliché, the highest first."""
    usable, who = hero.sheet.usable(), [hero.id]
    if not cast.may_read(ctx, hero) or not usable:
        label = ctx.t("risus.button.best" if usable else "risus.button.none")
        return [fights.move(ctx, who, label, command, *before, after)]
    return [fights.move(ctx, who, str(each), command, *before, each.name, after) for each in usable]


def boosts(ctx: Ctx, hero: Hero, cliche: str, command: str, *before: str) -> list[Choice]:
    """That cliché with a pump, luck or gear."""
    found, t = hero.sheet.find(cliche), ctx.t
    if not found or not cast.may_read(ctx, hero):
        return []
    words = [f"{t.option('pump')} {pump}" for pump in (1, 2) if pump <= found.dice]
    words += [t.option("lucky")] if hero.sheet.lucky_left else []
    words += [str(each) for each in hero.sheet.gear if each.bonus][:1]
    return [
        fights.move(ctx, [hero.id], f"{cliche} {word}", command, *before, cliche, word)
        for word in words
    ]


def ways_to_roll(ctx: Ctx, hero: Hero, command: str, *before: str) -> list[Choice]:
    """For a contest or a fight. Each further cliché's own boosts are a tap away."""
    usable, t = hero.sheet.usable(), ctx.t
    choices = cliches(ctx, hero, command, *before)[:_CLICHES_SHOWN]
    if usable and cast.may_read(ctx, hero):
        choices += boosts(ctx, hero, usable[0].name, command, *before)
        if len(usable) > 1:
            pump = t("risus.button.pump_another")
            choices.append(fights.move(ctx, [hero.id], pump, command, *before, t.option("pump")))
        odd = t("risus.button.inappropriate")
        choices.append(
            fights.move(ctx, [hero.id], odd, command, *before, t.option("inappropriate"))
        )
        none = t("risus.button.none")
        choices.append(fights.move(ctx, [hero.id], none, command, *before, t.option("none")))
    return choices


def free_targets(ctx: Ctx, fight: Fight, who: int) -> list[int]:
    return [each for each in fights.targets(fight, who) if not ctx.scene.exchange_of(each)]


def target_choices(
    ctx: Ctx, fight: Fight, unit: list[int], targets: list[int], after: str = ""
) -> list[Choice]:
    return [
        fights.move(ctx, unit, _attack_label(ctx, fight, each), "attack", ctx[each].name, after)
        for each in targets
    ]


def _attack_label(ctx: Ctx, fight: Fight, target: int) -> str:
    return ctx.t("button.attack", name=fights.unit_name(ctx, fight.unit(target)))


def turn(ctx: Ctx, fight: Fight, unit: list[int]) -> list[Choice]:
    hero, t = ctx[unit[0]], ctx.t
    team = fight.full_team(hero.id)
    busy = any(map(ctx.scene.exchange_of, unit)) or (team and team.loss)
    targets = [] if busy else free_targets(ctx, fight, hero.id)
    if team or not targets:
        choices = target_choices(ctx, fight, unit, targets[: _TARGETS_SHOWN + 1])
    else:
        first = ctx[targets[0]].name
        choices = cliches(ctx, hero, "attack", first)[: _CLICHES_SHOWN - 1]
        if len(hero.sheet.usable()) > 1:
            for choice in choices:
                choice.label = f"{_attack_label(ctx, fight, targets[0])} · {choice.label}"
        else:
            choices[0].label = _attack_label(ctx, fight, targets[0])
        choices += target_choices(ctx, fight, unit, targets[1:2])
        for best in hero.sheet.usable()[:1]:
            choices += boosts(ctx, hero, best.name, "attack", first)
        choices.append(
            fights.move(ctx, unit, t("risus.button.other_attack"), "attack", t.option("choose"))
        )
    if team:
        choices.append(fights.move(ctx, unit, t("risus.button.boost"), "team", t.option("boost")))
    if team or (fight.allies(hero.id) and not teams.obstacle(ctx.scene, fight, hero.id, None)):
        choices.append(
            fights.move(ctx, unit, t("button.my_team" if team else "button.team"), "team")
        )
    return [*choices, fights.move(ctx, unit, t("button.pass"), "pass")]
