"""What Risus commands take beyond a `Wish`, and how each is found."""

import re
from functools import partial
from typing import Annotated

from msgspec import Struct

from luktao.games.risus import grammar, options, shorthand
from luktao.games.risus.aliases import Hero, View
from luktao.games.risus.grammar import rated_cliche
from luktao.games.risus.ratings import RATING
from luktao.games.risus.shorthand import RATED, Manner
from luktao.games.risus.wishes import Wish, WishTerms, wish_of
from luktao.play import cast, fights
from luktao.play.cast import Targets
from luktao.play.lookup import find_named
from luktao.reading.exact import read_inner
from luktao.reading.messages import Candidate
from luktao.reading.narration import without_quotes
from luktao.reading.scanner import Scanner, only_particles, split_at, without_particles
from luktao.reading.slots import Menu, NothingToActOn, Slot
from luktao.reading.terms import Names, Number, OneOf
from luktao.reading.typed import Typed
from luktao.slots.belongings import new_thing
from luktao.slots.characters import WHOM, TargetTerms, on_sheets, one_of
from luktao.slots.dice import holds_dice, starts_with_dice
from luktao.table import limits
from luktao.table.actions import Action
from luktao.table.figure import Figure
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, plain
from luktao.text.word_patterns import any_word
from luktao_rules.dice.parse import parse
from luktao_rules.refusal import Refusal
from luktao_rules.risus.scene import Exchange, Scene
from luktao_rules.risus.sheet import Cliche, Gear, Sheet

_MOST_USUAL_DICE = 6


def unanswered(scene: Scene) -> dict[int, Exchange]:
    return {
        each.defender: each
        for each in scene.exchanges
        if each.defender not in each.moves and not scene.team(each, each.defender)
    }


def awaited_defenders(view: View) -> list[Figure]:
    """Those whom the speaker plays, in the order that they were attacked."""
    return view.answers_for(unanswered(view.scene))


def attacked(view: View) -> list[Figure]:
    if heroes := awaited_defenders(view):
        return heroes
    raise NothingToActOn("risus.defend.not_attacked")


def in_the_fight(view: View) -> list[Figure]:
    return [view[who] for who in fights.running(view.scene).fighters]


FightersCliche = Annotated[
    str, Slot(lambda view: on_sheets(view, in_the_fight(view), view.system.abilities))
]


def _or_a_bare_number(typed: Typed[View]) -> int | None:
    """For a slot called `target`: the 15 of `Cook 15`. A lower number may repeat its dice."""
    target: int | None = typed.found["target"]
    rest = without_particles(typed.unread)
    if target is None and rest.isdecimal() and len(rest) <= 2 and int(rest) > _MOST_USUAL_DICE:
        typed.accept()
        return int(rest)
    return target


Target = Annotated[int | None, Slot(lambda view: Number(after="tn").anywhere(), _or_a_bare_number)]


def to_defend(view: View) -> list[Figure]:
    return awaited_defenders(view) if view.scene.exchanges and not view.secretly else []


def rollers(view: View) -> list[Figure]:
    return [*to_defend(view), *filter(None, [view.own])]


def has_a_sheet(view: View) -> None:
    if not (rollers(view) or view.playable):
        raise Refusal("character.nobody")


def _has_cliche(view: View, heroes: list[Figure], name: str) -> bool:
    sheets = filter(None, map(view.known.sheet, heroes))
    return any(find_named(sheet.cliches, name) for sheet in sheets)


def _roll_terms(view: View) -> WishTerms:
    return WishTerms(view, rollers(view), view.playable)


def _if_it_names_a_cliche(typed: Typed[View]) -> Wish | None:
    """A character's name will do too, and so will a defender's `none`."""
    wish: Wish = typed.found["using"]
    view, rated = typed.view, RATED.match(plain(typed.text))
    # `Cook(2)` is never taken for part of `Cookie(3)`.
    if rated and typed.guessed and not _has_cliche(view, rollers(view), rated["name"]):
        return None
    if typed.guessed and holds_dice(typed.unread):
        return None
    if wish.cliche and _has_other_dice(typed, wish):
        raise Refusal("risus.roll.dice_too")
    without = wish.cliche is not None and to_defend(view)
    return wish if wish.cliche or without or typed.found["hero"] else None


