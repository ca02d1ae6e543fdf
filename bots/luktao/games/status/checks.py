"""Setting a difficulty, trying it, and helping someone who falls short."""

from functools import partial

from msgspec.structs import replace

from luktao.games.status import slots, wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.games.status.task_slots import SetTask, TriedTask, TryInstead, WantedTask
from luktao.play import cast, check_wording, checks, fights, stage
from luktao.play.pauses import Question
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import All, NothingToActOn, Says
from luktao.slots.characters import Anyone, Challenged
from luktao.slots.check_labels import Labelled, PickedCheck
from luktao.slots.check_text import is_another_check
from luktao.table.actions import Action, Choice, action
from luktao.table.figure import Figure
from luktao.telling.phrases import as_text
from luktao_rules.refusal import Refusal
from luktao_rules.status import activities, harm
from luktao_rules.status.activities import Verdict
from luktao_rules.status.scene import Check, Task, Try, Way
from luktao_rules.status.sheet import STATS, label

commands = Commands("status")

_USUAL_DIFFICULTIES = range(1, 6)
_CERTAIN = 100
_ANY_TASK = WantedTask()


@commands.add("check", "gm", gm=True, private=True, picks_game=True, lists=is_another_check)
def check(
    ctx: Ctx,
    heroes: Challenged = None,
    everyone: All = False,
    wanted: SetTask = _ANY_TASK,
    says: Says = "",
    setup: Labelled = checks.PLAIN,
) -> Question | None:
    if (task := wanted.task()) is None:
        return _ask_for_the_rest(ctx, wanted, ())
    if question := _ask_about_the_narration(ctx, wanted):
        return question
    tasks = [_as_wanted(wanted, way).task() or task for way in setup.ways] or [task]
    ways = [Way(task=each) for each in tasks]
    party = stage.party(ctx.view)
    is_the_first = party and not (
        ctx.in_private or ctx.scene.checks or any(e.played for e in party)
    )
    checks.begin(ctx, checks.set_up(ctx, ways, setup, heroes or [], everyone), says)
    if is_the_first:
        ctx.say("status.check.explained", stat=label(task.stat), number=task.difficulty)
    return None


def _as_wanted(first: WantedTask, way: checks.WantedWay) -> WantedTask:
    """A further way takes from the first whatever it does not state."""
    sp = first.sp if way.cost is None else way.cost
    return replace(first, stat=way.stat or first.stat, difficulty=way.difficulty, sp=sp)


def _ask_for_the_rest(ctx: Ctx, wanted: WantedTask, who: tuple[int, ...]) -> Question:
    if wanted.stat:
        ways = {f"{each}c": replace(wanted, difficulty=each) for each in _USUAL_DIFFICULTIES}
    else:
        ways = {label(each): replace(wanted, stat=each) for each in STATS}
    choices = fights.for_characters(who, (ctx.again(text, wanted=ways[text]) for text in ways))
    return Question("status.check.how_hard" if wanted.stat else "status.which_stat", choices)


def _ask_about_the_narration(ctx: Ctx, wanted: WantedTask) -> Question | None:
    t = ctx.t
    if wanted.maybe_sp is not None:
        costs = [
            ctx.again(wording.cost(t, sp), wanted=replace(wanted, sp=sp, maybe_sp=None))
            for sp in (wanted.sp, wanted.maybe_sp)
        ]
        return Question("status.check.is_it_the_cost", costs)
    if not (percent := wanted.maybe_chance) or percent > _CERTAIN:
        return None
    ways = {t("status.task.no_chance"): 0, t("status.task.chance", percent=percent): percent}
    chances = [
        ctx.again(text, wanted=replace(wanted, chance=chance, maybe_chance=None))
        for text, chance in ways.items()
    ]
    return Question("status.check.is_it_a_chance", chances, percent=percent)


