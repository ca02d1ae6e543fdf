"""Rolling a cliché, alone or against a target number."""

import re
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from luktao.games.risus import combat, menus, wording
from luktao.games.risus.grammar import RATING, rated_cliche
from luktao.games.risus.wishes import ANY, Wish, WishTerms, wish_of
from luktao.games.risus.wording import Ctx, Hero, View
from luktao.play import cast, checks, fights
from luktao.play.naming import by_name
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.reading.messages import Candidate, Proof
from luktao.reading.scanner import without_particles
from luktao.reading.slots import All, Menu, Says, Slot, Typed
from luktao.reading.terms import Names, Number
from luktao.table import limits
from luktao.table.actions import Action, Choice, action
from luktao.table.facts import Text
from luktao.table.figure import Figure
from luktao.table.game import Character
from luktao.telling.phrases import about, from_sheet, joined, shown
from luktao.text.fold import name_key, one_line, plain
from luktao_rules.dice.parse import parse
from luktao_rules.refusal import Refusal
from luktao_rules.risus import rolling
from luktao_rules.risus.scene import Check
from luktao_rules.risus.sheet import Cliche, Sheet

commands = Commands("risus")

ROLL = action("roll/cliche")

_RATED = re.compile(rf"(?P<name>\S.{{0,{limits.NAME - 1}}}?) ?{RATING.pattern}", re.ASCII)
_POINTED_AT = re.compile(rf">([^<>]{{1,{limits.NAME}}}[)\]]) ?<")
_PLAIN_D6 = re.compile(r"[0-9]+d6")
_GUIDE = (5, 10, 15, 20, 30)

Target = Annotated[int | None, Slot(lambda view: Number(after="tn"))]


@commands.spotter
def _spot_habits(line: str) -> list[Candidate]:
    """`!นักเขียน(3)` and `>นักสืบ(4)<`, which Thai players typed before there was a bot."""
    if ")" not in line and "]" not in line and "）" not in line:
        return []
    line = plain(line).strip()
    if line.startswith("!"):
        rated = line[1:2].isalnum() and _RATED.match(line, 1)
        return [Candidate("roll", line[1:], Proof.GLUED)] if rated else []
    return [Candidate("own_cliche", each, Proof.WHOLE) for each in _POINTED_AT.findall(line)]


def _awaited(view: View) -> list[Figure]:
    return [] if view.secretly else combat.awaited_defenders(view)


def _rollers(view: View) -> list[Figure]:
    return [*_awaited(view), *filter(None, [view.own])]


def _has_a_sheet(view: View) -> None:
    if not _rollers(view):
        raise Refusal("character.nobody")


def _has_cliche(view: View, heroes: list[Figure], name: str) -> bool:
    sheets = filter(None, map(view.known.sheet, heroes))
    return any(name_key(c.name) == name_key(name) for sheet in sheets for c in sheet.cliches)


def _names_a_cliche(typed: Typed[View]) -> Wish | None:
    """Only a defender can roll with none, and `Cook(2)` is never taken for `Cookie(3)`."""
    wish: Wish = typed.found["using"]
    rated = _RATED.match(plain(typed.text))
    if rated and typed.guessed and not _has_cliche(typed.view, _rollers(typed.view), rated["name"]):
        return None
    return wish if wish.cliche or (wish.cliche is not None and _awaited(typed.view)) else None


NamedWish = Annotated[Wish, Slot(wish_of(_rollers).find, _names_a_cliche)]


@commands.form("roll/cliche", needs=_has_a_sheet)
@commands.form("try/cliche")
def roll_cliche(ctx: Ctx, using: NamedWish, target: Target = None, says: Says = "") -> None:
    view = ctx.view
    heroes = ctx.characters(_rollers(view)) or [cast.actor(ctx)]
    hero = next(filter(using.suits, heroes), heroes[0])
    move = using.move(ctx, hero, using.cliche_of(view, hero) or "")
    cliche = hero.sheet.find(move.cliche)
    if cliche and view.sheet(hero) and using.rating not in (None, cliche.dice):
        ctx.say("risus.roll.stored_differs", cliche=str(cliche), typed=using.rating or 0)
    if target is None and hero in _awaited(view):
        combat.answer(ctx, hero, move, says)
        return
    cast.acts(ctx, hero)
    _roll_alone(ctx, hero, move, target, says)
    fight = ctx.scene.fight
    if fight and fight.has_turn(hero.id) and not (target or ctx.scene.check or view.secretly):
        ctx.say("risus.roll.no_attack", line=ctx.t.command("attack", move.cliche))


