"""What `/hurt`, `/heal`, `/item` and `/init` take, and whom a roll is for."""

import re
from typing import Annotated

from luktao.games.free.grammar import items_in
from luktao.play.cast import Targets
from luktao.play.game_view import GameView
from luktao.play.naming import by_name
from luktao.reading.scanner import only_particles, without_particles
from luktao.reading.slots import Slot, a_number
from luktao.reading.terms import Names
from luktao.reading.typed import Typed
from luktao.slots.belongings import new_thing
from luktao.slots.characters import TargetTerms, not_understood, on_sheets
from luktao.slots.groups import whole_groups
from luktao.slots.lineups import ids_of, with_kin
from luktao.slots.rolls import names_for, settled
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.request import Request
from luktao_rules.free.order import Scene
from luktao_rules.free.sheet import HP, Sheet
from luktao_rules.refusal import Refusal
from luktao_rules.stack import Stack

View = GameView[Sheet, Scene]

_DICE = re.compile(r"d\d", re.IGNORECASE)
_SIGNED = re.compile(r"\D*-\d")


def _counted(view: View) -> Names[str]:
    on_any = on_sheets(view, view.figures, lambda it: [e for e in it.stats if not e.is_modifier])
    listed = {name: name for name in on_any.named if name.lower() != HP.lower()}
    return Names(listed | dict.fromkeys(spellings("free", "hp"), HP), exact=True)


def is_one_roll(request: Request) -> bool:
    return [(each.repeats, each.has_dice) for each in request.rolls] == [(1, True)]


def names_no_roll(text: str) -> bool:
    """Whether a text is empty, or only asks for advantage or disadvantage."""
    edges = (*spellings("dice", "advantage"), *spellings("dice", "disadvantage"))
    return only_particles(text) or name_key(without_particles(text)) in edges


def _dice_for_an_amount(typed: Typed[View]) -> Expression | None:
    """Words after an amount are narration, unless they could be more of it or a name."""
    found, view = typed.found, typed.view
    if typed.story and not found["targets"]:
        raise Refusal("character.unknown", typed=typed.story[:40])
    is_given = found["amount"] is not None or not typed.unread
    dice = typed.unread.removeprefix("-") if typed.word == "hurt" else typed.unread
    request = None if is_given else settled(typed, dice, names_for(view), words_first=False)
    is_only_dice = request and _DICE.search(typed.unread) and only_particles(request.says)
    if request and is_one_roll(request) and (found["targets"] or is_only_dice):
        typed.accept(request.says)
        return request.rolls[0]
    is_whole = found["targets"] and is_given
    if not only_particles(typed.unread) and (not is_whole or typed.unread[0] in "+-*/0123456789"):
        raise not_understood(typed)
    return None


def _groups(view: View) -> Names[list[Figure]]:
    groups = with_kin(view, by_name(view, None if view.is_gm else view.playable))
    return Names(groups, limits.CHARACTERS, exact=True)


def _everyone_in(typed: Typed[View]) -> list[int] | None:
    return ids_of([each for group in typed.found["heroes"] or () for each in group]) or None


def npc_rolled_for(view: View) -> Figure | None:
    """The GM rolls for the NPC whose turn it is, unless a button or `/as` has chosen someone."""
    fight = view.scene.fight if view.is_gm and not view.actor else None
    turns = fight.yet_to_act() if fight else []
    return next((view[who] for (who,) in turns if view[who].npc), None)


def rolled_for(view: View) -> Figure | None:
    return npc_rolled_for(view) or view.own


def _items(typed: Typed[View]) -> list[Stack]:
    if items := items_in(new_thing(typed, lambda sheet: sheet.items)):
        return items
    raise Refusal("free.item_usage")


Whom = Annotated[Targets | None, Slot(TargetTerms)]
Healed = Annotated[Targets | None, Slot(whole_groups)]
StatName = Annotated[str, Slot(_counted)]
Lost = Annotated[int | None, a_number(sign="-")]
Signed = Annotated[bool, Slot(parse=lambda typed: bool(_SIGNED.match(typed.text)) or None)]
Restored = Annotated[int | None, a_number(sign="+")]
Rolled = Annotated[Expression | None, Slot(parse=_dice_for_an_amount)]
Groups = Annotated[list[AnyCharacter] | None, Slot(_groups, _everyone_in)]
Fixed = Annotated[int | None, a_number()]
Notation = Annotated[str, Slot(parse=lambda typed: without_particles(typed.read()) or None)]
NewItems = Annotated[list[Stack], Slot(parse=_items)]