@commands.add("try", "play", everyday_word=True, needs=cast.anyone)
def try_(
    ctx: Ctx,
    skill: slots.OwnSkill = "",
    check: PickedCheck = None,
    wanted: TriedTask = _ANY_TASK,
    says: Says = "",
) -> Question | None:
    hero = cast.actor(ctx)
    used, held = slots.skill_named(hero, skill), ctx.scene.held_by(hero.id)
    task: Task | None
    if held and wanted.suits(held.task) and check in (None, held.check):
        task, check = held.task, held.check
    elif isinstance(met := _check_meant(ctx, hero, wanted, check), Question):
        return met
    elif met:
        ways = met.ways_for(hero.id, skill) if met.is_open_to(hero.id) else met.ways
        if not (tasks := [way.task for way in ways if wanted.suits(way.task)]):
            raise checks.no_way(ctx.view, met)
        task, check = activities.best_way(hero.sheet, tasks, used), met.id
    elif (task := wanted.task()) is None:
        if awaiting := [e for e in checks.in_play(ctx.scene) if e.named and e.is_open_to(hero.id)]:
            raise checks.no_way(ctx.view, awaiting[-1])
        return _ask_for_the_rest(ctx, wanted, (hero.id,))
    new = Try(ctx.game.next_id(), task, {hero.id: skill}, check or checks.NO_CHECK)
    _report(ctx, hero, activities.attempt(ctx.scene, ctx.sheets, new, ctx.die), says)
    return None


def _check_meant(
    ctx: Ctx, hero: Hero, wanted: WantedTask, picked: int | None
) -> Check | Question | None:
    """The check that a try is for. If none is open to them, the last that fits, to say why not."""
    if picked is not None:
        return checks.find(ctx.scene, picked) if picked else None
    among = [e for e in ctx.scene.checks if any(wanted.suits(way.task) for way in e.ways)]
    met = checks.meant(ctx, hero.id, among, ctx.step.action, may_be_none=bool(wanted.task()))
    return met or next(reversed(among), None)


def _someone_needs_help(view: View) -> None:
    scene = view.scene
    if not scene.held:
        if scene.checks and all(each.ways[0].task.solo for each in scene.checks):
            raise Refusal("status.assist.barred")
        raise (Refusal if scene.checks else NothingToActOn)("status.assist.nothing")


@commands.add("assist", "play", everyday_word=True, needs=_someone_needs_help)
def assist(
    ctx: Ctx, friend: Anyone = None, skill: slots.OwnSkill = "", says: Says = ""
) -> Question | None:
    scene, hero = ctx.scene, cast.actor(ctx)
    theirs = [each for each in scene.held if friend and friend.id in each.hands]
    tries = theirs or scene.held
    tries = [each for each in tries if hero.id not in each.hands] or tries
    # A helper's own name is only part of their story.
    if len(tries) > 1 or (friend and friend.id != hero.id and not theirs):
        choices = [ctx.again(ctx[each.who].name, friend=each.who) for each in tries]
        return Question("status.assist.whom", choices, name=hero)
    check = scene.check_of(tries[0])
    was_awaited = check and (check.everyone or check.named) and check.is_open_to(hero.id)
    verdict = activities.assist(scene, ctx.sheets, tries[0], hero.id, skill, ctx.die)
    _report(ctx, hero, verdict, says)
    if was_awaited and verdict.passed:
        ctx.tell("status.assist.passes_too", name=hero)
    return None


def _report(ctx: Ctx, hero: Hero, verdict: Verdict, says: str = "") -> None:
    attempt, task, total = verdict.attempt, verdict.attempt.task, sum(verdict.shares)
    check = ctx.scene.check_of(attempt)
    tried = check_wording.with_label(check, wording.difficulty(task))
    cast.acts(ctx, hero)
    header = "status.try.header" if hero.id == attempt.who else "status.assist.header"
    ctx.tell(header, name=hero, whom=ctx[attempt.who], task=tried)
    ctx.narrate(says)
    for who, skill in wording.few(ctx, [each for each in attempt.hands.items() if each[1]]):
        wording.tell_skill(ctx, who, ctx[who].sheet.skill(skill), paid=False)
    wording.tell_effects(ctx, dict.fromkeys(attempt.hands, task.stat))
    added = f" ({'+'.join(map(str, verdict.shares))})" if len(verdict.shares) > 1 else ""
    sign = "≥" if verdict.passed else "<"
    compared = f"{label(task.stat)} {total}{added} {sign} {task.difficulty}c"
    if verdict.passed is None:
        ctx.tell("status.try.held", compared=compared, short=task.difficulty - total)
        if (used := hero.sheet.skill(attempt.hands.get(hero.id, ""))) and not used.adds_to(
            task.stat
        ):
            ctx.say("status.try.skill_adds_nothing", skill=used.name, stat=label(task.stat))
        ctx.page.shows_waits = True
    else:
        ctx.step.settled = True
        ctx.tell("status.try.passed" if verdict.passed else "status.try.failed", compared=compared)
        _tell_price(ctx, verdict)
        if check and not verdict.passed:
            _pay_for_failing(ctx, ctx[attempt.who], check)
        checks.invite(ctx)


