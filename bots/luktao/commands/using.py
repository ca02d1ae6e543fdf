"""`/use` of a skill or an item: it is paid for, takes the turn, and does what the bot can read."""

from luktao.chat.replies import MOST_BUTTONS
from luktao.play import cast, dispatch, effects, fights, presence, stacks, stage, usables, waits
from luktao.play.context import AnyContext
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.play.rolls import roll_and_tell
from luktao.reading.commands import Commands
from luktao.reading.power_text import HP, IN_FULL, Power, Usable
from luktao.reading.slots import Switch
from luktao.slots.belongings import Count
from luktao.slots.rolls import rolls_in
from luktao.slots.using import HowItIsUsed, NothingNamed, Remedies, ThingToUse, UsedOn
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import about, from_sheet, listed
from luktao.text.fold import unbracketed
from luktao_rules.refusal import Refusal

commands = Commands()

_MOST_HEALING_OFFERED = 3


@commands.form("item/use", keywords=("use",), whole=True, private=False, needs=cast.anyone)
@commands.form("skill/use", keywords=("use",), whole=True, private=False)
@commands.form("use/thing", private=False, needs=cast.anyone)
def use_thing(
    ctx: AnyContext,
    name: ThingToUse,
    target: UsedOn = None,
    myself: Switch = False,
    count: Count = 1,
    says: HowItIsUsed = "",
    sure: bool = False,
) -> Pause | None:
    hero, thing, written = _owner_and_thing(ctx, name)
    power = usables.as_told(ctx.system, hero.sheet, written, says)
    is_an_answer = target in (None, hero) and usables.guards_its_user(thing, power)
    is_an_answer = is_an_answer and ctx.system.powers.faces_a_hit(ctx, hero)
    _require_able(ctx, hero, thing, takes_the_turn=not is_an_answer)
    if count != 1:
        raise Refusal("use.one_at_a_time", thing=power.title)
    target = hero if (myself or is_an_answer) and not target else target
    if not (power.is_known or sure) and (
        question := _is_it_used_up(ctx, hero, thing, power, target)
    ):
        return question
    targets = _targets(ctx, hero, thing, power, target, has_more_to_say=bool(says))
    if isinstance(targets, Question):
        return targets
    if _is_for_the_gm(ctx, hero, thing, power, targets, is_told=power is not written):
        presence.note_a_move_put_to_the_gm(ctx)
        return ForTheGm(hero.id)
    fight = ctx.scene.fight
    is_a_turn = fight and fight.stands(hero.id) and not is_an_answer
    # By initiative, a turn lasts until its player ends it.
    if is_a_turn and not ctx.system.combat.one_at_a_time:
        fight.spend_turn(hero.id)
    ctx.step.settled |= is_an_answer
    _pay(ctx, hero, thing, power, targets)
    ctx.narrate(says if power is written else "")
    ctx.page.shows_waits |= bool(fight)
    if power.is_known:
        _apply(ctx, power, targets)
    else:
        _leave_to_the_gm(ctx, hero, thing, power, next(iter(targets), hero))
    if is_a_turn and fight.unit(hero.id)[1:]:
        ctx.say("use.the_teams_turn")
    return None


@commands.form("use/what", needs=cast.anyone, rank=1)
def ask_what_to_use(ctx: AnyContext, nothing: NothingNamed) -> Question:
    view = ctx.view
    others = [
        Choice(ctx.t("use.button.switch", name=each.name), action("use", hero=each), ctx.user)
        for each in view.owned_by(ctx.user)[1:]
    ]
    things = [(hero, *each) for hero in view.playable for each in usables.of(view, hero)]
    things.sort(key=lambda each: not each[2].is_known)
    choices = [usables.button(view, *each) for each in things]
    return Question("use.what", choices[: max(1, MOST_BUTTONS - len(others))] + others)


@commands.form("heal/with", gm=False, whole=True, private=False, pairs_up="")
def heal_with(ctx: AnyContext, remedies: Remedies, target: UsedOn = None) -> Pause | None:
    """Healing for nothing is the GM's, so a player means a skill or an item of their own."""
    things = [_owner_and_thing(ctx, name)[1:] for name in remedies]
    uses = [action("use/thing", name=name) for name in remedies]
    uses = [each.filled(target=target) for each in uses] if target else uses
    if not (things[1:] or things[0][0].is_item):
        return dispatch.run_inner(ctx, uses[0])
    labels = [ctx.t("use.button", thing=power.title) for _, power in things]
    choices = [Choice(label, use, ctx.user) for label, use in zip(labels, uses, strict=True)]
    return Question("use.what", choices[:MOST_BUTTONS])


