"""The buttons of a turn: legal moves only, the likely one first, and nothing veiled in them."""

from luktao.engine import cast, fights
from luktao.games.status import views
from luktao.games.status.views import Ctx
from luktao.table.records import Choice
from luktao_rules.status import combat
from luktao_rules.status.scene import Fight

_TARGETS_SHOWN = 4
_SKILLS_SHOWN = 3


def _lead(ctx: Ctx, fight: Fight, unit: list[int], enemy: list[int]) -> tuple[int, int] | None:
    if not all(cast.may_read(ctx, ctx[who]) for who in unit + enemy):
        return None
    sheets = {who: ctx[who].sheet for who in unit + enemy}
    return combat.strength(fight, sheets, unit), combat.strength(fight, sheets, enemy)


def _ranked(
    ctx: Ctx, fight: Fight, unit: list[int]
) -> list[tuple[list[int], tuple[int, int] | None]]:
    """The easiest enemy first. A veiled one ranks as an even match."""
    enemies = [(each, _lead(ctx, fight, unit, each)) for each in combat.enemy_units(fight, unit[0])]
    return sorted(enemies, key=lambda each: each[1][1] - each[1][0] if each[1] else 0)


def attacks(ctx: Ctx, fight: Fight, unit: list[int], *options: str) -> list[Choice]:
    choices = []
    for enemy, lead in _ranked(ctx, fight, unit):
        label = ctx.t("button.attack", name=views.side_name(ctx, enemy))
        if lead and not any(options):
            label += f" ({lead[0]} {views.sign(*lead)} {lead[1]})"
        choices.append(fights.move(ctx, unit, label, "attack", ctx[enemy[0]].name, *options))
    return choices


def turn(ctx: Ctx, fight: Fight, unit: list[int]) -> list[Choice]:
    """A player who cannot win a plain attack first sees what would win, and then the way out."""
    (target, lead), *_ = _ranked(ctx, fight, unit)
    best, *others = attacks(ctx, fight, unit)[:_TARGETS_SHOWN]
    boosts = _skill_attacks(ctx, fight, unit, target[0]) + _teaming(ctx, fight, unit)
    fleeing = _fleeing(ctx, unit)
    last = [fights.move(ctx, unit, ctx.t("button.pass"), "pass")]
    if len(unit) > 1:
        last.append(fights.move(ctx, unit, ctx.t("status.button.leave"), "leave"))
    if ctx[unit[0]].npc and not fight.rounds:
        last.insert(0, fights.move(ctx, unit, ctx.t("status.button.finish"), "finish"))
    if lead is None or lead[0] > lead[1] or ctx[unit[0]].npc:
        return [best, *others, *(choice for choice, _ in boosts), *fleeing, *last]
    winning = [choice for choice, bonus in boosts if lead[0] + bonus > lead[1]]
    rest = [choice for choice, _ in boosts if choice not in winning]
    alone = [*fleeing, best] if lead[0] < lead[1] else [best, *fleeing]
    return [*winning, *alone, *others, *rest, *last]


def _skill_attacks(
    ctx: Ctx, fight: Fight, unit: list[int], target: int
) -> list[tuple[Choice, int]]:
    """Each with what it adds to the comparison."""
    found = []
    for hero in (ctx[who] for who in unit if cast.may_read(ctx, ctx[who])):
        for skill in hero.sheet.skills:
            if combat.matters(skill, fight.stat) and skill.sp <= hero.sheet.sp:
                name = ctx[target].name
                label = ctx.t("status.button.skill", skill=skill.name, name=name)
                label += f" ({skill.sp} SP)" if skill.sp else ""
                choice = fights.move(ctx, [hero.id], label, "attack", name, skill.name)
                found.append((choice, skill.adds_to(fight.stat)))
    return sorted(found, key=lambda each: -each[1])[:_SKILLS_SHOWN]


def _teaming(ctx: Ctx, fight: Fight, unit: list[int]) -> list[tuple[Choice, int]]:
    """Join the strongest team, or start one, and what that would add to the comparison."""
    me = unit[0]
    allies = [each for each in fight.units() if each != unit and not fight.opposed(me, each[0])]
    willing = [each for each in allies if ctx[me].npc or fight.team_of(each[0])]
    if len(unit) > 1 or not allies or (fight.team_of(me) and not willing):
        return []
    adds = [(each, (_lead(ctx, fight, unit, each) or (0, 0))[1]) for each in willing or allies]
    ally, bonus = max(adds, key=lambda each: each[1])
    if not willing:
        return [(fights.move(ctx, unit, ctx.t("button.team"), "team"), bonus)]
    label = ctx.t("status.button.team", name=views.side_name(ctx, ally))
    return [(fights.move(ctx, unit, label, "team", ctx[ally[0]].name), bonus)]


def _fleeing(ctx: Ctx, unit: list[int]) -> list[Choice]:
    npcs = [who for who in unit if ctx[who].npc]
    players = [who for who in unit if who not in npcs and ctx[who].sheet.sp >= combat.FLEEING_SP]
    return [
        fights.move(ctx, able, ctx.t(label), "flee")
        for able, label in ((players, "status.button.flee"), (npcs, "status.button.flee_npc"))
        if able
    ]
