"""Harm, healing and items."""

import re
from collections.abc import Sequence
from functools import cache

from luktao.games.free import modifiers
from luktao.games.free.slots import Healed, Lost, NewItems, Restored, Rolled, Signed, StatName, Whom
from luktao.play import cast, dispatch, effects, fights, stacks, usables
from luktao.play.cast import Targets
from luktao.play.context import Context
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.play.rolls import roll_and_tell
from luktao.reading.commands import Commands
from luktao.reading.slots import Says
from luktao.slots.characters import Owner
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.table.game import Character
from luktao.telling.phrases import from_sheet
from luktao.text.word_patterns import any_word
from luktao_rules.dice.expression import Expression
from luktao_rules.free.order import Scene
from luktao_rules.free.sheet import HP, Sheet, Stat
from luktao_rules.refusal import Refusal

commands = Commands("free")

Ctx = Context[Sheet, Scene]
Hero = Character[Sheet]

_MOST_LISTED = 12
_MOST_REFILLS = 6
_MOST_FOES = 6
_HP_MESSAGES = "free.hurt", "free.healed", "free.restored"
_OTHER_MESSAGES = "free.lowered", "free.raised", "free.refilled"


@commands.add("hurt", "play", needs=cast.anyone, fillers=("harm",), pairs_up="targets")
def hurt(
    ctx: Ctx,
    targets: Whom = None,
    stat: StatName = HP,
    amount: Lost = None,
    dice: Rolled = None,
    says: Says = "",
    rolled: bool = False,
    signed: Signed = False,
    ends_turn: bool = False,
) -> Pause | None:
    if (by := dice or amount) is None:
        raise Refusal("free.hurt_usage")
    own, fight = ctx.view.own, ctx.scene.fight
    may_be_dealt = own and stat == HP and (dice or (fight and fight.has_turn(own.id)))
    if may_be_dealt and not (targets or signed):
        return _ask_whom(ctx, by, says)
    waiting = _change(ctx, targets, stat, -1, by, says, rolled=rolled)
    if ends_turn and fight and not waiting:
        fights.tidy(ctx)
        if len(fight.sides_left()) > 1:
            fights.pass_turn(ctx, [cast.actor(ctx).id])
    return waiting


def _ask_whom(ctx: Ctx, by: Expression | int, says: str) -> Question:
    """Damage that one rolls, or names on one's own turn, is as likely dealt as taken."""
    hero = cast.actor(ctx)
    if isinstance(by, Expression):
        by, says = max(0, roll_and_tell(ctx, [by], says)[0].total), ""
    foes = [e for e in ctx.view.in_scene if usables.are_foes(ctx.view, hero, e)]
    standing = [each for each in foes if not ctx.view.has_fallen(each)][:_MOST_FOES]
    choices = [button(ctx, hero, "hurt", each, "🩸", by) for each in (*standing, hero)]
    for choice in choices if says else ():
        choice.action = choice.action.filled(says=says)
    return Question("free.hurt_whom", choices)


def button(
    ctx: Ctx, hero: Hero, word: str, target: Figure, mark: str, by: Expression | int
) -> Choice:
    """For `hero`'s player to hurt or heal someone."""
    amount, slots = (by, {"amount": by}) if isinstance(by, int) else (by.text, {"dice": by})
    shown = amount if isinstance(by, int) else f"({amount})"
    label = f"{mark} {target.name} {'+' if word == 'heal' else '-'}{shown}"
    choice = fights.move([hero.id], label, word, targets=cast.targets_of([target]), **slots)
    choice.action.typed = ctx.t.command(word, target.name, amount)
    return choice


@commands.add("heal", "play", needs=cast.anyone, fillers=("harm",), pairs_up="targets")
def heal(
    ctx: Ctx,
    targets: Healed = None,
    stat: StatName = HP,
    amount: Restored = None,
    dice: Rolled = None,
    says: Says = "",
    rolled: bool = False,
) -> ForTheGm | None:
    return _change(ctx, targets, stat, 1, dice or amount, says, rolled=rolled)