def _owner_and_thing(ctx: AnyContext, name: str) -> tuple[AnyCharacter, Usable, Power]:
    """The thing, its power and its owner. Of several owners, one who has a turn to spend."""
    view, fight = ctx.view, ctx.scene.fight
    playable = view.playable if view.is_gm else [cast.actor(ctx), *view.playable]
    for hero in sorted(playable, key=lambda each: not (fight and fight.has_turn(each.id))):
        for thing, power in usables.of(view.known, hero):
            if thing.name == name:
                return ctx[hero.id], thing, power
    raise cast.not_carried(cast.actor(ctx), name)


def _require_able(
    ctx: AnyContext, hero: AnyCharacter, thing: Usable, *, takes_the_turn: bool
) -> None:
    fight = ctx.scene.fight
    if ctx.view.has_fallen(hero):
        raise Refusal("use.fallen", name=hero.name)
    stage.require_not_fighting_elsewhere(ctx.view, hero)
    if not ctx.system.powers.can_pay(hero.sheet, thing):
        raise Refusal("use.cannot_pay", name=hero.name)
    if takes_the_turn and fight and fight.stands(hero.id) and not fight.may_act(hero.id):
        # This refuses, in the game's own words.
        fight.spend_turn(hero.id)


def _is_it_used_up(
    ctx: AnyContext, hero: Figure, thing: Usable, power: Power, target: Figure | None
) -> Question | None:
    """A sword that is used on a bandit, or a rope on a wall, may be meant to last."""
    fight = ctx.scene.fight
    is_aimed = target and usables.are_foes(ctx.view, hero, target)
    if not thing.is_item or not (is_aimed or ctx.step.action.slots.get("says")):
        return None
    choices = [ctx.again(ctx.t("use.button.use_up", thing=power.title), sure=True)]
    attack = ctx.view.command("attack")
    needs_no_more = attack and not any(each.required for each in attack.parameters.values())
    if target and is_aimed and needs_no_more and fight and fight.stands(hero.id):
        label = ctx.t("button.attack", name=target.name)
        choices.insert(0, fights.move([hero.id], label, "attack", target=target))
    return Question("use.used_up", choices, thing=power.title)


def _targets(
    ctx: AnyContext,
    hero: AnyCharacter,
    thing: Usable,
    power: Power,
    named: AnyCharacter | None,
    *,
    has_more_to_say: bool,
) -> list[AnyCharacter] | Question:
    view = ctx.view
    if named and power.reach == "self" and named is not hero:
        raise Refusal("use.only_themselves", name=hero.name, thing=power.title)
    if named and named is not hero and named not in view.in_scene:
        raise Refusal("use.not_here", name=named.name)
    if not power.is_known:
        return [named] if named else []
    able = ctx.characters(usables.within_reach(view, hero, thing, power))
    is_for_all = power.reach in ("allies", "foes")
    if named and not is_for_all:
        able = [named] if usables.would_change(view, power, named) else []
    if not able:
        raise Refusal("use.no_use", thing=power.title)
    if named or is_for_all:
        return able
    is_care = not thing.is_item and (HP in power.restores or power.cures)
    is_open = is_care or has_more_to_say or power.reach or usables.is_hostile(thing, power)
    if able[0] is hero and not (is_open and able[1:]):
        return [hero]
    # An item is not spent on someone else unasked.
    if not able[1:] and (is_care or power.reach or usables.is_hostile(thing, power)):
        return able
    choices = [ctx.again(each.name, target=each) for each in able[:MOST_BUTTONS]]
    return Question("use.on_whom", choices, thing=power.title)


def _is_for_the_gm(
    ctx: AnyContext,
    hero: Figure,
    thing: Usable,
    power: Power,
    targets: list[AnyCharacter],
    *,
    is_told: bool,
) -> bool:
    """A player harms only a foe in a fight, and takes part in one only from within it."""
    view, fight = ctx.view, ctx.scene.fight
    if ctx.is_gm or ctx.step.approved or not power.is_known:
        return False
    is_fighting = bool(fight and fight.stands(hero.id))
    if fight and not is_fighting and any(each.id in fight.fighters for each in targets):
        return True
    others = [each for each in targets if each.id != hero.id]
    if is_told and others and not is_fighting:
        return bool(ctx.table.gm)
    hinders = power.effect and not (power.effect.helps or power.restores or power.reach)
    if not (usables.is_hostile(thing, power) or hinders):
        return False
    foes = (fight.stands(e.id) and usables.are_foes(view, hero, e) for e in others)
    return bool(others) and not (is_fighting and all(foes))


