"""Difficulties, trying and helping, and one stat against another."""

from functools import partial

from luktao.engine import cast, fights
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.engine.system import Wait
from luktao.games.status import options, teamwork, views
from luktao.games.status.options import TaskTerms
from luktao.games.status.views import Ctx, Hero
from luktao.table import limits
from luktao.table.records import Choice
from luktao.text.args import Args
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.status import activities
from luktao_rules.status.activities import Verdict
from luktao_rules.status.scene import Check, Task, Try
from luktao_rules.status.sheet import COMPARABLE, STATS, label

feature = Feature("help.status")

_USUAL_DIFFICULTIES = range(1, 6)


@feature.command("check", "gm", gm=True, picks_system=True)
def check(ctx: Ctx) -> None:
    terms, off, everyone = TaskTerms(), Flag("off"), Flag("all")
    named = Names(cast.by_name(ctx), limits.CHARACTERS, exact=True)
    narration = terms.read(ctx, named, off, everyone)
    if off:
        if ctx.scene.check is None:
            raise NothingToActOn("check.none_open")
        activities.set_check(ctx.scene, None)
        ctx.tell("check.closed")
        return
    terms.read_price_and_chance(narration)
    task = terms.task()
    if task is None:
        raise _ask_for_the_rest(ctx, terms, "check", ())
    players = [each for each in cast.in_scene(ctx) if not each.npc and not each.sheet.down]
    heroes = {each.id: each for each in (players if everyone else named.values)}
    for hero in heroes.values():
        cast.summon(ctx, hero)
    opened = Check(ctx.game.next_id(), task, list(heroes))
    activities.set_check(ctx.scene, opened)
    ctx.tell("status.check.opened", task=views.task(ctx, task))
    ctx.echo(narration)
    _invite(ctx)


def _ask_for_the_rest(ctx: Ctx, terms: TaskTerms, command: str, who: tuple[int, ...]) -> Ask:
    words = [f"{each}c" for each in _USUAL_DIFFICULTIES] if terms.stat else list(map(label, STATS))
    choices = [Choice(each, ctx.t.command(command, each, ctx.args.text), "", who) for each in words]
    return Ask("status.check.how_hard" if terms.stat else "status.which_stat", choices)


def _invite(ctx: Ctx) -> None:
    """A button for whoever taps it, while some player has yet to try."""
    check, scene = ctx.scene.check, ctx.scene
    if check and not check.named:
        players = [each.id for each in cast.in_scene(ctx) if not each.npc]
        if not players or any(check.is_open_to(who) and not scene.held_by(who) for who in players):
            button = Choice(_try_label(ctx, check.task), ctx.t.command("try"))
            ctx.offer(*fights.while_waiting(_key(check), [button]))


def _try_label(ctx: Ctx, task: Task) -> str:
    return ctx.t("status.button.try", task=f"{label(task.stat)} {task.difficulty}c")


@feature.command("try", "play", wary=True, applies=cast.anyone)
def try_(ctx: Ctx) -> None:
    mine, scene = cast.own(ctx), ctx.scene
    terms, skill = TaskTerms(), options.skills(ctx, *filter(None, [mine]))
    narration = terms.read(ctx, skill)
    held = scene.held_by(mine.id) if mine else None
    known = [(held.task, held.on_check)] if held else []
    known += [(scene.check.task, True)] if scene.check else []
    if not known and not terms.stat:
        raise NothingToActOn("status.try.nothing")
    hero = cast.actor(ctx)
    meant = [
        (task, on_check)
        for task, on_check in known
        if terms.stat.value in (None, task.stat) and terms.difficulty in (None, task.difficulty)
    ]
    task, on_check = meant[0] if meant else (terms.task(), False)
    if task is None:
        raise _ask_for_the_rest(ctx, terms, "try", (hero.id,))
    new = Try(ctx.game.next_id(), task, {hero.id: skill.value or ""}, on_check)
    _report(ctx, hero, activities.attempt(scene, ctx.sheets, new, ctx.die), narration)


@feature.command("assist", "play", wary=True)
def assist(ctx: Ctx) -> None:
    scene = ctx.scene
    if not scene.held and scene.fight:
        teamwork.team(ctx)
        return
    if not scene.held:
        if scene.check and scene.check.task.solo:
            raise Refusal("status.assist.barred")
        raise (Refusal if scene.check else NothingToActOn)("status.assist.nothing")
    named = Names(cast.by_name(ctx))
    skill = options.skills(ctx, *filter(None, [cast.own(ctx)]))
    narration = ctx.args.read(named, skill)
    hero = cast.actor(ctx)
    tries = [each for each in scene.held if not named.value or named.value.id in each.hands]
    if not tries:
        raise Refusal("status.assist.nothing")
    tries = [each for each in tries if hero.id not in each.hands] or tries
    if len(tries) > 1:
        raise cast.ask_whom(ctx, "assist", [ctx[each.who] for each in tries])
    verdict = activities.assist(scene, ctx.sheets, tries[0], hero.id, skill.value or "", ctx.die)
    _report(ctx, hero, verdict, narration)


def _report(ctx: Ctx, hero: Hero, verdict: Verdict, narration: str = "") -> None:
    attempt, task, total = verdict.attempt, verdict.attempt.task, sum(verdict.shares)
    cast.acts(ctx, hero)
    header = "status.try.header" if hero.id == attempt.who else "status.assist.header"
    asked = f"{label(task.stat)} {task.difficulty}c"
    ctx.tell(header, name=hero.name, whom=ctx[attempt.who].name, task=asked)
    ctx.echo(narration)
    for who, skill in views.few(ctx, [each for each in attempt.hands.items() if each[1]]):
        views.tell_skill(ctx, who, ctx[who].sheet.skill(skill), paid=False)
    added = f" ({'+'.join(map(str, verdict.shares))})" if len(verdict.shares) > 1 else ""
    sign = "≥" if verdict.passed else "<"
    compared = f"{label(task.stat)} {total}{added} {sign} {task.difficulty}c"
    if verdict.passed is None:
        ctx.tell("status.try.held", compared=compared, short=task.difficulty - total)
        ctx.page.shows_waits = True
    else:
        ctx.step.settled = True
        ctx.tell("status.try.passed" if verdict.passed else "status.try.failed", compared=compared)
        _tell_price(ctx, verdict)
        _invite(ctx)


