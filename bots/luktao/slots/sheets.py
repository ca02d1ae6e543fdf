"""Sheets as commands take them. Each game reads its own notation."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, TypeVar

from msgspec import Struct

from luktao.play import stage
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name, groups_by_name
from luktao.play.system import AnySystem, Written
from luktao.reading.fields import name_and_fields
from luktao.reading.roster_text import Entry, entries
from luktao.reading.scanner import without_particles
from luktao.reading.sheet_text import without_announcement
from luktao.reading.slots import Slot
from luktao.reading.terms import Flag, Names
from luktao.reading.typed import Typed
from luktao.slots.characters import or_their_own
from luktao.slots.fields import changes_in, with_fields
from luktao.slots.groups import still_up
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.fold import fold, name_key, one_line, plain
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal

T = TypeVar("T")

_MOST_KINDS = 10


def _checked_text(typed: Typed[AnyView], text: str) -> str:
    if len(text) > limits.SHEET:
        typed.accept()
        raise Refusal("sheet.too_long", most=limits.SHEET)
    return plain(text)


def _in_its_game(typed: Typed[AnyView], text: str, read: Callable[[AnySystem], T]) -> T:
    """If a table's first sheet could be another game's too, that reading is found as `or_else`."""
    view = typed.view
    games = [view.rulebook.claimant(text, view.system)]
    if not view.is_chosen or games != [view.system]:
        games = view.rulebook.games_for(text, view.system)
    if games[0].claims(text):
        typed.accept()
    require_system(view, games[0])
    if games[1:]:
        with suppress(Refusal):
            first, typed.found["or_else"] = read(games[0]), read(games[1])
            return first
    return read(games[0])


def _read_sheet(system: AnySystem, text: str, *, npc: bool) -> Written:
    written = with_fields(system, text, partial(system.read_sheet, npc=npc))
    if not npc:
        written.name, beside = name_and_fields(written.name)
        written.fields = beside | written.fields
    written.name, written.system = without_particles(written.name), system.name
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
    first = without_announcement(typed.text)
    repeats_name = first and name_key(typed.body.partition("\n")[0]) == name_key(first)
    text = _checked_text(typed, typed.body if repeats_name else f"{first}\n{typed.body}".rstrip())
    return _in_its_game(typed, text, lambda system: _read_sheet(system, text, npc=False))


def _name_alone(typed: Typed[AnyView]) -> str | None:
    name = without_particles(without_announcement(typed.text))
    return one_line(name, limits.NAME) if typed.unread and name else None


class Batch(Struct):
    written: Written
    copies: int
    like: int = 0
    """The NPC that was named with no sheet, and whose sheet is therefore meant."""


class Roster(Batch):
    others: list[Batch] = []


def _npcs(typed: Typed[AnyView]) -> Roster:
    if typed.empty:
        raise Refusal(f"{typed.view.system.name}.npc_usage")
    verb, _, rest = typed.whole.partition(" ")
    is_a_verb = rest[:1].isalpha() and verb == fold(verb)
    joining = is_a_verb and verb in spellings("option", "joining")
    says_to_add = is_a_verb and verb in spellings("option", "add")
    return _npcs_in(typed, rest if says_to_add or joining else typed.whole, joining=joining)


def _npcs_in(typed: Typed[AnyView], text: str, *, joining: bool) -> Roster:
    view, text = typed.view, _checked_text(typed, text)
    if told := _arrival().search(without_particles(text)) if "\n" not in text else None:
        before = told.string[: told.start()]
        if before.rstrip(")]")[-1:].isdigit() or _called(view, before):
            text, joining = f"{before} {told['count'] or ''}".strip(), joining or bool(told["how"])
            typed.accept()
    if joining and view.scene.fight:
        typed.found["joining"] = True
    return _in_its_game(typed, text, partial(_roster, view, text))


@cache
def _arrival() -> re.Pattern[str]:
    """The end of `โจร(3) โผล่มาอีก 2 ตัว`, which is no part of a sheet but for its count."""
    how, more = any_word("sense", ["arrives"]), any_word("sheet", ["more"])
    copies = any_word("option", ["copies"])
    return re.compile(
        rf" ?(?:(?P<how>{how}) ?{more}?|{more}) ?(?:(?P<count>\S{{1,6}} ?{copies}|x\d+)|{copies})?$"
    )


def _newcomers_sheets(typed: Typed[AnyView]) -> Roster | None:
    """For a command that usually takes the names of those who exist."""
    view, text = typed.view, typed.unread
    if not view.system.claims(text) or not typed.read_part(text, Names(by_name(view.known))):
        return None
    return _npcs_in(typed, text, joining=True)


def _called(view: AnyView, text: str) -> list[Figure]:
    """The NPCs that have this name or share it, the newest first.

    Spaces count here: `Orc 2` is a sheet, though there is an Orc2.
    """
    npcs = (each for each in reversed(view.known.figures) if each.npc)
    return [each for each in npcs if fold(text) in (fold(each.name), fold(each.kind or each.name))]


def _roster(view: AnyView, text: str, system: AnySystem) -> Roster:
    wanted = entries(text, system.npc_starts)
    if len(wanted) > _MOST_KINDS:
        raise Refusal("npc.too_many_kinds", most=_MOST_KINDS)
    if not all(1 <= each.copies <= limits.CHARACTERS for each in wanted):
        raise Refusal("character.too_many", most=limits.CHARACTERS)
    first, *others = (_batch(view, system, each) for each in wanted)
    return Roster(first.written, first.copies, first.like, others)


def _batch(view: AnyView, system: AnySystem, entry: Entry) -> Batch:
    typed = fold(without_particles(entry.text))
    alike = stage.preferring(
        _called(view, typed),
        lambda each: view.figure(each.id),
        lambda each: entry.copies == 1 and fold(each.name) == typed,
    )
    for last in alike[:1]:
        name = last.name if fold(last.name) == typed else last.kind
        return Batch(Written(None, name, system=system.name), entry.copies, last.id)
    return Batch(_read_sheet(system, entry.text, npc=True), entry.copies)


def _editable(view: AnyView) -> Names[list[Figure]]:
    groups = groups_by_name(view, by_name(view), _edited_together)
    return Names(groups, exact=not view.is_gm, optional=True)


def _edited_together(view: AnyView, group: list[Figure]) -> list[Figure]:
    """The group, or only the one that bears its bare name, which has no other to be edited by."""
    return stage.preferring(
        still_up(view, group), lambda each: each.name == (each.kind or each.name)
    )


def _first_edited(typed: Typed[AnyView]) -> Figure:
    """For a slot called `hero`. The rest of a group are found as `kin`."""
    view, named = typed.view, typed.found["hero"]
    if not (named or view.own) and view.is_gm:
        # In `Ogre(6)`, one word is both the NPC and what is changed.
        named = _editable(view).named.get(typed.unread.partition("(")[0].strip())
    typed.found["hero"], *kin = named or [None]
    typed.found["kin"] = kin or None
    return or_their_own(typed)


def _changes(typed: Typed[AnyView]) -> Written:
    system = typed.view.system
    text = _checked_text(typed, f"{typed.unread}\n{typed.body}".strip())
    if not text:
        raise Refusal(f"{system.name}.edit_usage")
    written = changes_in(typed, text)
    written.system = system.name
    return written


def _first_page_of_the_wings(typed: Typed[AnyView]) -> int | None:
    anyone_waits = any(each.in_wings or each.hidden for each in typed.view.figures)
    if not (typed.body or typed.read(asked := Flag("wings"))) and (asked or anyone_waits):
        return 1
    return None


PlayersSheet = Annotated[Written, Slot(parse=_players_sheet)]
NameAlone = Annotated[str, Slot(parse=_name_alone)]
NpcSheets = Annotated[Roster, Slot(parse=_npcs)]
NewcomersSheets = Annotated[Roster, Slot(parse=_newcomers_sheets)]
Edited = Annotated[AnyCharacter, Slot(_editable, _first_edited)]
Changes = Annotated[Written, Slot(parse=_changes)]
AsksForTheWings = Annotated[int, Slot(parse=_first_page_of_the_wings)]
