"""EXP, and spending Points on values and skills."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

from luktao.engine import cast, fights, things
from luktao.engine.command import Feature
from luktao.engine.signals import Ask, NeedsApproval
from luktao.games.status import notation, options, views
from luktao.games.status.views import Ctx, Hero
from luktao.table.records import Choice
from luktao.text.fold import name_key, one_line
from luktao.text.terms import Number
from luktao_rules.refusal import Refusal
from luktao_rules.status import growth
from luktao_rules.status.sheet import CMB_PARTS, MAXIMUMS, VALUES, Skill, label

feature = Feature("help.status")

_USUAL_AWARDS = (1, 2, 3, 5, 10)


@contextmanager
def within_maximums(ctx: Ctx, hero: Hero) -> Iterator[None]:
    """Going past one takes the GM's leave, and the card then does not hold it against the sheet."""
    before, was_legal = hero.sheet.progress(), not views.over_budget(ctx, hero)
    yield
    hero.sheet.check_limits()
    now = hero.sheet.progress()
    if passed := [what for what in hero.sheet.past_maximums() if now[what] > before[what]]:
        if not (ctx.is_gm or ctx.step.approved):
            raise NeedsApproval(hero.id, views.past_maximum(ctx, passed[0]))
        hero.approved |= was_legal


@feature.command("exp", "gm", gm=True, applies=cast.anyone)
def exp(ctx: Ctx) -> None:
    amount = Number(signed=True)
    heroes = cast.read_targets(ctx, "exp", amount)
    if amount.value is None:
        lines = {each: ctx.t.command("exp", ctx.args.understood, each) for each in _USUAL_AWARDS}
        raise Ask("status.exp.how_much", [Choice(f"+{n} EXP", line) for n, line in lines.items()])
    if amount.value < 1:
        raise Refusal("status.exp.too_low")
    levels = {hero.id: growth.award(hero.sheet, amount.value) for hero in heroes}
    for hero in views.few(ctx, heroes, 2 * views.MOST_LISTED):
        readable = cast.may_read(ctx, hero)
        ctx.tell(
            "status.exp.levelled" if levels[hero.id] and readable else "status.exp.gained",
            name=hero.name,
            exp=amount.value,
            now=f" · {views.standing(ctx, hero.sheet)}" if readable else "",
        )
    if risen := [hero.id for hero in heroes if levels[hero.id] and not hero.npc]:
        ctx.offer(fights.move(ctx, risen, ctx.t("status.button.spend"), "spend"))


def purchases(ctx: Ctx, hero: Hero) -> list[Choice]:
    sheet = hero.sheet
    if not cast.may_read(ctx, hero) or not sheet.points(ctx.budget("budget")):
        return []
    reached = sheet.progress()
    stats = [each for each in VALUES if reached[each] < MAXIMUMS[each]]
    names = [label(each) for each in stats if each != "hp" or not sheet.down]
    names += [each.name for each in sheet.skills]
    return [fights.move(ctx, [hero.id], f"{name} +1", "spend", name) for name in names]


@feature.command("spend", "characters", private=True, applies=cast.anyone)
def spend(ctx: Ctx) -> None:
    named, stats = things.whose(ctx), options.stats(VALUES, len(VALUES))
    amounts, skill = Number(signed=True, most=len(VALUES)), options.skills(ctx, *cast.playable(ctx))
    ctx.args.read(named, stats, amounts, skill, options.stats(["point"]))
    hero, budget = named.value or cast.actor(ctx), ctx.budget("budget")
    cast.require_readable(ctx, hero)
    sheet = hero.sheet
    if known := options.skill_of(hero, skill):
        _learn(ctx, hero, Skill(known.name), known)
        return
    steps = amounts.values or [1] * len(stats.values)
    if not stats or len(steps) != len(stats.values) or min(steps) < 1:
        if not sheet.points(budget):
            raise Refusal("status.no_points", price=1, points=0)
        now = views.points(ctx, sheet)
        raise Ask("status.spend.which", purchases(ctx, hero), name=hero.name, now=now)
    with within_maximums(ctx, hero):
        for stat, step in zip(stats.values, steps, strict=True):
            growth.raise_value(sheet, budget, stat, step)
    shown = [*dict.fromkeys(stats.values), *(["cmb"] if set(stats.values) & set(CMB_PARTS) else [])]
    now = views.dotted(*(views.value(sheet, each) for each in shown), views.points(ctx, sheet))
    ctx.tell("status.spend.done", name=hero.name, now=now)
    ctx.offer(*purchases(ctx, hero))


@cache
def _from_word() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){notation.any_word('option', ['from'])}(?![a-z])", re.IGNORECASE)


@feature.command("skill", "characters", private=True, applies=cast.anyone)
def skill(ctx: Ctx) -> None:
    hero, drop, text = things.read_thing(ctx, lambda sheet: (each.name for each in sheet.skills))
    cast.require_readable(ctx, hero)
    if drop:
        _forget(ctx, hero, text)
        return
    old = options.skills(ctx, hero)
    if word := _from_word().search(text, 1):
        name, origin = text[: word.start()], text[word.end() :]
        rest = ctx.args.read_part(origin, old)
        if old:
            text = f"{name} {rest}"
        elif name.endswith(" "):
            raise Refusal("status.not_theirs", name=hero.name, thing=one_line(origin, 40))
    new = notation.read_skill(text)
    if not new.name:
        raise Refusal("status.skill.usage")
    if old or new.boosts or new.sp:
        ctx.args.accept()
    same = next((s for s in hero.sheet.skills if name_key(s.name) == name_key(new.name)), None)
    if same and old.value not in (None, same.name):
        raise Refusal("status.skill.already", name=hero.name, skill=same.name)
    new.name = same.name if same else new.name
    _learn(ctx, hero, new, same or hero.sheet.skill(old.value or ""))


def _learn(ctx: Ctx, hero: Hero, new: Skill, upgrades: Skill | None) -> None:
    has_effect = bool(new.boosts or new.pierce or (upgrades and new.sp))
    with within_maximums(ctx, hero):
        growth.learn(hero.sheet, ctx.budget("budget"), new, upgrades)
    if has_effect:
        cast.require_approval(ctx, hero)
    ctx.tell(
        "status.skill.upgraded" if upgrades else "status.skill.learned",
        name=hero.name,
        skill=views.skill(ctx, new),
        now=views.points(ctx, hero.sheet),
    )


def _forget(ctx: Ctx, hero: Hero, typed: str) -> None:
    """Its Points come back only to a character who has not yet played."""
    ctx.args.read(named := options.skills(ctx, hero))
    sheet, known = hero.sheet, hero.sheet.skill(named.value or "")
    if known is None:
        raise Refusal("status.not_theirs", name=hero.name, thing=one_line(typed, 40))
    with growth.keeping_points(sheet) if hero.played else nullcontext():
        sheet.skills.remove(known)
    if sheet.defends_with == known.name:
        sheet.defends_with = ""
    now = views.points(ctx, sheet)
    ctx.tell("status.skill.dropped", name=hero.name, skill=known.name, now=now)
