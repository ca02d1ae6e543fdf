"""What `/attack`, and the other short ways to roll from a sheet, take."""

import re
from typing import Annotated

from msgspec.structs import replace

from luktao.games.free import saves
from luktao.games.free.grammar import with_short_levels
from luktao.games.free.slots import View, names_no_roll, npc_rolled_for
from luktao.play.naming import by_name
from luktao.reading.exact import read_inner
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, OneOf, Unclear
from luktao.reading.typed import Typed
from luktao.slots.dice import holds_dice, starts_with_dice
from luktao.slots.lineups import ids_of, with_kin
from luktao.table import limits
from luktao.table.actions import Action, action
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line
from luktao_rules.dice.expression import Expression
from luktao_rules.free.sheet import Roll, Sheet
from luktao_rules.refusal import Refusal

_SHORTEST_WORD = 3
_MOST_ROLLS_TOGETHER = 4
_MOST_ROLLERS = 12
_MOST_TARGETS = 6
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_DIE_FOR_CHECKS = re.compile(r"d(?:20|100|%)|#", re.IGNORECASE)
_BONUS = re.compile(r"[+-] ?\d")


def attacks(sheet: Sheet) -> list[Roll]:
    """Those with a roll to hit and another for damage, if it has any such."""
    return [each for each in sheet.rolls if ";" in each.dice] or sheet.rolls


def roller(view: View) -> tuple[View, Sheet]:
    """The view of whoever the speaker rolls for, and their sheet, even if it is veiled."""
    if npc := npc_rolled_for(view):
        view = view.but(actor=npc.id)
    return view, (view.own and view.known.sheet(view.own)) or Sheet()


def opens_with_a_roll(sheet: Sheet, text: str) -> bool:
    return name_key(text).startswith(tuple(name_key(each.name) for each in sheet.rolls))


def _as_dice(typed: Typed[View], sheet: Sheet, text: str) -> str:
    """Takes the targets out of `Bow + Sneak Attack Ogre`, and puts the Bow's extra damage last."""
    named = Names({each.name: each for each in sheet.rolls}, _MOST_ROLLS_TOGETHER, exact=True)
    targets = Names(by_name(typed.view), _MOST_TARGETS, optional=True)
    edges = OneOf(["advantage", "disadvantage"], 2, kind="dice")
    rest = typed.read_part(text, named, targets, edges)
    extras = [each for each in named.values if _adds_damage(each)]
    main = [each for each in named.values if each not in extras]
    if main and (extra := _extra_called(sheet, rest)):
        extras, rest = [*extras, extra], ""
    if main[1:] or not named:
        return text
    first = main[0] if main else extras.pop(0)
    if not (targets or extras):
        return text
    typed.found["more_targets"] = ids_of(targets.values) or None
    asked = " ".join([first.name, *edges.values, rest]).strip()
    return "; ".join([asked, *(each.name for each in extras)])


def _extra_called(sheet: Sheet, text: str) -> Roll | None:
    """Sneak Attack for `sneak`, if nothing else is said."""
    said = name_key(without_particles(text).lstrip("+ "))
    called = (each for each in sheet.rolls if name_key(each.name.partition(" ")[0]) == said)
    return next(filter(_adds_damage, called), None)


def _adds_damage(roll: Roll) -> bool:
    is_a_blessing = any(word in name_key(roll.name) for word in spellings("blessing", "words"))
    return not (is_a_blessing or "d20" in roll.dice.lower())


def _by_the_npc_named(typed: Typed[View]) -> Action | None:
    """In the GM's `/attack Goblin2 stabs Luna`, the goblin is no target."""
    view, first = typed.view, typed.found.get("target")
    is_an_allys_turn = (up := npc_rolled_for(view)) and not up.is_foe
    if not (view.is_gm and first and first.is_foe) or view.actor or view.own or is_an_allys_turn:
        return None
    players = Names(by_name(view, (e for e in view.in_scene if not e.is_foe)), exact=True)
    if not players.could_be_in(name_key(typed.unread)):
        return None
    typed.found["target"] = None
    then = read_inner(typed, view.but(actor=first.id), "attack", typed.unread)
    return action("as", hero=first, then=then)


def _the_roll(typed: Typed[View]) -> Action:
    """A sheet's only attack need not be named."""
    if by_another := _by_the_npc_named(typed):
        return by_another
    (view, sheet), text = roller(typed.view), typed.unread
    if sheet.rolls and text.isdecimal():
        # It was meant as part of a name, and not as so many d6.
        raise Refusal("character.unknown", typed=typed.text[:40])
    before, _, last = text.rpartition(" ")
    only_adds = _extra_called(sheet, last) and last not in [each.name for each in sheet.rolls]
    if sheet.rolls and (names_no_roll(before if only_adds else text) or _BONUS.match(text)):
        first, *others = attacks(sheet)
        if others:
            typed.accept()
            return action("roll", unknown=text)
        text = f"{first.name} {text}"
    return read_inner(typed, view, "roll", _as_dice(typed, sheet, text))


