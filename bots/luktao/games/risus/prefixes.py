"""A roll with one of the prefixes of the Thai Risus community's bot, such as `s!` or `^!`."""

from msgspec import convert

from luktao.games.risus import advancing, options, rolls, slots
from luktao.games.risus.aliases import Ctx
from luktao.games.risus.shorthand import Manner
from luktao.games.risus.wishes import Wish
from luktao.play import cast, checks, dispatch, house_rules
from luktao.play.pauses import Pause
from luktao.reading.commands import Commands
from luktao.table.actions import Action, action
from luktao.telling.phrases import shown
from luktao_rules.refusal import Refusal
from luktao_rules.risus import advancement
from luktao_rules.risus.sheet import Cliche

commands = Commands("risus")


@commands.form("roll/prefixed")
def prefixed_roll(ctx: Ctx, prefixed: slots.PrefixedRoll) -> Pause | None:
    manner, roll = prefixed.manner, prefixed.roll
    if manner.advancing:
        return _advance(ctx, roll)
    pause = dispatch.run_inner(ctx, roll.filled(manner=manner))
    if not pause and checks.in_play(ctx.scene) and not ctx.in_secret:
        _say_if_it_met_no_check(ctx, manner)
    return pause


def _say_if_it_met_no_check(ctx: Ctx, manner: Manner) -> None:
    if manner.scored(scoring := options.scoring(ctx.view)) is not scoring:
        ctx.say("risus.roll.other_scoring")
        value = options.SCORING.names.index(manner.scoring)
        ctx.offer(house_rules.turning_on(ctx.t, options.SCORING, value))


def _advance(ctx: Ctx, roll: Action) -> Pause | None:
    """`^!` needs the GM's grant for a cliché on a sheet. Any other rolls, and changes nothing."""
    if "roll" in roll.slots:
        _try_out(ctx, convert(roll.slots["roll"]["cliche"], Cliche))
        return None
    name = convert(roll.slots["using"], Wish).cliche or ""
    owners = (ctx[each.id] for each in ctx.view.playable if ctx.view.sheet(each))
    if not (hero := next((each for each in owners if each.sheet.find(name)), None)):
        raise Refusal("risus.advance.not_granted", name=shown(cast.speaker_name(ctx)))
    ctx.step.actor = hero.id
    return dispatch.run_inner(ctx, action("advance", cliche=name))


def _try_out(ctx: Ctx, cliche: Cliche) -> None:
    stand_in = rolls.speaker_with_only(ctx, cliche)
    funky = options.is_on(ctx.view, options.FUNKY)
    advancing.tell_attempts(ctx, stand_in, [advancement.attempt(cliche, ctx.die, funky=funky)])
    if mine := ctx.view.own:
        ctx.say("risus.roll.not_stored", name=mine)
