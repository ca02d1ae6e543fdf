"""Rolling any dice, and saving a roll or a list under a name."""

from luktao.commands.picking import pick_from_saved
from luktao.play import cast, checks, dispatch, saved_rolls
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.pauses import Pause, Question
from luktao.play.rolls import COMMON_DICE, roll_and_tell
from luktao.reading.commands import Commands
from luktao.reading.slots import Says
from luktao.slots.again import LastRoll
from luktao.slots.claiming import set_aside
from luktao.slots.dice import (
    Dice,
    DiceAfterWords,
    Modifier,
    SavedName,
    dice_only,
    spot_rolls,
)
from luktao.slots.inner import PercentileCheck
from luktao.slots.rolls import is_a_roll, names_for, rolls_in
from luktao.slots.saving import ExactSavedName, NewSaved
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.text.fold import one_line
from luktao_rules.dice.expression import Expression
from luktao_rules.refusal import Refusal
from luktao_rules.scene import target_of

commands = Commands(spotters=[spot_rolls])

_SAVED_OFFERED = 4


@commands.form("roll/dice")
def roll_dice(
    ctx: AnyContext,
    dice: Dice,
    more: tuple[Expression, ...] = (),
    target: int = 0,
    says: str = "",
    check: int | None = None,
) -> Question | None:
    met = None if target or more else checks.for_plain_dice(ctx, dice, says, check)
    if isinstance(met, Question):
        return met
    result, *others = roll_and_tell(ctx, [dice, *more], says)
    if (needed := target_of(met, 0) if met else target) and not others:
        checks.tell_verdict(ctx, result.total, needed, met)
    return None


@commands.form("roll/labelled", rank=1)
def roll_after_words(
    ctx: AnyContext, dice: DiceAfterWords, more: tuple[Expression, ...] = (), says: str = ""
) -> Question | None:
    return roll_dice(ctx, dice, more, says=says)


def _has_names(view: AnyView) -> None:
    if not (view.saved or view.system.dice_names(view.known)):
        raise Refusal("save.usage")


@commands.form("roll/saved", needs=_has_names)
def roll_saved(
    ctx: AnyContext, name: SavedName, modifier: Modifier = "", target: int = 0, says: Says = ""
) -> Question | None:
    names = names_for(ctx.view)
    if name not in names:
        pick_from_saved(ctx, name)
        return None
    # In a roll, digits are a number, even if something was saved under them.
    text = names[name] if name.isdecimal() else name
    if not (request := rolls_in(f"{text}{modifier} {says}", names)):
        raise Refusal("tap.stale")
    return roll_dice(ctx, request.rolls[0], tuple(request.rolls[1:]), target, request.says)


@commands.form("roll/again")
def roll_again(ctx: AnyContext, roll: LastRoll) -> Pause | None:
    return dispatch.run_inner(ctx, roll)


@commands.add("roll", "dice", private=True)
def ask_what_to_roll(ctx: AnyContext, unknown: Says = "") -> Question:
    view = ctx.view
    hero = view.with_sheet(view.own) if view.own else None
    on_sheet = ctx.system.roll_choices(hero) if hero else []
    for choice in on_sheet:
        choice.action = choice.action.filled(says=unknown)
    saved = [name for name in view.listed_saved if name not in [each.label for each in on_sheet]]
    others = {name: action("roll/saved", name=name) for name in saved[:_SAVED_OFFERED]}
    for text in ctx.system.usual_dice(hero.sheet) if hero and on_sheet else COMMON_DICE:
        others[text] = action("roll/dice", dice=dice_only(text))
    choices = on_sheet + [Choice(label, each, ctx.user) for label, each in others.items()]
    if unknown and not view.own and set_aside(view):
        # They are rolling from a sheet that was removed, and this says how to have it back.
        cast.acting(view)
    message = "roll.what" if not unknown else "roll.not_on_sheet" if on_sheet else "roll.unknown"
    if unknown and ctx.system.dice_names(view):
        message = "roll.no_such_name"
    return Question(message, choices, name=cast.speaker_name(ctx), typed=one_line(unknown, 40))


@commands.add("cc", "dice", private=True)
def check_a_skill(ctx: AnyContext, roll: PercentileCheck) -> Pause | None:
    return dispatch.run_inner(ctx, roll)


@commands.add("save", "dice", private=True, takes_lines=True)
def save(ctx: AnyContext, new: NewSaved = None) -> None:
    if new is None:
        if not ctx.view.listed_saved:
            raise Refusal("save.usage")
        saved_rolls.show_all(ctx)
        return
    if len(new.content) > limits.SAVED_ROLL:
        raise Refusal("save.too_long", name=limits.NAME, most=limits.SAVED_ROLL)
    saved_rolls.keep(ctx, new.name, new.content)
    ctx.say("save.done", name=new.name, text=one_line(new.content, 80))
    saved_rolls.say_how_to_use(ctx, "roll" if is_a_roll(new.content) else "pick", new.name)


@commands.form("save/drop", keywords=("drop", "off"), whole=True)
def drop_saved(ctx: AnyContext, name: ExactSavedName) -> None:
    saved_rolls.drop(ctx.me, name)
    ctx.say("save.dropped", name=name)
