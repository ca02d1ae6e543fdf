"""What a character could `/use`, what each thing would do, and to whom."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.lookup import Named
from luktao.play.system import AnySystem
from luktao.reading.power_text import Power, Usable, read_power
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.telling import effects as wording
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.effects import Effect

_BUTTONS_A_TURN = 2
_MOST_EXPLAINED = 4


def power_of(system: AnySystem, sheet: object, thing: Usable) -> Power:
    values, pools = system.modifiable(sheet), system.powers.missing(sheet)
    return read_power(thing.text, values, pools, every_roll=system.rolls_take_modifiers)


def as_told(system: AnySystem, sheet: object, power: Power, says: str) -> Power:
    """Where no ruling is awaited, the player may say what a thing heals: `/use potion 2d4+2`."""
    if power.is_known or not says or system.powers.awaits_a_ruling:
        return power
    notes = [says, f"{spellings('effect', 'restores')[0]} {says}"]
    notes = notes if _medicine_in(power.title) else notes[:1]
    told = (power_of(system, sheet, Usable(power.title, each, is_item=False)) for each in notes)
    return next((each for each in told if each.restores and not each.effect), power)


def _medicine_in(title: str) -> list[str]:
    key, words = name_key(title), spellings("effect", "medicine")
    return [word for word in words if key.startswith(word) or key.endswith(word)]


def of(view: AnyView, figure: Figure) -> list[tuple[Usable, Power]]:
    """What a character could use, and what each does. Nothing is given for a veiled sheet."""
    sheet = view.sheet(figure)
    system = view.system
    if not (things := system.powers.usables(sheet) if sheet else []):
        return []
    values, pools = tuple(system.modifiable(sheet).items()), tuple(system.powers.missing(sheet))
    powers = _powers(tuple(e.text for e in things), values, pools, system.rolls_take_modifiers)
    return list(zip(things, powers, strict=True))


@lru_cache(maxsize=limits.CHARACTERS)
def _powers(
    texts: tuple[str, ...],
    values: tuple[tuple[str, str], ...],
    pools: tuple[str, ...],
    every_roll: bool,
) -> list[Power]:
    """Cached, since reading one loose line can ask for every NPC's powers many times."""
    return [read_power(each, dict(values), pools, every_roll=every_roll) for each in texts]


def short_names(view: AnyView) -> dict[str, bool]:
    """What the speaker may call their things, each with whether it is an item. ยาดม is also ยา."""
    things = [each for hero in view.playable for each in of(view, hero)]
    names = {power.title: thing.is_item for thing, power in things}
    medicine = (word for name, is_item in names.items() if is_item for word in _medicine_in(name))
    return dict.fromkeys(medicine, True) | names


def called(ctx: AnyContext, sheet: object, things: Iterable[Named]) -> list[Usable]:
    names = {each.name for each in things}
    return [each for each in ctx.system.powers.usables(sheet) if each.name in names]


def have_powers(ctx: AnyContext, sheet: object, things: Iterable[Named]) -> bool:
    """Whether the bot would apply any of these, so that gaining one is the GM's to allow."""
    return any(power_of(ctx.system, sheet, each).is_known for each in called(ctx, sheet, things))


def is_hostile(thing: Usable, power: Power) -> bool:
    """An item that only hinders, as rum does, is for its owner unless it says otherwise."""
    if power.reach:
        return power.reach in ("foe", "foes")
    hinders = power.effect and not (power.effect.helps or power.restores or thing.is_item)
    return bool(power.harms or (hinders and power.effect and power.effect.changes))


def would_change(view: AnyView, power: Power, figure: Figure) -> bool:
    """Whether a power would do anything to someone. Always true of a veiled sheet, to hide it."""
    if power.harms or power.effect or not (sheet := view.sheet(figure)):
        return True
    missing = view.system.powers.missing(sheet)
    return bool(cured(power, view.system.effects(sheet))) or any(map(missing.get, power.restores))


