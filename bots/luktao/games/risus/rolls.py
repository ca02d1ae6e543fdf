"""Rolling a cliché, alone or against a target number."""

from msgspec.structs import replace

from luktao.games.risus import checking, combat, menus, options, shorthand, slots, wording
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.shorthand import AS_USUAL, Manner
from luktao.games.risus.wishes import ANY, Wish
from luktao.play import cast, checks, effects, fights
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.reading.slots import All, Says
from luktao.slots.characters import Challenged
from luktao.slots.check_labels import Labelled, MentionedCheck, PickedCheck
from luktao.slots.check_text import is_another_check
from luktao.table.actions import Action, Choice, action
from luktao.table.figure import Figure
from luktao.table.game import Character
from luktao.telling.phrases import about, from_sheet, phrase, shown
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal
from luktao_rules.risus import rolling
from luktao_rules.risus.scene import Check
from luktao_rules.risus.scoring import SUM
from luktao_rules.risus.sheet import Cliche, Sheet
from luktao_rules.scene import Target, target_of

commands = Commands("risus", spotters=[shorthand.spot])

ROLL = action("roll/cliche")
_CLICHES_SHOWN = 8


@commands.form("roll/cliche", needs=slots.has_a_sheet)
@commands.form("try/cliche")
def roll_cliche(
    ctx: Ctx,
    using: slots.NamedWish,
    hero: slots.Roller = None,
    target: slots.Target = None,
    says: Says = "",
    check: MentionedCheck = None,
    manner: Manner = AS_USUAL,
) -> Question | None:
    view = ctx.view
    able = ctx.characters([*slots.rollers(view), *sorted(view.playable, key=view.has_fallen)])
    hero = hero or next(filter(using.suits, able), None) or cast.actor(ctx)
    again = ROLL.filled(hero=hero, target=target, says=says, check=check)
    again = again.filled(manner=manner) if manner.prefix else again
    if (named := using.cliche_of(view, hero)) is None:
        return Question("roll.what", ways_to_meet(view, hero, again, using), name=hero)
    if not named and hero not in slots.to_defend(view):
        raise Refusal("risus.roll.no_dice_left", cliche=hero.name)
    move = using.move(ctx, hero, named)
    cliche = hero.sheet.find(move.cliche)
    if cliche and view.sheet(hero) and using.rating not in (None, cliche.dice):
        ctx.say("risus.roll.stored_differs", cliche=str(cliche), typed=using.rating or 0)
    is_attacked = target is None and hero in slots.to_defend(view)
    if is_attacked and not (cliche and manner.changes(options.scoring(view), cliche.sides)):
        combat.answer(ctx, hero, move, says)
        return None
    if is_attacked:
        raise Refusal("risus.roll.defend_as_usual", line=ctx.t.command("defend", move.cliche))
    check = _check_it_can_meet(ctx, manner, check)
    met = checking.meant(ctx, hero.id, move.cliche, target, check, again.filled(using=using))
    if isinstance(met, Question):
        return met
    if met and hero.id in met.judged and (move.pump or move.lucky or move.quest):
        anyway = again.filled(using=using, check=checks.NO_CHECK)
        choice = Choice(ctx.t("check.button.none"), anyway, ctx.user)
        return Question("risus.check.boost_too_late", [choice], name=hero)
    cast.acts(ctx, hero)
    _roll_alone(ctx, hero, move, target, says, met, manner)
    fight = ctx.scene.fight
    if fight and fight.has_turn(hero.id) and not (target or met or view.secretly):
        ctx.say("risus.roll.no_attack", line=ctx.t.command("attack", move.cliche))
    return None


@commands.form("roll/own", rank=-1)
def roll_own(
    ctx: Ctx, using: slots.OnlyTheirCliche, says: Says = "", manner: Manner = AS_USUAL
) -> Question | None:
    """A fast path for `/roll Cook`, which skips the search for dice, boosts and gear."""
    return roll_cliche(ctx, using, says=says, manner=manner)


@commands.add("own_cliche", private=True)
def own_cliche(ctx: Ctx, using: slots.PointedAt = ANY) -> Question | None:
    return roll_cliche(ctx, using)


@commands.form("roll/boosts", needs=slots.has_a_sheet, rank=2)
def ask_for_a_cliche(
    ctx: Ctx, using: slots.BoostsAlone, target: slots.Target = None, says: Says = ""
) -> Question:
    """`pump 2` typed without a cliché still counts once one is tapped."""
    hero, newest = slots.rollers(ctx.view)[0], checks.in_play(ctx.scene)[-1:]
    has_tried = any(hero.id in e.judged and not checks.is_left_behind(ctx.view, e) for e in newest)
    if has_tried and not target and not any(e.is_open_to(hero.id) for e in ctx.scene.checks):
        raise Refusal("risus.check.boost_too_late", name=hero.name)
    choices = menus.cliches(ctx.view, hero, ROLL.filled(target=target, says=says), using)
    message = "roll.not_on_sheet" if says else "risus.roll.what_with_a_boost"
    return Question(message, choices, name=hero, typed=one_line(says, 40))


@commands.form("roll/unstored")
@commands.form("try/unstored")
def roll_unstored(
    ctx: Ctx,
    roll: slots.UnstoredRoll,
    says: Says = "",
    check: MentionedCheck = None,
    manner: Manner = AS_USUAL,
) -> Question | None:
    """A cliché that is on no sheet rolls as it is typed, so that a group needs no set-up."""
    mine, stand_in = ctx.view.own, speaker_with_only(ctx, roll.cliche)
    sheet = stand_in.sheet
    sheet.effects = effects.on(ctx.view, mine) if mine and not ctx.is_gm else []
    sheet.lucky_shots = int(roll.wish.lucky and not mine)
    move, again = roll.wish.move(ctx, stand_in, roll.cliche.name), ctx.step.action
    check = _check_it_can_meet(ctx, manner, check)
    met = checking.meant(ctx, stand_in.id, move.cliche, roll.target, check, again)
    if isinstance(met, Question):
        return met
    _roll_alone(ctx, stand_in, move, roll.target, says, met, manner)
    if mine and not ctx.is_gm:
        ctx.say("risus.roll.not_stored", name=mine)
    return None