def _has_other_dice(typed: Typed[View], wish: Wish) -> bool:
    """The +1 of `Cook 3d6+1` could be a die or a point, so those are other dice too."""
    text = RATING.sub("", typed.text) if wish.bonuses else typed.unread
    return holds_dice(without_quotes(text))


def implied_roll(view: View, said: str) -> Candidate | None:
    """`/Cook 3d6` is `/roll Cook 3d6`, from someone who has that cliché."""
    cliche = _in_full(on_sheets(view, rollers(view), view.system.abilities))
    rest = Scanner(said).read(cliche)
    return Candidate("roll", said) if cliche and starts_with_dice(rest) else None


def _only_their_cliche(typed: Typed[View]) -> Wish | None:
    """Their cliché, unless it could be dice, a saved roll, a defence or a check's label."""
    view, name = typed.view, typed.text
    sheet = (own := view.own) and view.sheet(own)
    if not sheet or name not in [each.name for each in sheet.cliches]:
        return None
    is_dice = any(map(str.isdigit, name)) or name_key(name) in map(name_key, view.saved)
    if is_dice or view.scene.exchanges or view.scene.checks:
        return None
    typed.unread, typed.names_something, typed.first_chunk_understood = "", True, True
    return Wish(name)


def _pointed_at(typed: Typed[View]) -> Wish | None:
    """The inside of `>Detective(4)<`, if the speaker has that cliché."""
    rated, view = RATED.fullmatch(typed.text), typed.view
    if not (rated and view.own and _has_cliche(view, [view.own], rated["name"])):
        return None
    typed.read(*(wish := WishTerms(view, [view.own])).terms)
    return wish.result()


def _boosts_alone(typed: Typed[View]) -> Wish | None:
    wish: Wish = typed.found["using"]
    return wish if wish.is_boosted and rollers(typed.view) else None


class _Unstored(Struct):
    cliche: Cliche
    wish: Wish
    target: int | None


def _is_a_label_and_its_dice(view: View, rated: re.Match[str]) -> bool:
    """Such as `damage (2d8)`, and without Funky Dice `sword(1d8)+2`. Neither is a cliché."""
    is_modified = rated.string[rated.end() :].lstrip().startswith(("+", "-"))
    is_apart = rated.end("name") < rated.start("open")
    return is_apart or (is_modified and not options.is_on(view, options.FUNKY))


def _unstored(typed: Typed[View]) -> _Unstored | None:
    rated, view = RATED.match(plain(typed.text)), typed.view
    if not rated or _has_cliche(view, rollers(view), rated["name"]):
        return None
    if shorthand.split(typed.text) or (rated["sides"] and _is_a_label_and_its_dice(view, rated)):
        return None
    # In `1d20 attack (2)` and `sword (2)`, with a saved sword, the bracket is only a remark.
    typed.read_part(typed.text, saved := Names(view.saved, exact=True))
    if saved or ((dice := parse(typed.text)) and dice[0].has_dice):
        return None
    typed.accept(rated.string[rated.end() :])
    typed.read(*(wish := WishTerms(view, [])).boosts, target := Number(after="tn"))
    return _Unstored(rated_cliche(rated["name"], rated), wish.result(), target.value)


def _at_the_end_if_not_first(typed: Typed[View]) -> int | None:
    """`/tn climb the wall 10`."""
    words, _, last = without_particles(typed.unread).rpartition(" ")
    if typed.found["target"] is None and last.isdecimal():
        typed.read_part(last, number := Number())
        typed.unread = words if number else typed.unread
        return number.value
    return typed.found["target"] and int(typed.found["target"])


def _ask_how_hard(view: View) -> Menu:
    targets = options.scoring(view).targets
    labels = [(view.t(f"risus.check.guide.{total}", target=n), n) for n, total in targets.items()]
    return Menu("risus.check.how_hard", labels)


class _Prefixed(Struct):
    manner: Manner
    roll: Action


def _prefixed(typed: Typed[View]) -> _Prefixed | None:
    if not (found := shorthand.split(typed.text)):
        return None
    roll = read_inner(typed, typed.view, "roll", found[1])
    is_a_cliche = roll.command in ("roll/cliche", "roll/own", "roll/unstored")
    return _Prefixed(found[0], roll) if is_a_cliche else None