def cured(power: Power, borne: list[Effect]) -> list[str]:
    """The effects that a power cures. Part of a name is enough: `poison` cures `poisoned`."""
    return [e.name for e in borne if power.cures and name_key(power.cures) in name_key(e.name)]


def are_foes(view: AnyView, one: Figure, other: Figure) -> bool:
    fight = view.scene.fight
    if fight and {one.id, other.id} <= fight.fighters.keys():
        return bool(fight.opposed(one.id, other.id))
    return one.is_foe != other.is_foe


def within_reach(view: AnyView, hero: Figure, thing: Usable, power: Power) -> list[Figure]:
    """Those on whom it would do something, its user first. In a fight, only the fighters."""
    fight, hostile = view.scene.fight, is_hostile(thing, power)
    present = [hero] if power.reach == "self" else view.in_scene
    if fight and fight.stands(hero.id):
        fighters = fight.standing() if hostile else fight.fighters
        present = [each for each in present if each.id in fighters]
    side = [each for each in present if are_foes(view, hero, each) == hostile]
    able = [each for each in side if not (hostile and view.has_fallen(each))]
    able = [each for each in able if power.reach != "ally" or each.id != hero.id]
    return sorted((e for e in able if would_change(view, power, e)), key=lambda e: e.id != hero.id)


def button(view: AnyView, hero: Figure, thing: Usable, power: Power) -> Choice:
    label = view.t("use.button", thing=power.title)
    return Choice(label, action("use/thing", name=thing.name), characters=(hero.id,))


def turn_buttons(view: AnyView, unit: list[int]) -> list[Choice]:
    """Buttons for the things whose powers the bot can apply, and that would do something now."""
    return [
        button(view, hero, thing, power)
        for hero in map(view.__getitem__, unit)
        for thing, power in of(view, hero)
        if power.is_known and view.system.powers.can_pay(view.sheet(hero), thing)
        if within_reach(view, hero, thing, power)
    ][:_BUTTONS_A_TURN]


def guards_its_user(thing: Usable, power: Power) -> bool:
    is_for_others = power.reach == "ally" or is_hostile(thing, power)
    return bool(power.effect and power.effect.guard) and not is_for_others


def guards(view: AnyView, hero: Figure) -> list[Choice]:
    """Buttons for the guards that they can pay for, and are not already under."""
    sheet = view.sheet(hero)
    borne = [each.name for each in view.system.effects(sheet)] if sheet else []
    return [
        button(view, hero, thing, power)
        for thing, power in of(view, hero)
        if guards_its_user(thing, power) and view.system.powers.can_pay(sheet, thing)
        if power.effect and power.effect.name not in borne
    ][:_BUTTONS_A_TURN]


def say_what_they_do(ctx: AnyContext, sheet: object, things: Iterable[Usable]) -> None:
    powers = [power_of(ctx.system, sheet, each) for each in things]
    for power in [each for each in powers if each.is_known][:_MOST_EXPLAINED]:
        line = ctx.t.command("use", power.title)
        ctx.say("use.will", line=line, does=_described(ctx, power))


def _described(ctx: AnyContext, power: Power) -> str:
    t, unit = ctx.t, ctx.system.powers.unit
    parts = [
        t(
            f"use.{verb}" if amount else "use.restores_all",
            amount=amount,
            pool=unit(t, pool, amount),
        )
        for verb, amounts in (("restores", power.restores), ("harms", power.harms))
        for pool, amount in amounts.items()
    ]
    parts += [t("use.cures", name=power.cures)] if power.cures else []
    if power.effect and power.effect.name == power.title:
        parts.append(t("use.gives", effect=wording.in_full(t, replace(power.effect, name=""))))
    elif power.effect:
        parts.append(t("use.puts_on", effect=wording.in_full(t, power.effect)))
    parts += [t(f"use.reach.{power.reach}")] if power.reach else []
    return " · ".join(parts)
