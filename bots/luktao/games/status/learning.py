"""EXP, and spending Points on values and skills."""

from contextlib import nullcontext

from luktao.games.status import editing, notation, options, slots, wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.play import cast, fights, orders
from luktao.play.lookup import find_named
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.reading.commands import Commands
from luktao.slots.characters import Owner, Whom, Whose, refuse_strangers
from luktao.table.actions import Choice
from luktao.telling.phrases import from_sheet
from luktao_rules.refusal import Refusal
from luktao_rules.status import growth
from luktao_rules.status.sheet import CMB_PARTS, MAXIMUMS, VALUES, Skill, label

commands = Commands("status")


def grow(ctx: Ctx, copy: Hero, *, harmless: bool) -> ForTheGm | None:
    copy.sheet.check_limits()
    return past_a_maximum(ctx, copy) or cast.change(ctx, copy, harmless=harmless)


def past_a_maximum(ctx: Ctx, copy: Hero) -> ForTheGm | None:
    """Going past a maximum takes the GM's leave, and then counts as approved."""
    old, sheet = ctx[copy.id].sheet, copy.sheet
    before, now = old.progress(), sheet.progress()
    if passed := [
        what for what in sheet.past_maximums(options.maximums(ctx.view)) if now[what] > before[what]
    ]:
        if not (ctx.is_gm or ctx.step.approved):
            return ForTheGm(copy.id, wording.past_maximum(ctx.view, passed[0]))
        copy.approved |= not wording.over_budget(ctx.view, ctx[copy.id])
    return None


@commands.add(
    "exp", "gm", gm=True, needs=cast.anyone, leftover=refuse_strangers, pairs_up="targets"
)
def exp(ctx: Ctx, targets: Whom, amount: slots.Award) -> None:
    if amount < 1:
        raise Refusal("status.exp.too_low")
    heroes = cast.targeted(ctx, targets)
    risen = [e.id for e in heroes if growth.award(e.sheet, amount) and ctx.view.sheet(e)]
    for hero in wording.few(ctx, heroes, 2 * wording.MOST_LISTED):
        message = "status.exp.levelled" if hero.id in risen else "status.exp.gained"
        now = from_sheet(hero, f" · {wording.standing(ctx.view, hero.sheet)}")
        ctx.tell(message, name=hero, exp=amount, now=now)
    if players := [who for who in risen if not ctx[who].npc]:
        ctx.offer(fights.move(players, ctx.t("status.button.spend"), "spend"))


def purchases(view: View, hero: Hero) -> list[Choice]:
    sheet, who = hero.sheet, [hero.id]
    if not sheet.points(options.budget(view)):
        return []
    reached = sheet.progress()
    stats = [s for s in VALUES if reached[s] < MAXIMUMS[s] and (s != "hp" or not sheet.down)]
    return [
        *(fights.move(who, f"{label(each)} +1", "spend", stats=[each]) for each in stats),
        *(fights.move(who, f"{each.name} +1", "spend", skill=each.name) for each in sheet.skills),
    ]


def _to_improve(ctx: Ctx, hero: Hero | None) -> Hero:
    return cast.to_change(ctx, cast.readable(ctx.view, hero or cast.actor(ctx)))


@commands.add("spend", "characters", private=True, needs=cast.anyone, fillers=("points",))
def spend(
    ctx: Ctx,
    hero: Whose = None,
    stats: slots.ValuesToRaise = (),
    steps: slots.Steps = (),
    skill: slots.PlayableSkill = "",
) -> Pause | None:
    hero, view = _to_improve(ctx, hero), ctx.view
    sheet, budget = hero.sheet, options.budget(view)
    if known := slots.skill_named(hero, skill):
        if stats:
            line = ctx.t.command("skill", known.name, f"{label(stats[0])}+1")
            raise Refusal("status.spend.not_both", line=line)
        return _learn(ctx, hero, Skill(known.name), known)
    steps = steps or (1,) * len(stats)
    if not stats or len(steps) != len(stats) or min(steps) < 1:
        if not sheet.points(budget):
            raise Refusal("status.no_points", price=1, points=0)
        choices = cast.for_its_mover(ctx, hero, purchases(view, hero))
        for choice in choices:
            choice.action = choice.action.filled(hero=hero)
        return Question("status.spend.which", choices, name=hero, now=wording.points(view, sheet))
    for stat, step in zip(stats, steps, strict=True):
        growth.raise_value(sheet, budget, stat, step)
    if waiting := grow(ctx, hero, harmless=True):
        return waiting
    raised = [*dict.fromkeys(stats), *(["cmb"] if set(stats) & set(CMB_PARTS) else [])]
    now = wording.dotted(*(wording.value(sheet, s) for s in raised), wording.points(view, sheet))
    ctx.tell("status.spend.done", name=hero, now=from_sheet(hero, now))
    ctx.offer(*purchases(view, hero))
    return None


@commands.add("skill", "characters", private=True, needs=cast.anyone, fillers=("add",))
def skill(ctx: Ctx, hero: Owner, new: slots.NewSkill, upgrades: str = "") -> ForTheGm | None:
    hero = _to_improve(ctx, hero)
    same = find_named(hero.sheet.skills, new.name)
    if same and upgrades not in ("", same.name):
        raise Refusal("status.skill.already", name=hero.name, skill=same.name)
    new.name = same.name if same else new.name
    return _learn(ctx, hero, new, same or slots.skill_named(hero, upgrades))


def _learn(ctx: Ctx, hero: Hero, new: Skill, upgrades: Skill | None) -> ForTheGm | None:
    has_effect = bool(new.boosts or new.pierce or new.passive or (upgrades and new.sp))
    has_effect |= notation.power_in(new).is_known
    growth.learn(hero.sheet, options.budget(ctx.view), new, upgrades)
    if upgrades:
        orders.follow_a_rename(hero, upgrades.name, new.name)
    if waiting := grow(ctx, hero, harmless=not has_effect):
        return waiting
    message = "status.skill.upgraded" if upgrades else "status.skill.learned"
    _tell_skill(ctx, message, hero, wording.skill(ctx.t, new))
    if upgrades and new.boosts and (new.boosts, new.bonus) == (upgrades.boosts, upgrades.bonus):
        stronger = f"{new.name} {label(new.boosts)}+{new.bonus + 1}"
        ctx.say("status.skill.same_bonus", line=ctx.t.command("edit", stronger))
    editing.say_what_they_do(ctx, hero.sheet, [new])
    is_only_text = notation.usables([new]) and not notation.power_in(new).is_known
    if is_only_text and new.note and not notation.unapplied(new):
        ctx.say("use.will_ask", line=ctx.t.command("use", notation.power_in(new).title))
    return None


def _tell_skill(ctx: Ctx, message: str, hero: Hero, skill: str) -> None:
    now = wording.points(ctx.view, hero.sheet)
    ctx.tell(message, name=hero, skill=from_sheet(hero, skill), now=from_sheet(hero, now))


@commands.form("skill/drop", keywords=("drop",))
def drop_skill(ctx: Ctx, hero: Owner, name: slots.DroppedSkill) -> None:
    """Its Points come back only to a character who has not yet played."""
    hero = _to_improve(ctx, hero)
    sheet = hero.sheet
    if (known := sheet.skill(name)) is None:
        raise cast.not_carried(hero, name)
    with growth.keeping_points(sheet, options.budget(ctx.view)) if hero.played else nullcontext():
        sheet.skills.remove(known)
    if sheet.defends_with == name:
        sheet.defends_with = ""
    cast.change(ctx, hero, harmless=True)
    _tell_skill(ctx, "status.skill.dropped", hero, name)