def _change(
    ctx: Ctx,
    targets: Targets | None,
    name: str,
    sign: int,
    by: Expression | int | None,
    says: str,
    *,
    rolled: bool,
) -> ForTheGm | None:
    """With nothing to change it `by`, it is restored in full.

    Only the GM can undo an amount that was `rolled`.
    """
    ctx.step.settled |= rolled
    if not (targets or ctx.view.own) and ctx.is_gm:
        raise Refusal("free.hurt_usage")
    among = cast.targeted_here if sign < 0 else cast.targeted
    heroes = among(ctx, targets) if targets else [cast.actor(ctx)]
    others = [each for each in heroes if each.owner != ctx.me.id]
    is_a_move = name == HP and by is not None and _is_their_move(ctx, others, heals=sign > 0)
    if others and not (ctx.step.approved or is_a_move):
        if ctx.table.gm and not ctx.is_gm:
            return ForTheGm(cast.actor(ctx).id, "" if by is not None else ctx.t("free.in_full"))
        dispatch.require_gm(ctx)
    if targets and targets.everyone:
        heroes = [each for each in heroes if each.sheet.stat(name)] or heroes
    stats = [(hero, stat_of(hero, name)) for hero in heroes]
    if by is None and not all(stat.full for _, stat in stats):
        raise Refusal("free.hurt_usage")
    if isinstance(by, Expression):
        by = max(0, roll_and_tell(ctx, [by])[0].total)
    ctx.narrate(says)
    is_a_rest = bool(by is None and name == HP and targets and targets.everyone)
    apply(ctx, stats, sign, by, is_a_rest=is_a_rest)
    if by is None:
        _offer_to_refill(ctx, heroes)
    return None


def _is_their_move(ctx: Ctx, targets: Sequence[Figure], *, heals: bool) -> bool:
    """On their own turn, a player hurts foes and heals anyone without the GM's approval."""
    view, fight = ctx.view, ctx.scene.fight
    hero = next((e for e in view.playable if fight and fight.has_turn(e.id)), None)
    return bool(hero and (heals or all(usables.are_foes(view, hero, e) for e in targets)))


def _offer_to_refill(ctx: Ctx, heroes: list[Hero]) -> None:
    """Only the players know whether a rest brings back sanity or arrows."""
    spenders: dict[str, list[Hero]] = {}
    for hero in filter(ctx.view.sheet, heroes):
        for stat in (each for each in hero.sheet.stats if 0 <= each.value < each.full):
            spenders.setdefault(stat.name, []).append(hero)
    for name in list(spenders)[:_MOST_REFILLS]:
        label = ctx.t("free.button.refill", stat=name)
        refill = action("heal", targets=cast.targets_of(spenders[name]), stat=name)
        refill.typed = label
        ctx.offer(Choice(label, refill))


def _refill_by_resting(sheet: Sheet) -> list[Stat]:
    """Refill spell slots and the like, and return those that had been spent."""
    spent = [e for e in sheet.stats if e.value < e.full and _rest_refills().search(e.name)]
    for each in spent:
        each.change(each.full)
    return spent


@cache
def _rest_refills() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){any_word('rest', ['refills'])}s?(?![a-z])", re.IGNORECASE)


def stat_of(hero: Hero, name: str) -> Stat:
    if stat := hero.sheet.stat(name):
        return stat
    raise Refusal("free.no_such_stat", name=hero.name, stat=name)


def apply(
    ctx: Ctx, stats: list[tuple[Hero, Stat]], sign: int, by: int | None, *, is_a_rest: bool = False
) -> None:
    for at, (hero, stat) in enumerate(stats):
        amount = stat.full if by is None else by
        if (sign, stat.name) == (-1, HP):
            amount = effects.past_guards(ctx, hero, modifiers.in_force(hero.sheet), amount)
        stat.change(sign * amount)
        hero.played = True
        if sign < 0:
            cast.summon(ctx, hero)
        changed = [stat, *(_refill_by_resting(hero.sheet) if is_a_rest else ())]
        now = from_sheet(hero, "".join(f" · {each}" for each in changed))
        lost, gained, filled = _HP_MESSAGES if stat.name == HP else _OTHER_MESSAGES
        if at < _MOST_LISTED and by is None:
            ctx.tell(filled, name=hero, now=now)
        elif at < _MOST_LISTED:
            ctx.tell(lost if sign < 0 else gained, name=hero, amount=amount, now=now)
    if stats[_MOST_LISTED:]:
        ctx.tell("free.and_more", count=len(stats) - _MOST_LISTED)


@commands.add("item", "characters", private=True, fillers=("add",))
def item(ctx: Ctx, hero: Owner, items: NewItems) -> ForTheGm | None:
    copy = cast.to_change(ctx, hero)
    items = stacks.gain(copy.sheet.items, items)
    copy.sheet.check_limits()
    is_armour = any(modifiers.held(copy.sheet, each.name) for each in items)
    counts = is_armour or usables.have_powers(ctx, copy.sheet, items)
    if waiting := cast.change(ctx, copy, harmless=not (counts and ctx.table.gm)):
        return waiting
    stacks.tell_gain(ctx, copy, items)
    return None
