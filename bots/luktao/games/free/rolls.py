"""Short ways to roll from a sheet. The dice grammar does the rest."""

from luktao.games.free import modifiers
from luktao.games.free.check_slots import Check, Tapped, WithABonus
from luktao.games.free.rolling_slots import (
    AimedRoll,
    Damage,
    NamedRoll,
    NpcsRolls,
    Pool,
    Target,
    TheirRoll,
    attacks,
)
from luktao.games.free.slots import npc_rolled_for
from luktao.games.free.upkeep import Ctx, Hero
from luktao.play import cast, dispatch, fights
from luktao.play.pauses import Pause, Question
from luktao.reading.commands import Commands
from luktao.slots.rolls import names_for, rolls_in
from luktao.table.actions import Action, Choice, action
from luktao.table.facts import Text
from luktao.telling.phrases import from_sheet, listed, phrase
from luktao_rules.refusal import Refusal

commands = Commands("free")

_MOST_OFFERED = 8


def buttons(hero: Hero) -> list[Choice]:
    return [fights.move([hero.id], e.name, "roll/saved", name=e.name) for e in hero.sheet.rolls]


def d20_button(hero: Hero, label: str, modifier: str = "") -> Choice:
    return fights.move([hero.id], label, "roll/d20", text=f"1d20+{modifier}".rstrip("+"))


@commands.form("roll/d20", rank=2)
def roll_d20(ctx: Ctx, text: Tapped, says: str = "") -> Pause | None:
    if not (request := rolls_in(f"{text} {says}", names_for(ctx.view))):
        raise Refusal("tap.stale")
    dice, *more = request.rolls
    return dispatch.run_inner(ctx, action("roll/dice", dice=dice, more=more, says=request.says))


@commands.form("roll/check")
def check(ctx: Ctx, roll: Check) -> Pause | None:
    """A modifier alone, on a sheet that shows which die it is for."""
    return dispatch.run_inner(ctx, roll)


@commands.form("roll/restated", rank=-1)
def check_with_its_bonus(ctx: Ctx, roll: WithABonus) -> Pause | None:
    return check(ctx, roll)


@commands.add("attack", "play", needs=cast.anyone)
def attack(
    ctx: Ctx, roll: TheirRoll, target: Target = None, more_targets: list[Hero] | None = None
) -> Pause | None:
    """Only a roll with a target. It harms nobody until someone says so."""
    targets = _aim(ctx, target, more_targets)
    if roll.command == "roll":
        return _with_what(ctx, roll)
    ctx.page.shows_waits = True
    if targets:
        whom = listed(map(_with_armour, targets))
        ctx.tell("free.attacks", name=cast.speaker_name(ctx), target=whom)
    return dispatch.run_inner(ctx, roll)


@commands.form("use/roll", private=False, needs=cast.anyone, rank=-1)
def use_roll(
    ctx: Ctx, roll: NamedRoll, target: Target = None, more_targets: list[Hero] | None = None
) -> Pause | None:
    """To use a weapon or a spell is to roll it."""
    _aim(ctx, target, more_targets)
    return dispatch.run_inner(ctx, roll)


@commands.form("roll/aimed", rank=-1)
def roll_aimed(
    ctx: Ctx, roll: AimedRoll, target: Hero | None = None, more_targets: list[Hero] | None = None
) -> Pause | None:
    return use_roll(ctx, roll, target, more_targets)


@commands.form("roll/damage", rank=-2)
def roll_damage(ctx: Ctx, roll: Damage) -> Pause | None:
    return use_roll(ctx, roll, more_targets=[ctx[who] for who in ctx.step.targets])


@commands.form("roll/for_npc", rank=-1)
def roll_for_npcs(ctx: Ctx, rolls: NpcsRolls) -> Pause | None:
    return next(filter(None, (dispatch.run_inner(ctx, each) for each in rolls)), None)


@commands.form("use/pool", private=False, whole=True, needs=cast.anyone)
def use_pool(ctx: Ctx, name: Pool) -> Pause | None:
    return dispatch.run_inner(ctx, action("count", name=name, sign="-", amount=1))


def _aim(ctx: Ctx, target: Hero | None, more: list[Hero] | None) -> list[Hero]:
    """Set who rolls in this step, and at whom. Returns each target once."""
    if npc := npc_rolled_for(ctx.view):
        ctx.step.actor = npc.id
    targets = {each.id: each for each in (target, *(more or ())) if each}
    ctx.step.targets = list(targets)
    return list(targets.values())


def _with_what(ctx: Ctx, unnamed: Action) -> Pause | None:
    view = ctx.view
    if not (sheet := view.own and view.sheet(view.own)) or not sheet.rolls:
        return dispatch.run_inner(ctx, unnamed)
    says = unnamed.slots.get("unknown", "")
    rolls = {each.name: each for each in (*attacks(sheet), *sheet.rolls)}
    choices = [ctx.again(e, roll=action("roll/saved", name=e, says=says)) for e in rolls]
    if view.own.npc and not choices[1:]:
        return dispatch.run_inner(ctx, choices[0].action)
    return Question("free.attack_with", choices[:_MOST_OFFERED], name=cast.speaker_name(ctx))


def _with_armour(target: Hero) -> Text:
    armour = modifiers.as_they_stand(target.sheet).armour
    return phrase(target, from_sheet(target, f" ({armour.name} {armour.value})") if armour else "")