def _tell_price(ctx: Ctx, verdict: Verdict) -> None:
    if verdict.chance_face:
        ctx.tell(
            "status.chance.hit" if verdict.special else "status.chance.miss",
            percent=verdict.attempt.task.chance,
            face=verdict.chance_face,
            number=ctx.next_roll(),
        )
    payers = [ctx[who] for who in verdict.attempt.hands if cast.may_read(ctx, ctx[who])]
    for hero in views.few(ctx, payers):
        ctx.tell("status.now", name=hero.name, now=views.state(ctx, hero.id, "sp"))


def _key(check: Check) -> str:
    return f"check {check.id}"


def waits(ctx: Ctx) -> list[Wait]:
    check, found = ctx.scene.check, [_wait_for_help(ctx, each) for each in ctx.scene.held]
    if check:
        present = [who for who in check.named if who in ctx.game.characters]
        awaited = [who for who in present if check.is_open_to(who) and not ctx.scene.held_by(who)]
        found.append(Wait(_key(check), "wait.check", "", [], list))
        found += [_wait_for_try(ctx, check, ctx[who]) for who in awaited]
    return found


def _wait_for_try(ctx: Ctx, check: Check, hero: Hero) -> Wait:
    def moves() -> list[Choice]:
        sheet, task = hero.sheet, check.task
        able = not cast.may_read(ctx, hero) or (not sheet.down and sheet.sp >= task.sp)
        plain = [fights.move(ctx, [hero.id], _try_label(ctx, task), "try")] if able else []
        skip = fights.move(ctx, [hero.id], ctx.t("button.pass"), "pass", hero.name)
        return [*plain, *_with_skills(ctx, hero, task), skip]

    def let_it_go() -> None:
        check.judged.append(hero.id)
        ctx.tell("check.skipped", name=hero.name)

    return Wait(f"{_key(check)} {hero.id}", "wait.check", hero.name, [hero], moves, let_it_go)


def _with_skills(ctx: Ctx, hero: Hero, task: Task, short: int = 1) -> list[Choice]:
    sheet = hero.sheet
    return [
        fights.move(ctx, [hero.id], f"✨ {views.skill(ctx, each)}", "try", each.name)
        for each in (sheet.skills if cast.may_read(ctx, hero) and not sheet.down else ())
        if each.adds_to(task.stat) >= short and sheet.sp >= task.sp + each.sp
    ]


def _wait_for_help(ctx: Ctx, held: Try) -> Wait:
    hero = ctx[held.who]

    def moves() -> list[Choice]:
        helped = sum(activities.shares(ctx.sheets, held)[1:])
        short = held.task.difficulty - helped - hero.sheet.stat(held.task.stat)
        help_label = ctx.t("status.button.assist", name=hero.name, sp=held.task.sp)
        return [
            Choice(help_label, ctx.t.command("assist", hero.name)),
            *_with_skills(ctx, hero, held.task, max(1, short)),
            fights.move(ctx, [hero.id], ctx.t("status.button.give_up"), "try"),
        ]

    give_up = partial(_give_up, ctx, held)
    return Wait(f"held {held.id}", "status.wait.help", hero.name, [hero], moves, give_up)


def _give_up(ctx: Ctx, held: Try) -> None:
    _report(ctx, ctx[held.who], activities.judge(ctx.scene, ctx.sheets, held, ctx.die, final=True))


def point_to_try(ctx: Ctx) -> bool:
    """`/roll str` comes from habit: there is nothing to roll in this game."""
    rest = Args(ctx.args.text).read(stat := options.stats())
    meant = stat or (ctx.args.empty and ctx.scene.check)
    if meant and not ctx.remote and cast.own(ctx):
        ctx.args.accept(rest)
        line = ctx.t.command("try", ctx.args.text)
        raise Ask("status.no_dice", [Choice(line, line, ctx.user)])
    return False


@feature.command("contest", "play", applies=cast.anyone)
def contest(ctx: Ctx) -> None:
    named, stats = cast.contest_names(ctx), options.stats(most=2)
    skill = options.skills(ctx, *cast.playable(ctx))
    narration = ctx.args.read(named, stats, skill, Flag("vs"))
    hero, rival = cast.contestants(ctx, named.values)
    if not stats:
        choices = [
            fights.move(
                ctx, [hero.id], label(each), "contest", label(each), rival.name, skill.value or ""
            )
            for each in COMPARABLE
        ]
        raise Ask("status.which_stat", choices)
    stat, rival_stat, used = stats.values[0], stats.values[-1], options.skill_of(hero, skill)
    ours, theirs = activities.contest(ctx.sheets, hero.id, stat, rival.id, rival_stat, used)
    ctx.step.settled = rival.played = True
    ctx.tell("status.contest.header", name=hero.name, rival=rival.name)
    ctx.echo(narration)
    views.tell_skill(ctx, hero.id, used)
    against = f"{label(rival_stat)} {theirs}" if rival_stat != stat else theirs
    ctx.tell(
        "status.contest.draw" if ours == theirs else "status.contest.won",
        compared=f"{label(stat)} {ours} {views.sign(ours, theirs)} {against}",
        name=(hero if ours > theirs else rival).name,
    )
