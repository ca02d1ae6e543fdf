"""Buttons that put a rolled amount on someone, so that nobody types it again."""

import re
from collections.abc import Sequence
from itertools import islice, product

from msgspec.structs import replace

from luktao.games.free import modifiers, saves, upkeep
from luktao.games.free.slots import View
from luktao.games.free.upkeep import Ctx, Hero
from luktao.play import cast, fights, usables
from luktao.play.naming import by_name
from luktao.play.rolls import roll_and_tell
from luktao.reading.commands import Commands
from luktao.slots.dice import dice_only
from luktao.slots.lineups import ids_of, with_kin
from luktao.slots.rolls import names_for, rolls_in
from luktao.table.figure import Figure
from luktao.telling.phrases import listed
from luktao.text.word_patterns import any_word, however_typed
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.roll import Result
from luktao_rules.free.sheet import HP, Stat
from luktao_rules.refusal import Refusal

commands = Commands("free")

_Outcome = tuple[str, int | Expression]
"""A button's mark, and the amount that it deals or heals."""
_MOST_OFFERED = 6
_DICE_FOR_CHECKS = (20, 100)


def offer(ctx: Ctx, hero: Hero, results: Sequence[Result], says: str) -> None:
    """Offer to deal or heal what was rolled, after a sheet's own roll or any on `hero`'s turn."""
    check, fight = results[0], ctx.scene.fight
    named = (each for each in hero.sheet.rolls if check.expression.label.startswith(each.name))
    roll = max(named, key=lambda each: len(each.name), default=None)
    if not (roll or (fight and fight.has_turn(hero.id))):
        return
    ctx.page.shows_waits |= bool(fight)
    labels = (each.expression.label.removeprefix(roll.name if roll else "") for each in results)
    mentioned, words = _names_apart(ctx.view, " ".join([says, *labels]))
    is_called_damage = _has_a_word(f"{roll.name if roll else ''} {words}", "free", "damage")
    is_damage = is_called_damage or hero.sheet.is_for_a_d20
    if (amount := _amount(results, is_damage=is_damage)) < 1:
        return
    heals = _has_a_word(f"{roll.name} {roll.dice}" if roll else words, "remedy", "words")
    save = roll.save if roll else "" if check.natural else saves.named_in(says)[1]
    near = _targets(ctx, hero, mentioned, heals=heals)
    if roll and _has_a_word(roll.name, "remedy", "own"):
        near = [each for each in near if each.id == hero.id]
    hit = [each for each in near if not _falls_short(ctx, check, each)]
    if near and not hit:
        ctx.say("free.under_armour", names=listed(near))
    elif len(near) == 1 and check.natural and _armour(ctx, near[0]):
        ctx.say("free.hit", name=near[0])
    if save:
        ctx.say("free.save", save=save)
    if save and len(hit) == 1:
        label = ctx.t("free.button.save", name=hit[0].name)
        slots = {"save": save, "against": hero, "amount": amount}
        ctx.offer(fights.move([hit[0].id], label, "roll_save", **slots))
    if heals:
        _offer(ctx, hero, [("💚", amount)], hit, heals=True)
    else:
        _offer(ctx, hero, _harms(ctx, results, amount, may_halve=bool(save)), hit)
    if _has_a_word(words, "free", "slots"):
        _offer_slots(ctx, hero)


def _offer_slots(ctx: Ctx, hero: Hero) -> None:
    """A sheet does not say what a spell costs, so its caster taps the slot."""
    pools = ctx.system.counters(hero.sheet) if ctx.view.sheet(hero) else []
    for pool in (e for e in pools if e.value and _has_a_word(e.name, "free", "slots")):
        ctx.offer(fights.move([hero.id], f"🔹 {pool.name} -1", "use/pool", name=pool.name))


@commands.add("roll_save")
def roll_save(ctx: Ctx, save: str, against: Hero, amount: int) -> None:
    """Roll a save such as `Dex DC 13`, adding the sheet's `Dex save` or else its `Dex`."""
    hero, (ability, _, difficulty) = cast.actor(ctx), save.rpartition("DC")
    ability = ability.strip()
    stats = map(hero.sheet.stat, (f"{ability} save", ability))
    added = next((f"+{each.name}" for each in stats if each and each.is_modifier), "")
    if not (request := rolls_in(f"1d20{added} DC{difficulty}", names_for(ctx.view))):
        raise Refusal("tap.stale")
    is_saved = roll_and_tell(ctx, request.rolls)[0].success
    ctx.page.shows_waits |= bool(ctx.scene.fight)
    _offer(ctx, against, _halved(ctx, amount) if is_saved else [("🩸", amount)], [hero])


