"""Rolling a cliché, alone or against a target number."""

import re

from luktao.engine import cast, fights
from luktao.engine.command import Feature, Fit, Reading
from luktao.engine.signals import Ask
from luktao.engine.system import Wait
from luktao.games.risus import combat, menus, views
from luktao.games.risus.grammar import RATING, rated_cliche
from luktao.games.risus.options import Options
from luktao.games.risus.views import Ctx, Hero
from luktao.table import limits
from luktao.table.game import Character
from luktao.table.records import Choice
from luktao.text.args import Args, without_particles
from luktao.text.fold import name_key, plain
from luktao.text.terms import Flag, Names, Number
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.risus import rolling
from luktao_rules.risus.scene import Check
from luktao_rules.risus.sheet import Cliche, Sheet

feature = Feature("help.risus")

_RATED = re.compile(rf"(?P<name>\S.{{0,{limits.NAME - 1}}}?) ?{RATING.pattern}", re.ASCII)
_POINTED_AT = re.compile(rf">([^<>]{{1,{limits.NAME}}}[)\]]) ?<")
_PLAIN_D6 = re.compile(r"[0-9]+d6")
_GUIDE = (5, 10, 15, 20, 30)


@feature.spotter
def _spot_habits(line: str) -> list[Reading]:
    """`!นักเขียน(3)` and `>นักสืบ(4)<`, which Thai players typed before there was a bot."""
    if ")" not in line and "]" not in line and "）" not in line:
        return []
    line = plain(line).strip()
    if line.startswith("!"):
        rated = line[1:2].isalnum() and _RATED.match(line, 1)
        return [Reading("roll", line[1:], Fit.GLUED)] if rated else []
    return [Reading("own_cliche", each, Fit.WHOLE) for each in _POINTED_AT.findall(line)]


@feature.command("own_cliche", None, private=True)
def own_cliche(ctx: Ctx) -> None:
    rated, hero = _RATED.fullmatch(ctx.args.text), cast.own(ctx)
    if rated and hero and _stored(hero, rated["name"]):
        roll(ctx)


def _stored(hero: Hero, name: str) -> Cliche | None:
    return next((c for c in hero.sheet.cliches if name_key(c.name) == name_key(name)), None)


def roll(ctx: Ctx) -> bool:
    mine = cast.own(ctx)
    awaited = _awaited(ctx)
    heroes = [*awaited, *filter(None, [mine])]
    rated = _RATED.match(plain(ctx.args.text))
    if rated and not any(_stored(hero, rated["name"]) for hero in heroes):
        return _roll_unstored(ctx, rated)
    options, stated = Options(ctx, heroes), Number(after="tn")
    narration = ctx.args.read_part(ctx.args.text, *options.terms, stated)
    if not options.cliche.value and not (options.none and awaited):
        return not ctx.step.acting and _roll_for_another(ctx)
    ctx.args.accept(narration)
    hero = next(filter(options.suits, heroes))
    move = options.move(options.chosen(hero) or "")
    if options.rating.value and (cliche := hero.sheet.find(move.cliche)):
        typed = rated_cliche(cliche.name, options.rating.value)
        if typed.dice != cliche.dice:
            ctx.say("risus.roll.stored_differs", cliche=str(cliche), typed=typed.dice)
    _roll_stored(ctx, hero, move, stated.value, narration)
    return True


def _roll_for_another(ctx: Ctx) -> bool:
    """The speaker's other character, or the GM's NPC, by its name or by its cliché."""
    playable = sorted(cast.playable(ctx), key=ctx.system.fallen)
    owners = {each.name: hero for hero in reversed(playable) for each in hero.sheet.cliches}
    named, owner = Names(cast.by_name(ctx, playable), exact=True), Names(owners, exact=True)
    Args(ctx.args.text).read(named, owner)
    hero = named.value or owner.value
    if hero is None:
        return False
    ctx.step.acting, options, stated = hero.id, Options(ctx, [hero]), Number(after="tn")
    named = Names(named.named, exact=True)
    narration = ctx.args.read(named, *options.terms, stated)
    cliche = options.chosen(hero)
    if not cliche:
        raise Ask("roll.what", _ways_to_meet(ctx, hero), name=hero.name)
    _roll_stored(ctx, hero, options.move(cliche), stated.value, narration)
    return True


def _roll_stored(
    ctx: Ctx, hero: Hero, move: rolling.Move, target: int | None, narration: str
) -> None:
    if target is None and hero in _awaited(ctx):
        combat.answer(ctx, hero, move, narration)
        return
    cast.acts(ctx, hero)
    _roll_alone(ctx, hero, move, target, narration)
    fight = ctx.scene.fight
    if fight and fight.has_turn(hero.id) and not (target or ctx.scene.check or ctx.step.secret):
        ctx.say("risus.roll.no_attack", line=ctx.t.command("attack", move.cliche))


def _awaited(ctx: Ctx) -> list[Hero]:
    return [] if ctx.step.secret else combat.awaited_defenders(ctx)


def _roll_unstored(ctx: Ctx, rated: re.Match[str]) -> bool:
    """A cliché that is on no sheet rolls as it is typed, so that a group needs no set-up."""
    ctx.args.accept(rated.string[rated.end() :])
    mine, sheet = cast.own(ctx), Sheet([rated_cliche(rated["name"], rated)])
    stand_in = Character(mine.id if mine else 0, cast.speaker_name(ctx), sheet)
    options, stated = Options(ctx, [stand_in]), Number(after="tn")
    narration = ctx.args.read(*options.boosts, stated)
    sheet.check_limits()
    sheet.lucky_shots = int(bool(options.lucky) and not mine)
    _roll_alone(ctx, stand_in, options.move(rated["name"]), stated.value, narration)
    if mine and not ctx.is_gm:
        ctx.say("risus.roll.not_stored", name=mine.name)
    return True