def speaker_with_only(ctx: Ctx, cliche: Cliche) -> Hero:
    """The speaker, as if that were their whole sheet."""
    mine, sheet, name = ctx.view.own, Sheet([cliche]), shown(cast.speaker_name(ctx))
    sheet.check_limits()
    return Character(id=mine.id if mine else 0, name=name, owner=ctx.user, sheet=sheet)


def _check_it_can_meet(ctx: Ctx, manner: Manner, check: int | None) -> int | None:
    """A roll whose prefix scores it another way than the table does meets no check."""
    return check if manner.counts_under(options.scoring(ctx.view)) else checks.NO_CHECK


def _roll_alone(
    ctx: Ctx,
    hero: Hero,
    move: rolling.Move,
    target: int | None,
    says: str,
    check: Check | None,
    manner: Manner,
) -> None:
    move.fit, scoring = "ordinary", manner.scored(options.scoring(ctx.view))
    rolling.check(hero.sheet, move)
    if target is not None:
        scoring.check_target(target)
    hand = rolling.paid_hand(hero.sheet, move)
    hand = replace(hand, sides=manner.sides) if manner.sides else hand
    pools = range(2 if manner.keep else 1)
    throws = [rolling.throw(hand, ctx.die, scoring, helping=manner.helping) for _ in pools]
    ctx.tell_heading("roll.header", name=hero)
    ctx.narrate(says)
    dice = about(hero, wording.hand_text(ctx, hand))
    for thrown in throws:
        wording.tell_throw(
            ctx, phrase(manner.prefix, dice) if manner.prefix else dice, thrown, scoring
        )
    total = (min if manner.keep < 0 else max)(each.total for each in throws)
    if manner.keep:
        ctx.tell_throw(
            "risus.throw.worse" if manner.keep < 0 else "risus.throw.better", "", "", total
        )
    checking.judge(ctx, hero, move.cliche, total, target, check)
    if move.pump:
        now = about(hero, str(hero.sheet.find(move.cliche)))
        ctx.tell("risus.pump.cost", dice=move.pump, now=now)
    for left in wording.left_after(ctx, hero, move):
        if ctx.view.sees_secrets or not hero.veiled:
            ctx.tell("risus.roll.leaves", changes=from_sheet(hero, left))


@commands.add("check", "gm", gm=True, private=True, picks_game=True, lists=is_another_check)
def check(
    ctx: Ctx,
    target: slots.TargetNumber,
    heroes: Challenged = None,
    everyone: All = False,
    says: Says = "",
    setup: Labelled = checks.PLAIN,
) -> None:
    scoring = options.scoring(ctx.view)
    ways = [Target(target=each) for each in [way.difficulty for way in setup.ways] or [target]]
    for way in ways:
        scoring.check_target(way.target)
    checks.begin(ctx, checks.set_up(ctx, ways, setup, heroes or [], everyone), says)
    if scoring is not SUM and max(way.target for way in ways) > max(scoring.targets):
        ctx.say("risus.check.usual_targets", least=min(scoring.targets), most=max(scoring.targets))


@commands.add("try", "play", everyday_word=True, needs=checks.require_open)
def try_(ctx: Ctx, check: PickedCheck = None, says: Says = "") -> Question | None:
    """What the button under a target number runs, for whoever taps it."""
    hero, scene = cast.actor(ctx), ctx.scene
    met: Check | Question | None
    if check:
        met = checks.find(scene, check)
    else:
        met = checks.meant(ctx, hero.id, scene.checks, action("try", says=says), may_be_none=False)
    if isinstance(met, Question):
        return met
    if not (met and met.is_open_to(hero.id)):
        raise Refusal("risus.check.not_for_you", name=hero.name)
    sheet = ctx.view.sheet(hero)
    if sheet and not any(met.ways_for(hero.id, each.name) for each in sheet.cliches):
        raise checks.no_way(ctx.view, met)
    return roll_cliche(ctx, ANY, hero, says=says, check=met.id)


def moves_for(view: View, hero: Figure, check: Check) -> list[Choice]:
    return ways_to_meet(view, hero, ROLL.filled(check=check.id))


def ways_to_meet(view: View, hero: Figure, roll: Action = ROLL, wish: Wish = ANY) -> list[Choice]:
    sheet = view.sheet(hero)
    if not sheet or not sheet.usable():
        return [fights.move([hero.id], view.t("button.pass"), "pass")]
    boosts = [] if wish.is_boosted else menus.best_boosted(view, hero, roll)
    choices = menus.cliches(view, hero, roll, wish)[:_CLICHES_SHOWN] + boosts
    check = next((e for e in view.scene.checks if e.id == roll.slots.get("check")), None)
    if check:
        choices.sort(key=lambda each: each.action.slots["using"].cliche != check.label)
    if not check or all(way.is_general for way in check.ways):
        return choices
    targets = [target_of(check, hero.id, each.action.slots["using"].cliche) for each in choices]
    able = [
        replace(e, label=f"{e.label} 🎯{n}") for e, n in zip(choices, targets, strict=True) if n
    ]
    return able or [fights.move([hero.id], view.t("button.pass"), "pass")]
