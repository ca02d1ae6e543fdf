"""Slots that hold a whole other command."""

from typing import Annotated

from luktao.play.system import AnyView
from luktao.reading.messages import command_in
from luktao.reading.reader import read_inner
from luktao.reading.slots import Slot
from luktao.reading.terms import Names
from luktao.reading.typed import Typed
from luktao.slots.characters import by_name, hidden_by_name
from luktao.table.actions import Action
from luktao.table.game import AnyCharacter
from luktao_rules.refusal import Refusal


def _roll(typed: Typed[AnyView]) -> Action:
    return read_inner(typed, typed.view.but(secretly=True), "roll", typed.text)


AnyRoll = Annotated[Action, Slot(parse=_roll)]


def _then(typed: Typed[AnyView]) -> Action:
    hero, command = typed.found["hero"], command_in(typed.unread)
    if not command or command.word == typed.word:
        raise Refusal("as.usage")
    return read_inner(typed, typed.view.but(actor=hero.id), command.word, command.text)


def _must_be_named(typed: Typed[AnyView]) -> object:
    if typed.found["hero"] is None:
        raise Refusal("as.usage")
    return typed.found["hero"]


_ON_STAGE_OR_NOT = Slot(lambda v: Names(by_name(v), unlisted=hidden_by_name(v)), _must_be_named)


Mover = Annotated[AnyCharacter, _ON_STAGE_OR_NOT]
TheirCommand = Annotated[Action, Slot(parse=_then)]