def _roll_alone(
    ctx: Ctx, hero: Hero, move: rolling.Move, target: int | None, narration: str
) -> None:
    move.fit = "ordinary"
    rolling.check(hero.sheet, move)
    check = None if ctx.step.secret or target is not None else ctx.scene.check
    if target is not None:
        rolling.check_target(target)
    thrown = rolling.roll(hero.sheet, move, ctx.die)
    ctx.tell("roll.header", name=hero.name, number=ctx.next_roll())
    views.echo(ctx, narration)
    views.tell_throw(ctx, thrown)
    if check and check.is_open_to(hero.id):
        target = check.target
        check.judged += [hero.id] if hero.id else []
    elif check and hero.id in check.judged:
        ctx.say("risus.check.already_judged")
    if target:
        ctx.tell("check.passed" if thrown.total >= target else "check.failed", target=target)
    spent = [str(hero.sheet.find(move.cliche))] if move.pump else []
    spent += [views.luck(ctx, hero.sheet)] if move.lucky and cast.may_read(ctx, hero) else []
    if spent:
        ctx.tell("risus.roll.leaves", changes=" · ".join(spent))


def difficulty(ctx: Ctx, notation: str) -> int | None:
    """People who keep their sheets on paper roll plain d6s."""
    check = ctx.scene.check
    if check and not check.named and _PLAIN_D6.fullmatch(notation) and not cast.own(ctx):
        return None if ctx.step.secret else check.target
    return None


@feature.command("check", "gm", gm=True, picks_system=True)
def check(ctx: Ctx) -> None:
    target, off, everyone = Number(), Flag("off"), Flag("all")
    named = Names(cast.by_name(ctx), limits.CHARACTERS, exact=True)
    label = ctx.args.read(named, target, off, everyone)
    words, _, last = without_particles(label).rpartition(" ")
    if not target and last.isdecimal() and not Args(last).read(target):
        label = words
    if off:
        if ctx.scene.check is None:
            raise NothingToActOn("check.none_open")
        ctx.scene.check = None
        ctx.tell("check.closed")
        return
    if target.value is None:
        choices = [
            Choice(ctx.t(f"risus.check.guide.{each}"), ctx.t.command("check", each, ctx.args.text))
            for each in _GUIDE
        ]
        raise Ask("risus.check.how_hard", choices)
    rolling.check_target(target.value)
    heroes = [each for each in cast.in_scene(ctx) if not each.npc] if everyone else named.values
    for hero in heroes:
        cast.summon(ctx, hero)
    ctx.scene.check = Check(ctx.game.next_id(), target.value, list({h.id: h for h in heroes}))
    ctx.tell("risus.check.opened", target=target.value)
    ctx.echo(label)
    if not heroes:
        ctx.offer(*fights.while_waiting(_key(ctx.scene.check), [ctx.button("button.roll", "try")]))


@feature.command("try", "play", wary=True)
def try_(ctx: Ctx) -> None:
    """What the button under a target number runs, for whoever taps it."""
    if ctx.scene.check is None:
        raise NothingToActOn("check.none_open")
    if ctx.args.text and roll(ctx):
        return
    hero = cast.actor(ctx)
    if not ctx.scene.check.is_open_to(hero.id):
        raise Refusal("risus.check.not_for_you", name=hero.name)
    usable = hero.sheet.usable()
    if not usable:
        raise Refusal("risus.roll.no_dice_left", cliche=hero.name)
    if len(usable) > 1:
        raise Ask("roll.what", _ways_to_meet(ctx, hero), name=hero.name)
    cast.acts(ctx, hero)
    _roll_alone(ctx, hero, rolling.Move(usable[0].name), None, "")


def _ways_to_meet(ctx: Ctx, hero: Hero) -> list[Choice]:
    usable = hero.sheet.usable()
    if not usable or not cast.may_read(ctx, hero):
        return [fights.move(ctx, [hero.id], ctx.t("button.pass"), "pass")]
    return menus.cliches(ctx, hero, "roll")[:8] + menus.boosts(ctx, hero, usable[0].name, "roll")


def _key(check: Check) -> str:
    return f"check {check.id}"


def tidy_check(ctx: Ctx) -> None:
    check = ctx.scene.check
    if check and check.named and not any(map(check.is_open_to, ctx.game.characters)):
        ctx.scene.check = None


def waits(ctx: Ctx) -> list[Wait]:
    check = ctx.scene.check
    if check is None:
        return []

    def wait_for(hero: Hero) -> Wait:
        def let_it_go() -> None:
            check.judged.append(hero.id)
            ctx.tell("check.skipped", name=hero.name)

        key = f"{_key(check)} {hero.id}"
        return Wait(
            key, "wait.check", hero.name, [hero], lambda: _ways_to_meet(ctx, hero), let_it_go
        )

    awaited = [ctx[who] for who in check.named if who in ctx.game.characters]
    invitation = Wait(_key(check), "wait.check", "", [], list)
    return [invitation, *(wait_for(hero) for hero in awaited if check.is_open_to(hero.id))]