def _pointed_at(typed: Typed[View]) -> Wish | None:
    rated, view = _RATED.fullmatch(typed.text), typed.view
    if not (rated and view.own and _has_cliche(view, [view.own], rated["name"])):
        return None
    typed.read(*(wish := WishTerms(view, [view.own])).terms)
    return wish.result()


@commands.add("own_cliche", private=True)
def own_cliche(ctx: Ctx, using: Annotated[Wish, Slot(parse=_pointed_at)] = ANY) -> None:
    roll_cliche(ctx, using)


def _another(typed: Typed[View]) -> Figure | None:
    """The speaker's other character, or the GM's NPC, by its name or by its cliché."""
    view = typed.view
    playable = [] if view.actor else sorted(view.playable, key=view.has_fallen)
    sheets = [(each, view.known.sheet(each)) for each in reversed(playable)]
    owners = {cliche.name: hero for hero, sheet in sheets if sheet for cliche in sheet.cliches}
    named, owner = Names(by_name(view, playable), exact=True), Names(owners, exact=True)
    typed.read_part(typed.text, named, owner)
    return named.value or owner.value


def _their_wish(typed: Typed[View]) -> Wish:
    view, hero = typed.view, typed.found["hero"]
    wish, target = WishTerms(view, [hero]), Number(after="tn")
    typed.read(Names(by_name(view, view.playable), exact=True), *wish.terms, target)
    typed.found["target"] = target.value
    return wish.result()


@commands.form("roll/another")
@commands.form("try/another")
def roll_for_another(
    ctx: Ctx,
    hero: Annotated[Hero, Slot(parse=_another)],
    using: Annotated[Wish, Slot(parse=_their_wish)],
    target: int | None = None,
    says: Says = "",
) -> Question | None:
    if not (cliche := using.cliche_of(ctx.view, hero)):
        again = action("roll/cliche", target=target, says=says)
        return Question("roll.what", ways_to_meet(ctx.view, hero, again, using), name=hero)
    ctx.step.actor = hero.id
    roll_cliche(ctx, replace(using, cliche=cliche), target, says)
    return None


def _boosts_alone(typed: Typed[View]) -> Wish | None:
    wish: Wish = typed.found["using"]
    return wish if wish.is_boosted else None


@commands.form("roll/boosts", needs=_has_a_sheet, rank=2)
def ask_for_a_cliche(
    ctx: Ctx,
    using: Annotated[Wish, Slot(wish_of(_rollers).find, _boosts_alone)],
    target: Target = None,
    says: Says = "",
) -> Question:
    """`pump 2` typed without a cliché still counts once one is tapped."""
    hero = _rollers(ctx.view)[0]
    choices = menus.cliches(ctx.view, hero, ROLL.filled(target=target, says=says), using)
    message = "roll.not_on_sheet" if says else "roll.what"
    return Question(message, choices, name=hero, typed=one_line(says, 40))


class _Unstored(Struct):
    cliche: Cliche
    wish: Wish
    target: int | None


def _unstored(typed: Typed[View]) -> _Unstored | None:
    rated, view = _RATED.match(plain(typed.text)), typed.view
    if not rated or _has_cliche(view, _rollers(view), rated["name"]):
        return None
    # In `1d20 attack (2)` and `sword (2)`, with a saved sword, the bracket is only a remark.
    typed.read_part(typed.text, saved := Names(view.saved, exact=True))
    if saved or ((dice := parse(typed.text)) and dice[0].has_dice):
        return None
    typed.accept(rated.string[rated.end() :])
    typed.read(*(wish := WishTerms(view, [])).boosts, target := Number(after="tn"))
    return _Unstored(rated_cliche(rated["name"], rated), wish.result(), target.value)