def _offer(
    ctx: Ctx,
    hero: Hero,
    outcomes: list[_Outcome],
    targets: Sequence[Figure],
    *,
    heals: bool = False,
) -> None:
    fight, choices = ctx.scene.fight, []
    has_turn = bool(fight and fight.has_turn(hero.id))
    for (mark, by), each in islice(product(outcomes, targets), _MOST_OFFERED):
        choice = upkeep.button(ctx, hero, "heal" if heals else "hurt", each, mark, by)
        if has_turn and (heals or usables.are_foes(ctx.view, hero, each)):
            choice.action = choice.action.filled(rolled=True)
        choices.append(choice)
    if has_turn and not heals and len(choices) == 1:
        label = ctx.t("free.button.and_end_turn", deal=choice.label)
        choices.append(replace(choice, label=label, action=choice.action.filled(ends_turn=True)))
    ctx.offer(*fights.this_turn(fight, hero.id, choices) if fight else choices)


def _harms(ctx: Ctx, results: Sequence[Result], amount: int, *, may_halve: bool) -> list[_Outcome]:
    """The likeliest first. A critical hit rolls the damage dice once more."""
    outcomes: list[_Outcome] = [("🩸", amount)]
    dice = [throw.dice.text for each in results[1:] for throw in each.throws]
    if results[0].natural == 20 and (more := dice_only("+".join([str(amount), *dice]))):
        outcomes.insert(0, (ctx.t("free.button.critical"), more))
    return outcomes + (_halved(ctx, amount) if may_halve else [])


def _halved(ctx: Ctx, amount: int) -> list[_Outcome]:
    return [(ctx.t("free.button.half"), amount // 2)] if amount > 1 else []


def _amount(results: Sequence[Result], *, is_damage: bool) -> int:
    """The sum of all but the roll to hit, or 0 if there are two of those, which may not both hit.

    With no d20 or d100 among them, the dice may be a d6 game's check, unless `is_damage`.
    """
    amounts = [
        each.total
        for each in results
        if not any(throw.dice.sides in _DICE_FOR_CHECKS for throw in each.throws)
    ]
    checks = len(results) - len(amounts)
    return sum(amounts) if checks == 1 or (not checks and is_damage) else 0


def _falls_short(ctx: Ctx, check: Result, target: Figure) -> bool:
    """Whether a roll to hit is under an AC that everyone can see. `/hurt` can overrule it."""
    armour = _armour(ctx, target)
    return bool(armour and check.natural not in (None, 20) and check.total < armour.value)


def _armour(ctx: Ctx, target: Figure) -> Stat | None:
    sheet = ctx.view.sheet(target)
    return modifiers.as_they_stand(sheet).armour if sheet else None


def _has_a_word(text: str, kind: str, word_id: str) -> bool:
    """`healing` counts as `heal`, and `obscure` does not count as `cure`."""
    return bool(re.search(rf"(?<![a-z]){any_word(kind, [word_id])}", text, re.IGNORECASE))


def _names_apart(view: View, text: str) -> tuple[set[int], str]:
    """The characters that some narration names, and the rest of it. `goblins` is every Goblin."""
    mentioned = set[int]()
    groups = with_kin(view, by_name(view, view.in_scene)) if text.strip() else {}
    for name in sorted(groups, key=len, reverse=True):
        text, times = re.subn(rf"(?i)(?<![a-z]){however_typed(name)}s?(?![a-z\d])", " ", text)
        mentioned.update(ids_of(groups[name]) if times else ())
    return mentioned, text


def _targets(ctx: Ctx, hero: Hero, mentioned: set[int], *, heals: bool) -> list[Figure]:
    """Those aimed at, or else those within reach who were mentioned, or else all within reach."""
    if aimed_at := list(filter(None, map(ctx.view.figure, ctx.step.targets))):
        return aimed_at
    near = _within_reach(ctx, hero, heals=heals)
    return [each for each in near if each.id in mentioned] or near


def _within_reach(ctx: Ctx, hero: Hero, *, heals: bool) -> list[Figure]:
    """Wounded friends for a roll that heals, and otherwise the foes in the fight."""
    view, fight = ctx.view, ctx.scene.fight
    if heals:
        friends = (each for each in view.in_scene if not usables.are_foes(view, hero, each))
        return [
            e for e in friends if (s := view.sheet(e)) and view.system.powers.missing(s).get(HP)
        ]
    is_fighting = fight and fight.stands(hero.id)
    return [view[who] for who in fight.enemies(hero.id)] if fight and is_fighting else []
