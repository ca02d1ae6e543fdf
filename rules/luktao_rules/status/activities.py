"""Difficulties, help, special chances, and one stat against another (S9 to S13)."""

from typing import NamedTuple

from luktao_rules.chance import RollDie
from luktao_rules.refusal import Refusal, Who
from luktao_rules.status.scene import Scene, Task, Try
from luktao_rules.status.sheet import HIGHEST, Sheet, Sheets, Skill, label, require_able


class Verdict(NamedTuple):
    attempt: Try
    shares: list[int]
    passed: bool | None
    """None while it is held."""
    chance_faces: tuple[int, ...] = ()
    """A d100 for each special chance."""


def check_task(task: Task) -> None:
    ranges = (("c", task.difficulty, 1, HIGHEST), ("SP", task.sp, 0, HIGHEST))
    for what, number, least, most in (*ranges, *(("%", each, 0, 100) for each in task.chances)):
        if not least <= number <= most:
            raise Refusal("status.out_of_range", what=what, least=least, most=most)


def price(sheets: Sheets, task: Task, who: int, skill_name: str = "") -> int:
    skill = sheets[who].skill(skill_name)
    return task.sp + (skill.sp if skill else 0)


def shares(sheets: Sheets, attempt: Try) -> list[int]:
    stat, hands = attempt.task.stat, attempt.hands.items()
    return [sheets[who].stat(stat, sheets[who].skill(skill)) for who, skill in hands]


def best_way(sheet: Sheet, tasks: list[Task], skill: Skill | None) -> Task:
    """The cheapest that succeeds, or else the nearest miss."""

    def drawbacks(task: Task) -> tuple[bool, int, int]:
        return task.sp > sheet.sp, max(0, task.difficulty - sheet.stat(task.stat, skill)), task.sp

    return min(tasks, key=drawbacks)


def attempt(scene: Scene, sheets: Sheets, new: Try, die: RollDie) -> Verdict:
    who, skill = new.who, new.hands[new.who]
    require_able(sheets, who, price(sheets, new.task, who, skill))
    if (check := scene.check_of(new)) and not check.is_open_to(who):
        judged = who in check.judged
        raise Refusal("status.try.judged" if judged else "status.try.not_named", name=Who(who))
    held = scene.held_by(who)
    if held and (held.task, held.check) == (new.task, new.check):
        if held.who != who:
            raise Refusal("status.assist.already", name=Who(who))
        gives_up = skill in ("", held.hands[who])
        held.hands[who] = skill or held.hands[who]
        return judge(scene, sheets, held, die, final=gives_up)
    _withdraw(scene, who)
    scene.held.append(new)
    return judge(scene, sheets, new, die, final=new.task.solo)


def assist(scene: Scene, sheets: Sheets, held: Try, who: int, skill: str, die: RollDie) -> Verdict:
    if who in held.hands:
        code = "status.assist.oneself" if who == held.who else "status.assist.already"
        raise Refusal(code, name=Who(who))
    require_able(sheets, who, price(sheets, held.task, who, skill))
    if sheets[who].stat(held.task.stat, sheets[who].skill(skill)) < 1:
        raise Refusal("status.assist.adds_nothing", name=Who(who), stat=label(held.task.stat))
    _withdraw(scene, who)
    held.hands[who] = skill
    return judge(scene, sheets, held, die, final=False)


def judge(scene: Scene, sheets: Sheets, held: Try, die: RollDie, *, final: bool) -> Verdict:
    parts = shares(sheets, held)
    passed = sum(parts) >= held.task.difficulty
    if not passed and not final:
        return Verdict(held, parts, None)
    scene.held.remove(held)
    for who, skill in held.hands.items():
        sheets[who].sp_spent += price(sheets, held.task, who, skill)
        if (check := scene.check_of(held)) and who not in check.judged:
            check.judged.append(who)
    return Verdict(held, parts, passed, tuple(die(100) for _ in held.task.chances if passed))


def _withdraw(scene: Scene, who: int) -> None:
    if held := scene.held_by(who):
        if held.who == who:
            scene.held.remove(held)
        else:
            del held.hands[who]


def review(scene: Scene, sheets: Sheets) -> None:
    """Let go of whoever can no longer pay. A try whose check is settled lapses, at no cost."""
    for held in list(scene.held):
        check = scene.check_of(held)
        if held.check and not (check and check.is_open_to(held.who)):
            scene.held.remove(held)
            continue
        for who, skill in list(held.hands.items()):
            sheet = sheets.get(who)
            if not sheet or sheet.down or sheet.sp < price(sheets, held.task, who, skill):
                _withdraw(scene, who)


def contest(
    sheets: Sheets, who: int, stat: str, rival: int, rival_stat: str, skill: Skill | None = None
) -> tuple[int, int]:
    """The two values to compare. Only a skill costs SP."""
    require_able(sheets, who, skill.sp if skill else 0)
    require_able(sheets, rival)
    sheets[who].sp_spent += skill.sp if skill else 0
    return sheets[who].stat(stat, skill), sheets[rival].stat(rival_stat)