@commands.form("roll/unstored")
@commands.form("try/unstored")
def roll_unstored(
    ctx: Ctx, roll: Annotated[_Unstored, Slot(parse=_unstored)], says: Says = ""
) -> None:
    """A cliché that is on no sheet rolls as it is typed, so that a group needs no set-up."""
    mine, sheet = ctx.view.own, Sheet([roll.cliche])
    sheet.check_limits()
    sheet.lucky_shots = int(roll.wish.lucky and not mine)
    name = shown(cast.speaker_name(ctx))
    stand_in = Character(id=mine.id if mine else 0, name=name, owner=ctx.user, sheet=sheet)
    _roll_alone(ctx, stand_in, roll.wish.move(ctx, stand_in, roll.cliche.name), roll.target, says)
    if mine and not ctx.is_gm:
        ctx.say("risus.roll.not_stored", name=mine)


def _roll_alone(ctx: Ctx, hero: Hero, move: rolling.Move, target: int | None, says: str) -> None:
    move.fit = "ordinary"
    rolling.check(hero.sheet, move)
    check = None if ctx.in_secret or target is not None else ctx.scene.check
    if target is not None:
        rolling.check_target(target)
    thrown = rolling.roll(hero.sheet, move, ctx.die)
    ctx.tell_heading("roll.header", name=hero)
    wording.narrate(ctx, says)
    wording.tell_throw(ctx, hero, thrown)
    if check and check.is_open_to(hero.id):
        target = check.target
        check.judged += [hero.id] if hero.id else []
    elif check and hero.id in check.judged:
        ctx.say("risus.check.already_judged")
    if target:
        ctx.tell("check.passed" if thrown.total >= target else "check.failed", target=target)
    spent: list[Text] = [about(hero, str(hero.sheet.find(move.cliche)))] if move.pump else []
    spent += [from_sheet(hero, wording.luck(ctx.t, hero.sheet))] if move.lucky else []
    if any(map(shown, spent)):
        ctx.tell("risus.roll.leaves", changes=joined(" · ", spent))


def target_for(view: View, notation: str) -> int | None:
    """People who keep their sheets on paper roll plain d6s."""
    check = view.scene.check
    if check and not check.named and _PLAIN_D6.fullmatch(notation) and not view.own:
        return None if view.secretly else check.target
    return None


def _at_the_end_if_not_first(typed: Typed[View]) -> int | None:
    """`/tn climb the wall 10`."""
    words, _, last = without_particles(typed.unread).rpartition(" ")
    if typed.found["target"] is None and last.isdecimal():
        typed.read_part(last, number := Number())
        typed.unread = words if number else typed.unread
        return number.value
    return typed.found["target"] and int(typed.found["target"])


def _ask_how_hard(view: View) -> Menu:
    return Menu("risus.check.how_hard", [(view.t(f"risus.check.guide.{n}"), n) for n in _GUIDE])


@commands.add("check", "gm", gm=True, picks_game=True)
def check(
    ctx: Ctx,
    target: Annotated[int, Slot(lambda view: Number(), _at_the_end_if_not_first, _ask_how_hard)],
    heroes: Annotated[list[Hero] | None, checks.NAMED] = None,
    everyone: All = False,
    says: Says = "",
) -> None:
    rolling.check_target(target)
    checks.begin(ctx, Check(id=ctx.game.next_id(), target=target), heroes or [], everyone=everyone)
    ctx.tell("risus.check.opened", target=target)
    ctx.narrate(says)
    checks.invite(ctx, ctx.t("button.roll"))


@commands.add("try", "play", everyday_word=True, needs=checks.require_open)
def try_(ctx: Ctx) -> Question | None:
    """What the button under a target number runs, for whoever taps it."""
    hero = cast.actor(ctx)
    if not (ctx.scene.check and ctx.scene.check.is_open_to(hero.id)):
        raise Refusal("risus.check.not_for_you", name=hero.name)
    if (cliche := ANY.cliche_of(ctx.view, hero)) is None:
        return Question("roll.what", ways_to_meet(ctx.view, hero), name=hero)
    if not cliche:
        raise Refusal("risus.roll.no_dice_left", cliche=hero.name)
    cast.acts(ctx, hero)
    _roll_alone(ctx, hero, rolling.Move(cliche), None, "")
    return None


def ways_to_meet(view: View, hero: Figure, roll: Action = ROLL, wish: Wish = ANY) -> list[Choice]:
    sheet = view.sheet(hero)
    if not sheet or not sheet.usable():
        return [fights.move([hero.id], view.t("button.pass"), "pass")]
    boosts = [] if wish.is_boosted else menus.best_boosted(view, hero, roll)
    return menus.cliches(view, hero, roll, wish)[:8] + boosts
