"""The buttons of a turn: legal moves only, the likely one first, and nothing veiled in them."""

from luktao.games.status import wording
from luktao.games.status.aliases import View
from luktao.play import fights
from luktao.table.actions import Action, Choice, action
from luktao.telling.phrases import shown
from luktao_rules.status import combat
from luktao_rules.status.scene import Fight

_TARGETS_SHOWN = 4
_SKILLS_SHOWN = 3


def _lead(view: View, fight: Fight, unit: list[int], enemy: list[int]) -> tuple[int, int] | None:
    sheets = {who: sheet for who in unit + enemy if (sheet := view.sheet(view[who]))}
    if len(sheets) < len(unit + enemy):
        return None
    return combat.strength(fight, sheets, unit), combat.strength(fight, sheets, enemy)


def _ranked(
    view: View, fight: Fight, unit: list[int]
) -> list[tuple[list[int], tuple[int, int] | None]]:
    """The easiest enemy first. A veiled one ranks as an even match."""
    enemies = [(each, _lead(view, fight, unit, each)) for each in fight.enemy_units(unit[0])]
    return sorted(enemies, key=lambda each: each[1][1] - each[1][0] if each[1] else 0)


def attacks(view: View, fight: Fight, unit: list[int], attack: Action) -> list[Choice]:
    choices, is_plain = [], attack.slots.keys() <= {"says"}
    for enemy, lead in _ranked(view, fight, unit):
        label = view.t("button.attack", name=shown(wording.side_name(view, enemy)))
        if lead and is_plain:
            label += f" ({lead[0]} {wording.sign(*lead)} {lead[1]})"
        choices.append(Choice(label, attack.filled(target=enemy[0]), characters=tuple(unit)))
    return choices


def turn(view: View, unit: list[int]) -> list[Choice]:
    """A player who cannot win a plain attack first sees what would win, and then the way out."""
    fight = fights.running(view.scene)
    (target, lead), *_ = _ranked(view, fight, unit)
    best, *others = attacks(view, fight, unit, action("attack"))[:_TARGETS_SHOWN]
    boosts = _skill_attacks(view, fight, unit, target[0]) + _teaming(view, fight, unit)
    fleeing = _fleeing(view, unit)
    last = [fights.move(unit, view.t("button.pass"), "pass")]
    if len(unit) > 1:
        last.append(fights.move(unit, view.t("status.button.leave"), "leave"))
    if view[unit[0]].npc and not fight.rounds:
        last.insert(0, fights.move(unit, view.t("status.button.finish"), "finish"))
    if lead is None or lead[0] > lead[1] or view[unit[0]].npc:
        return [best, *others, *(choice for choice, _ in boosts), *fleeing, *last]
    winning = [choice for choice, bonus in boosts if lead[0] + bonus > lead[1]]
    rest = [choice for choice, _ in boosts if choice not in winning]
    alone = [*fleeing, best] if lead[0] < lead[1] else [best, *fleeing]
    return [*winning, *alone, *others, *rest, *last]


def typed_move(view: View, move: Action) -> list[str]:
    skill, open_now = move.slots.get("skill", ""), view.scene.checks
    other = view.figure(move.slots.get("target") or move.slots.get("friend", 0))
    if move.word in ("attack", "assist") and other:
        return [move.word, other.name, skill]
    if move.word == "defend":
        return ["defend", skill] if skill else []
    if move.word != "try" or len(open_now) != 1:
        return []
    # Without its task, "try" and a sentence could be chatter.
    check = open_now[0]
    return ["try", check.label if check.ways[1:] else wording.difficulty(check.ways[0].task), skill]


def _skill_attacks(
    view: View, fight: Fight, unit: list[int], target: int
) -> list[tuple[Choice, int]]:
    """Buttons to attack with a skill, each with what the skill adds to the comparison."""
    found = []
    for hero in filter(None, (view.with_sheet(view[who]) for who in unit)):
        for skill in hero.sheet.skills:
            if combat.matters(skill, fight.stat) and skill.sp <= hero.sheet.sp:
                name = view[target].name
                label = view.t("status.button.skill", skill=skill.name, name=name)
                label += f" ({skill.sp} SP)" if skill.sp else ""
                choice = fights.move([hero.id], label, "attack", target=target, skill=skill.name)
                found.append((choice, skill.adds_to(fight.stat)))
    return sorted(found, key=lambda each: -each[1])[:_SKILLS_SHOWN]


def _teaming(view: View, fight: Fight, unit: list[int]) -> list[tuple[Choice, int]]:
    """Join the strongest team, or start one, and what that would add to the comparison."""
    me = unit[0]
    allies = [each for each in fight.units() if each != unit and not fight.opposed(me, each[0])]
    willing = [each for each in allies if view[me].npc or fight.team_of(each[0])]
    if len(unit) > 1 or not allies or (fight.team_of(me) and not willing):
        return []
    adds = [(each, (_lead(view, fight, unit, each) or (0, 0))[1]) for each in willing or allies]
    ally, bonus = max(adds, key=lambda each: each[1])
    if not willing:
        return [(fights.move(unit, view.t("button.team"), "team"), bonus)]
    label = view.t("status.button.team", name=shown(wording.side_name(view, ally)))
    return [(fights.move(unit, label, "team", named=ally[:1]), bonus)]


def _fleeing(view: View, unit: list[int]) -> list[Choice]:
    npcs = [who for who in unit if view[who].npc]
    sheets = {who: view.sheet(view[who]) for who in unit if who not in npcs}
    players = [who for who, sheet in sheets.items() if sheet and sheet.sp >= combat.FLEEING_SP]
    return [
        fights.move(able, view.t(label), "flee")
        for able, label in ((players, "status.button.flee"), (npcs, "status.button.flee_npc"))
        if able
    ]
