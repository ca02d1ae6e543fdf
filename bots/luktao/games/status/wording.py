"""How Status values and results are worded. A veiled sheet shows only what decides a result."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from luktao.games.status import options
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.play import effects
from luktao.table.facts import About, Text
from luktao.telling.effects import modifiers
from luktao.telling.phrases import about, from_sheet, listed
from luktao.text.catalog import Language
from luktao_rules.status import growth
from luktao_rules.status.combat import Exchange, Hit
from luktao_rules.status.harm import Fall
from luktao_rules.status.scene import Task
from luktao_rules.status.sheet import (
    CMB_PARTS,
    Item,
    Sheet,
    Skill,
    label,
)

T = TypeVar("T")


MOST_LISTED = 8
_NAMES_SHOWN = 4


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def few(ctx: Ctx, things: Sequence[T], most: int = MOST_LISTED) -> Iterator[T]:
    """The first of a long list. The reply then says how many were left out."""
    yield from things[:most]
    if left_out := len(things[most:]):
        ctx.tell("status.and_more", more=left_out)


def side_name(view: View, side: Iterable[int]) -> Text:
    return listed((view[who] for who in side), "+", _NAMES_SHOWN)


def value(sheet: Sheet, stat: str) -> str:
    now = {"hp": f"{sheet.hp}/", "sp": f"{sheet.sp}/"}.get(stat, "")
    return f"{label(stat)} {now}{sheet.stat(stat)}"


def state(hero: Hero, *stats: str) -> About:
    """Some current values, such as ` · HP 2/3`, to end a line about the character."""
    return from_sheet(hero, "".join(f" · {value(hero.sheet, stat)}" for stat in stats))


def exp(sheet: Sheet) -> str:
    return f"EXP {sheet.exp}/{growth.exp_needed(sheet)}"


def points(view: View, sheet: Sheet) -> str:
    return f"Point {sheet.points(options.budget(view))}"


def standing(view: View, sheet: Sheet) -> str:
    return dotted(f"Level {sheet.level}", exp(sheet), points(view, sheet))


def difficulty(asked: Task) -> str:
    return f"{label(asked.stat)} {asked.difficulty}c"


def cost(t: Language, sp: int) -> str:
    return t("status.task.cost", sp=sp) if sp else t("status.task.free")


def skill(t: Language, known: Skill) -> str:
    terms = [
        f"{t.word('effect', 'passive')} {modifiers(t, known.passive)}" if known.passive else "",
        f"{label(known.boosts)}+{known.bonus}" if known.boosts else "",
        t.option("pierce") if known.pierce else "",
        f"{known.sp} SP" if known.sp else "",
    ]
    name = f"{known.name} Lv.{known.level}" if known.level > 1 else known.name
    return f"{name} ({', '.join(filter(None, terms))})" if any(terms) else name


def item(t: Language, carried: Item) -> str:
    terms = [f"Atk {carried.attack}"] if carried.attack else []
    terms += [t.option("pierce")] if carried.pierce else []
    terms += [modifiers(t, carried.passive)] if carried.passive else []
    return carried.counted(f"{carried.name} ({', '.join(terms)})" if terms else carried.name)


def past_maximum(view: View, what: str) -> str:
    message = f"status.past.{what}" if what in ("skills", "items") else "status.past.value"
    return view.t(message, what=label(what), most=options.maximums(view)[what])


def over_budget(view: View, hero: Hero) -> list[str]:
    sheet, budget, t = hero.sheet, options.budget(view), view.t
    over = sheet.overspent(budget)
    warnings = [t("status.sheet.over", over=over, budget=budget.points)] if over else []
    warnings += [t("status.sheet.head_start")] if sheet.head_start else []
    passed = sheet.past_maximums(options.maximums(view))
    return warnings + [past_maximum(view, what) for what in passed]


def sign(ours: int, theirs: int) -> str:
    return ">" if ours > theirs else "<" if ours < theirs else "="


def comparison(stat: str, exchange: Exchange) -> str:
    sides = exchange.attack, exchange.defence
    ours, theirs = map(sum, sides)
    decided = f"{label(stat)} {ours} {sign(ours, theirs)} {theirs}"
    if not 1 < max(map(len, sides)) <= _NAMES_SHOWN:
        return decided
    return f"{decided} ({' vs '.join('+'.join(map(str, side)) for side in sides)})"


def tell_skill(ctx: Ctx, who: int, used: Skill | None, *, paid: bool = True) -> None:
    if used and ctx.view.sheet(hero := ctx[who]):
        now = state(hero, "sp") if used.sp and paid else ""
        ctx.tell(
            "status.skill.used", name=hero, skill=from_sheet(hero, skill(ctx.t, used)), now=now
        )


def tell_effects(ctx: Ctx, stats: dict[int, str]) -> None:
    """Tell of the effects on the stat that each character is using."""
    effects.tell_at_work(ctx, ((ctx[n], ctx[n].sheet.affecting(stats[n])) for n in stats))


def tell_attack(ctx: Ctx, attackers: Iterable[int], defenders: Iterable[int], says: str) -> None:
    attacker, defender = side_name(ctx.view, attackers), side_name(ctx.view, defenders)
    ctx.tell("status.attack.header", attacker=attacker, defender=defender)
    ctx.narrate(says)


def tell_exchange(ctx: Ctx, stat: str, exchange: Exchange, narration: str = "") -> None:
    sides = exchange.attackers, exchange.defenders
    defender = side_name(ctx.view, exchange.defenders)
    tell_attack(ctx, *sides, narration)
    skilled = [(who, order.skill) for side in sides for who, order in side.items() if order.skill]
    for who, used in few(ctx, skilled):
        tell_skill(ctx, who, used)
    effects.tell_at_work(ctx, ((ctx[who], each) for who, each in exchange.at_work.items()))
    lead = sum(exchange.attack) - sum(exchange.defence)
    outcome = "won" if lead > 0 else "lost" if lead < 0 else "tied"
    ctx.tell(f"status.attack.{outcome}", compared=comparison(stat, exchange), defender=defender)
    for hit in few(ctx, sorted(exchange.hits, key=lambda hit: not hit.fall)):
        _tell_hit(ctx, hit)
        tell_fall(ctx, hit.victim, hit.fall)


def _tell_hit(ctx: Ctx, hit: Hit) -> None:
    blow, victim = hit.blow, ctx[hit.victim]
    damage, now, wielder = hit.damage, state(victim, "hp"), ctx[blow.wielder]
    if not damage:
        ctx.tell("effect.unhurt", name=victim)
        return
    if victim.veiled or wielder.veiled:
        ctx.tell("status.hurt", name=victim, damage=damage, now=now)
        return
    if damage != (unguarded := blow.damage(hit.vit)):
        ctx.tell("status.hit.guarded", name=victim, damage=damage, unguarded=unguarded, now=now)
        return
    how = "pierced" if blow.pierce else "least" if blow.attack <= hit.vit else "physical"
    attack = about(wielder, f"{blow.weapon or 'Atk'} {blow.attack}")
    ctx.tell(f"status.hit.{how}", name=victim, damage=damage, attack=attack, vit=hit.vit, now=now)


def tell_fall(ctx: Ctx, who: int, fall: Fall | None) -> None:
    if fall is None:
        return
    hero = ctx[who]
    if fall.exp_lost:
        ctx.tell("status.fall.exp", name=hero, lost=fall.exp_lost, now=about(hero, exp(hero.sheet)))
    else:
        ctx.tell("status.fall.dead" if hero.sheet.dead else "status.fall", name=hero)
    if scar := fall.scar:
        now = state(hero, scar.stat, *(["cmb"] if scar.stat in CMB_PARTS else []))
        nth, stat = hero.sheet.falls, label(scar.stat)
        ctx.tell_die("status.fall.scar", scar.sides, scar.face, nth=nth, stat=stat, now=now)