def _pay(
    ctx: AnyContext, hero: AnyCharacter, thing: Usable, power: Power, targets: list[AnyCharacter]
) -> None:
    cast.acts(ctx, hero)
    now = ctx.system.powers.pay(hero, thing)
    if thing.is_item:
        taken = stacks.take(ctx, hero, thing.name)
        left = stacks.find(ctx.system.items(hero.sheet), taken.name)
        now = " · " + (ctx.t("use.left", count=left.count) if left else ctx.t("use.the_last"))
    values = {"thing": about(hero, power.title), "now": from_sheet(hero, now)}
    if targets and targets != [hero]:
        ctx.tell("use.used_on", name=hero, targets=listed(targets), **values)
    else:
        ctx.tell("use.used", name=hero, **values)


def _apply(ctx: AnyContext, power: Power, targets: list[AnyCharacter]) -> None:
    powers = ctx.system.powers
    for pool, written in power.restores.items():
        amount = None if written == IN_FULL else _amount(ctx, written)
        for hero in targets:
            if powers.missing(hero.sheet).get(pool) or not ctx.view.sheet(hero):
                powers.restore(ctx, hero, pool, amount)
    for pool, written in power.harms.items():
        ctx.step.settled, damage = True, _amount(ctx, written)
        for hero in targets:
            powers.harm(ctx, hero, pool, damage)
    borne = [each for hero in targets for each in ctx.system.effects(hero.sheet)]
    for name in dict.fromkeys(usables.cured(power, borne)):
        effects.take_off(ctx, targets, name)
    if power.effect:
        effects.put_on(ctx, targets, power.effect)


def _amount(ctx: AnyContext, written: str) -> int:
    """Dice are rolled once, for everyone."""
    if written.isdecimal():
        return int(written)
    request = rolls_in(written)
    assert request
    return roll_and_tell(ctx, request.rolls[:1])[0].total


def _leave_to_the_gm(
    ctx: AnyContext, hero: AnyCharacter, thing: Usable, power: Power, target: AnyCharacter
) -> None:
    description = unbracketed(thing.note or thing.text.removeprefix(power.title).strip(" :"))
    if description and ctx.view.sheet(hero):
        ctx.tell("use.text", text=from_sheet(hero, description))
    if ctx.is_gm:
        return
    ctx.say("use.for_the_gm")
    if not (ctx.table.gm and ctx.system.powers.awaits_a_ruling):
        return
    ruling = action("rule_on_use", on=target.id)
    ruling.typed = ctx.t.command("use", power.title)
    waits.add_request(ctx, hero.id, ruling, if_denied=action("give_back", hero=hero, thing=thing))


@commands.add("rule_on_use")
def rule_on_use(ctx: AnyContext, on: int = 0) -> None:
    """The GM's yes changes no number, which matters if the thing was meant to heal someone."""
    target = ctx.view.figure(on)
    sheet = ctx.view.sheet(target) if target and not target.is_foe else None
    if target and sheet and (lost := ctx.system.powers.missing(sheet).get(HP)):
        ctx.say("use.heals_nothing_yet", name=target)
        for amount in range(1, min(lost, _MOST_HEALING_OFFERED) + 1):
            healing = action("heal_by_ruling", hero=target, amount=amount)
            ctx.offer(Choice(f"💚 {target.name} +{amount}", healing))


@commands.add("heal_by_ruling", gm=True)
def heal_by_ruling(ctx: AnyContext, hero: AnyCharacter, amount: int) -> None:
    ctx.system.powers.restore(ctx, hero, HP, amount)


@commands.add("give_back")
def give_back(ctx: AnyContext, hero: AnyCharacter, thing: Usable) -> None:
    """A use that the GM does not allow costs nothing."""
    if thing.is_item:
        stacks.put(ctx.system.items(hero.sheet), ctx.system.powers.item_type(thing.name))
        ctx.system.check_limits(hero.sheet)
        ctx.tell("use.item_back", name=hero, thing=about(hero, thing.text))
    elif thing.cost:
        now = from_sheet(hero, ctx.system.powers.refund(hero, thing))
        ctx.tell("use.cost_back", name=hero, now=now)