def _tell_price(ctx: Ctx, verdict: Verdict) -> None:
    for percent, face in zip(verdict.attempt.task.chances, verdict.chance_faces, strict=False):
        message = "status.chance.hit" if face <= percent else "status.chance.miss"
        ctx.tell_die(message, 100, face, percent=percent)
    hands, costs = verdict.attempt.hands, verdict.attempt.task.sp
    payers = [ctx[who] for who in hands if (costs or hands[who]) and ctx.view.sheet(ctx[who])]
    for hero in wording.few(ctx, payers):
        ctx.tell("status.now", name=hero, now=wording.state(hero, "sp"))


def _pay_for_failing(ctx: Ctx, hero: Hero, check: Check) -> None:
    if sp := check.price.get("sp"):
        harm.tire(hero.sheet, sp)
        ctx.tell("status.tired", name=hero, sp=sp, now=wording.state(hero, "sp"))
    if hp := check.price.get("hp"):
        fall = harm.wound(hero.sheet, hp, ctx.die)
        ctx.tell("status.hurt", name=hero, damage=hp, now=wording.state(hero, "hp"))
        wording.tell_fall(ctx, hero.id, fall)


def current_waits(ctx: Ctx) -> list[Wait]:
    held = ctx.scene.held
    busy = {who for each in held for who in each.hands}
    to_try = checks.waits(ctx, partial(_ways_to_try, ctx.view), busy)
    return [_wait_for_help(ctx, each) for each in held] + to_try


def _ways_to_try(view: View, hero: Figure, check: Check) -> list[Choice]:
    sheet, plain, skilled = view.sheet(hero), [], []
    for task in (way.task for way in check.ways_for(hero.id)):
        move = action("try", check=check.id, wanted=WantedTask(task.stat, task.difficulty))
        if not sheet or (not sheet.down and sheet.sp >= task.sp):
            text = view.t("status.button.try", task=wording.difficulty(task))
            plain.append(Choice(text, move, characters=(hero.id,)))
        skilled += _with_skills(view, hero, task, move)
    return [*plain, *skilled, fights.move([hero.id], view.t("button.pass"), "pass", hero=hero)]


def _with_skills(
    view: View, hero: Figure, task: Task, move: Action, short: int = 1
) -> list[Choice]:
    if not (sheet := view.sheet(hero)) or sheet.down:
        return []
    return [
        Choice(
            f"✨ {wording.skill(view.t, each)}", move.filled(skill=each.name), characters=(hero.id,)
        )
        for each in sheet.skills
        if each.adds_to(task.stat) >= short and sheet.sp >= task.sp + each.sp
    ]


def _wait_for_help(ctx: Ctx, held: Try) -> Wait:
    hero = ctx[held.who]

    def moves() -> list[Choice]:
        helped = sum(activities.shares(ctx.sheets, held)[1:])
        short = held.task.difficulty - helped - hero.sheet.stat(held.task.stat)
        help_label = ctx.t("status.button.assist", name=hero.name, sp=held.task.sp)
        return [
            Choice(help_label, action("assist", friend=hero)),
            *_with_skills(ctx.view, hero, held.task, action("try"), max(1, short)),
            fights.move([hero.id], ctx.t("status.button.give_up"), "try"),
        ]

    default = action("give_up", hero=hero)
    return Wait(f"held {held.id}", "status.wait.help", as_text(hero), [hero], moves, default)


@commands.add("give_up")
def give_up(ctx: Ctx, hero: Hero) -> None:
    held = ctx.scene.held_by(hero.id)
    assert held
    _report(ctx, hero, activities.judge(ctx.scene, ctx.sheets, held, ctx.die, final=True))


@commands.form("roll/stat")
def point_to_try(ctx: Ctx, instead: TryInstead) -> Question:
    """`/roll str` comes from habit: there is nothing to roll in this game."""
    return Question("status.no_dice", [Choice(instead.typed, instead, ctx.user)])
