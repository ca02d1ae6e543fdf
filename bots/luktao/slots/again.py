"""`/roll again`: the speaker's last roll, as the journal has it."""

from itertools import groupby, islice
from typing import Annotated

from luktao.play.game_view import AnyView
from luktao.reading.exact import read_inner
from luktao.reading.slots import Slot
from luktao.reading.terms import OneOf
from luktao.reading.typed import Typed
from luktao.slots.rolls import rolls_in
from luktao.table.actions import Action, action
from luktao.table.facts import About, Entry, Phrase, Throw, Told, Value
from luktao.telling.phrases import shown
from luktao.text.catalog import languages, spellings
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal

_ENTRIES_SEARCHED = 200
_ROLLING = ("roll", "secret", "cc")
_MOVES = ("attack", "defend", "contest")


def _last_roll(typed: Typed[AnyView]) -> Action | None:
    view = typed.view
    if not name_key(typed.text).startswith(spellings("dice", "again")):
        return None
    if typed.read_part(typed.text, OneOf(["again"], 2, "dice")):
        return None
    # `typed.accept` is not called, so that with no slash `roll again` stays chatter.
    typed.unread, typed.first_chunk_understood = "", True
    recent = islice(view.known.journal(), _ENTRIES_SEARCHED)
    rolls = (each for each in recent if each.numbers and not each.is_a_whisper)
    entry = next((each for each in rolls if each.user == view.user), None)
    roll = view.user and entry and entry.command in _ROLLING and _as_action(typed, entry)
    if entry and entry.command in _MOVES:
        raise Refusal("roll.was_a_move", number=entry.numbers[0])
    if not (entry and roll):
        raise Refusal("roll.nothing_to_repeat")
    return action("secret", roll=roll) if entry.secret and not view.secretly else roll


def _as_action(typed: Typed[AnyView], entry: Entry) -> Action | None:
    thrown = [each.values["dice"] for each in entry.facts if isinstance(each, Throw)]
    if not thrown or any(isinstance(e, Told) and e.message == "pick.result" for e in entry.facts):
        return None
    match thrown:
        case [About(from_a_sheet, who)] if (typed.view.own and typed.view.own.id == who) or not who:
            inner = typed.anew(typed.view, "roll", from_a_sheet)
            return read_inner(inner, typed.view.but(secretly=entry.secret), "roll", from_a_sheet)
    if not all(texts := list(map(_notation, thrown))):
        return None
    several = "; ".join(f"{len(list(same))}x {text}" for text, same in groupby(texts))
    request = rolls_in(" vs ".join(texts) if _were_opposed(entry) else several)
    if request is None:
        return None
    return action(
        "roll/dice", dice=request.rolls[0], more=request.rolls[1:], says=request.says.strip('"')
    )


def _were_opposed(entry: Entry) -> bool:
    """The journal keeps no `vs`, only the remark on which roll was higher."""
    remarks = [shown(e.values.get("remark", "")) for e in entry.facts if isinstance(e, Throw)]
    said = ("roll.verdict.wins", "roll.verdict.draws")
    return any(
        t(each) in remark for t in languages().values() for each in said for remark in remarks
    )


def _notation(thrown: Value) -> str:
    """With its label in quotes. Empty for dice that came from a sheet."""
    first, *rest = thrown.pieces if isinstance(thrown, Phrase) else [thrown]
    if isinstance(first, str):
        return shown(thrown)
    label = shown(first).replace('"', "")
    return f'{"".join(map(shown, rest))} "{label}"' if rest and isinstance(rest[-1], str) else ""


LastRoll = Annotated[Action, Slot(parse=_last_roll)]