def _named_roll(typed: Typed[View]) -> Action | None:
    view, sheet = roller(typed.view)
    if typed.empty and sheet.rolls and not (sheet.items or view.owned_by(view.user)[1:]):
        return action("roll")
    if not opens_with_a_roll(sheet, typed.unread):
        return None
    return read_inner(typed, view, "roll", _as_dice(typed, sheet, typed.unread))


def _aimed_roll(typed: Typed[View]) -> Action | None:
    """Only if there is more to it than the dice grammar knows: a target, extra damage, an NPC."""
    if holds_dice(typed.text) or ";" in typed.text:
        return None
    view, sheet = roller(typed.view)
    if not opens_with_a_roll(sheet, typed.text):
        return None
    text = _as_dice(typed, sheet, typed.text)
    is_plain = text == typed.text and view is typed.view
    return None if is_plain else read_inner(typed, view, "roll", text)


def _damage_alone(typed: Typed[View]) -> Action | None:
    """`Sword damage` leaves out the Sword's roll to hit."""
    view, sheet = roller(typed.view)
    weapon = Names({each.name: each for each in sheet.rolls}, exact=True)
    damage = OneOf(["damage"], kind="free")
    if typed.read_part(typed.text, weapon, damage) or not (damage and weapon.value):
        return None
    dice = weapon.value.dice.partition(";")[2]
    return read_inner(typed, view, "roll", f"{dice} # {typed.text}") if dice else None


def _spell(typed: Typed[View]) -> Action | None:
    """The DC of `Sacred Flame Dex DC 13 1d8` is for the target's save, so it becomes narration."""
    rest, save = saves.named_in(typed.text)
    if not (save and holds_dice(rest)) or _DIE_FOR_CHECKS.search(rest):
        return None
    view, sheet = roller(typed.view)
    return read_inner(typed, view, "roll", f"{rest} # {save}") if sheet.is_for_a_d20 else None


def named_npcs(view: View) -> Names[list[Figure]]:
    npcs = by_name(view, [each for each in view.in_scene if each.npc])
    return Names(with_kin(view, npcs), limits.CHARACTERS, exact=True)


def _npcs_rolls(typed: Typed[View]) -> list[Action] | None:
    """One for each NPC named, read with its own sheet."""
    view = typed.view
    if not view.is_gm or view.actor or starts_with_dice(typed.text):
        return None
    if not (rest := typed.read_part(typed.text, named := named_npcs(view))) or not named:
        return None
    npcs = ids_of([each for group in named.values for each in group])
    typed.accept(rest)
    if len(npcs) > _MOST_ROLLERS:
        raise Refusal("free.too_many_rollers", most=_MOST_ROLLERS)
    rolls = {who: read_inner(typed, view.but(actor=who), "roll", rest) for who in npcs}
    for who, roll in rolls.items():
        if roll.command == "roll/init":
            return None
        if npcs[1:] and roll.command == "roll":
            raise Refusal("edit.lacks", name=view[who].name, typed=one_line(rest, 40))
    return [action("as", hero=who, then=_one_each(e, len(npcs))) for who, e in rolls.items()]


def _one_each(roll: Action, rollers: int) -> Action:
    """In `/roll Goblin d20 x2` with two goblins, the 2 counts the goblins."""
    dice = roll.slots.get("dice")
    if isinstance(dice, Expression) and dice.repeats == rollers:
        return roll.filled(dice=replace(dice, repeats=1))
    return roll


def _pool(typed: Typed[View]) -> str | None:
    """By any of its words, as `slot 1st` is for Spell slots Lv1."""
    view, said, text = typed.view, name_key(typed.text), with_short_levels(typed.text)
    words = [name_key(_ORDINAL.sub("", e)) for e in without_particles(text).split()]
    sheet = view.sheet(view.own) if view.own else None
    pools = [each.name for each in view.system.counters(sheet) if each.full] if sheet else []
    meant = [each for each in pools if name_key(each) == said] or [
        each for each in pools if all(word in name_key(each) for word in words)
    ]
    if not (meant and words) or (len(words[0]) < _SHORTEST_WORD and name_key(meant[0]) != said):
        return None
    typed.accept()
    typed.guessed = name_key(meant[0]) != said
    if meant[1:] and typed.text not in typed.meanings:
        raise Unclear(typed.text, meant)
    return typed.meanings.get(typed.text, meant[0])


Target = Annotated[
    AnyCharacter | None, Slot(lambda v: Names(by_name(v)).anywhere(within_words=True))
]
Pool = Annotated[str, Slot(parse=_pool)]
TheirRoll = Annotated[Action, Slot(parse=_the_roll)]
NamedRoll = Annotated[Action, Slot(parse=_named_roll)]
AimedRoll = Annotated[Action, Slot(parse=_aimed_roll)]
Damage = Annotated[Action, Slot(parse=lambda typed: _spell(typed) or _damage_alone(typed))]
NpcsRolls = Annotated[list[Action], Slot(parse=_npcs_rolls)]
