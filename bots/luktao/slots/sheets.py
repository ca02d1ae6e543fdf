"""Sheets as commands take them. Each game reads its own notation."""

import re
from typing import Annotated

from msgspec import Struct

from luktao.play.system import AnySystem, AnyView, Written
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Menu, Slot
from luktao.reading.terms import Names
from luktao.reading.typed import Typed
from luktao.slots.characters import by_name, or_their_own, whom_of
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line, plain
from luktao_rules.refusal import Refusal

_COPIES = re.compile(r"(?<![a-z])[x×*] ?([0-9]{1,6}) *$", re.IGNORECASE | re.MULTILINE)
_EDITED = Slot(lambda view: Names(by_name(view), exact=not view.is_gm, optional=True), or_their_own)


def _checked_text(typed: Typed[AnyView], text: str) -> str:
    if len(text) > limits.SHEET:
        typed.accept()
        raise Refusal("sheet.too_long", most=limits.SHEET)
    return plain(text)


def _read_sheet(typed: Typed[AnyView], text: str, *, npc: bool) -> Written:
    text, view = _checked_text(typed, text), typed.view
    system = view.rulebook.claimant(text, view.system)
    if system.claims(text):
        typed.accept()
    require_system(view, system)
    written = system.read_sheet(text, npc=npc)
    written.system = system.name
    return written


def require_system(view: AnyView, system: AnySystem) -> None:
    if view.is_chosen and system is not view.system:
        raise Refusal(
            "sheet.other_system",
            theirs=view.t(f"{system.name}.title"),
            ours=view.t(f"{view.system.name}.title"),
            line=view.t.command("game", system.name),
        )


def _players_sheet(typed: Typed[AnyView]) -> Written | None:
    if not (typed.body.strip() or any(map(str.isdigit, typed.text))):
        return None
    repeats_name = typed.text and name_key(typed.body.partition("\n")[0]) == name_key(typed.text)
    return _read_sheet(typed, typed.body if repeats_name else typed.whole, npc=False)


def _name_alone(typed: Typed[AnyView]) -> str | None:
    return one_line(typed.text, limits.NAME) if typed.unread else None


class _Batch(Struct):
    written: Written
    copies: int


def _npcs(typed: Typed[AnyView]) -> _Batch:
    """`x3` ends any line, and `3 ตัว` only the first, since a description may count things too."""
    if typed.empty:
        raise Refusal(f"{typed.view.system.name}.npc_usage")
    first, newline, rest = _checked_text(typed, typed.whole).partition("\n")
    counters = "|".join(spellings("option", "copies"))
    first = re.sub(rf"(?<![0-9])([0-9]+) ?(?:{counters})$", r" x\1", without_particles(first))
    found = _COPIES.search(text := first + newline + rest)
    if not 1 <= (copies := int(found[1]) if found else 1) <= limits.CHARACTERS:
        raise Refusal("character.too_many", most=limits.CHARACTERS)
    return _Batch(_read_sheet(typed, _COPIES.sub("", text, count=1), npc=True), copies)


def _changes(typed: Typed[AnyView]) -> Written:
    system = typed.view.system
    text = _checked_text(typed, f"{typed.unread}\n{typed.body}".strip())
    if not text:
        raise Refusal(f"{system.name}.edit_usage")
    written = system.read_changes(typed, text)
    written.system = system.name
    return written


def _removable(view: AnyView) -> Names[Figure]:
    return Names(by_name(view), limits.CHARACTERS if view.is_gm else 1)


def _ask_whom_to_remove(view: AnyView) -> Menu:
    mine = view.figures if view.is_gm else view.owned_by(view.user)
    return whom_of([(each.name, [each]) for each in mine])


PlayersSheet = Annotated[Written, Slot(parse=_players_sheet)]
NameAlone = Annotated[str, Slot(parse=_name_alone)]
NpcSheets = Annotated[_Batch, Slot(parse=_npcs)]
Edited = Annotated[AnyCharacter, _EDITED]
Changes = Annotated[Written, Slot(parse=_changes)]
Removed = Annotated[list[AnyCharacter], Slot(_removable, ask=_ask_whom_to_remove)]