PrefixedRoll = Annotated[_Prefixed, Slot(parse=_prefixed)]
OnlyTheirCliche = Annotated[Wish, Slot(parse=_only_their_cliche)]
PointedAt = Annotated[Wish, Slot(parse=_pointed_at)]
NamedWish = Annotated[Wish, Slot(_roll_terms, _if_it_names_a_cliche)]
Roller = Annotated[Hero | None, one_of(lambda view: view.playable, exact=True)]
BoostsAlone = Annotated[Wish, Slot(wish_of(rollers).find, _boosts_alone)]
UnstoredRoll = Annotated[_Unstored, Slot(parse=_unstored)]
TargetNumber = Annotated[int, Slot(lambda view: Number(), _at_the_end_if_not_first, _ask_how_hard)]


def _own_cliches(view: View) -> Names[str]:
    heroes = [view.own, *cast.sidekicks(view, view.own)] if view.own else []
    return on_sheets(view, heroes, view.system.abilities)


def _grantees(typed: Typed[View]) -> Targets | None:
    """None if a player names their own character or cliché, since that is a roll to advance."""
    view, targets = typed.view, typed.found["targets"]
    is_their_cliche = view.own and not typed.read_part(typed.text, _in_full(_own_cliches(view)))
    if targets is None or is_their_cliche:
        return None
    only_theirs = view.own and targets == Targets([view.own.id])
    return None if only_theirs and not (view.is_gm and not view.actor) else targets


def _in_full(names: Names[str]) -> Names[str]:
    names.exact = names.optional = True
    return names


def _new_name(typed: Typed[View]) -> str | None:
    before, *new = split_at(typed.text, "new")
    if not new:
        return None
    typed.read_part(before, source := _own_cliches(typed.view))
    typed.accept()
    typed.found["instead_of"] = source.value
    name = RATING.sub("", plain(" ".join(new))).strip()
    if only_particles(name) or len(name) > limits.NAME:
        raise Refusal("risus.advance.or_new")
    return name


OwnCliche = Annotated[str, Slot(_own_cliches)]
Grantees = Annotated[Targets, Slot(partial(TargetTerms, optional=True), _grantees, WHOM.ask)]
NewCliche = Annotated[str, Slot(parse=_new_name)]


def _gear(typed: Typed[View]) -> list[Gear]:
    gear = grammar.read_gear(new_thing(typed, typed.view.system.items))
    if not gear:
        raise Refusal("risus.item.usage")
    if any(each.bonus for each in gear):
        typed.accept()
    return gear


def _cliches_edited(typed: Typed[View], text: str) -> list[str]:
    sheet = typed.view.known.sheet(typed.found["hero"])
    return [each.name for each in sheet.cliches] if sheet and "\n" not in text else []


def changes_spelled_out(typed: Typed[View], text: str) -> str:
    """`drop Cook`, in the notation of a sheet. Other text is left as it is."""
    cliche = Names({e: e for e in _cliches_edited(typed, text)}, exact=True)
    drop = OneOf(["erase"], kind="things")
    if not typed.read_part(text, cliche, drop) and drop and cliche.value:
        return f"{cliche.value}(0)"
    return text


def refuse_a_loss(changes: Sheet) -> None:
    """`/edit Bandit loses 1 die` is harm, and no cliché called "loses"."""
    verbs, dice = spellings("sense", "reduce"), ("", *spellings("sense", "dice"))
    losses = {verb + noun for verb in verbs for noun in dice}
    if any(name_key(each.name) in losses for each in changes.cliches):
        raise Refusal("risus.edit.is_a_loss")


def renaming(typed: Typed[View], text: str) -> tuple[str, str] | None:
    """`Cook to Chef`."""
    for old in _cliches_edited(typed, text):
        pattern = rf"{re.escape(old)} ?{any_word('option', ['becomes'])}(?![a-z]) ?([^\d,:]+)"
        if new := re.fullmatch(pattern, without_particles(text), re.IGNORECASE):
            typed.accept()
            return old, new[1]
    return None


def _any_cliche(view: View) -> Names[str]:
    return on_sheets(view, view.figures, view.system.abilities, optional=True)


AnyCliche = Annotated[str, Slot(_any_cliche)]
NewGear = Annotated[list[Gear], Slot(parse=_gear)]
