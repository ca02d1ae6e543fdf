"""Who `/fight` names, and on which side."""

import re
from typing import Annotated

from msgspec import Struct

from luktao.play import stage
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name, groups_by_name
from luktao.play.pauses import Blocked
from luktao.reading.scanner import split_at
from luktao.reading.slots import Menu, Slot
from luktao.reading.terms import Flag, Names
from luktao.reading.typed import Typed
from luktao.slots.characters import hidden_by_name, whom_of
from luktao.slots.groups import fit_to_fight, still_up
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.text.fold import one_line
from luktao.text.word_patterns import whole_word
from luktao_rules.refusal import Refusal

_LONGEST_TITLE_IN_WORDS = 12

Side = list[Figure]


class Lineup(Struct):
    title: str
    sides: list[list[int]]
    options: dict[str, int]
    guessed: bool = False
    """Some fighters were not named, but taken from who is on stage."""


class Newcomers(Struct):
    named: list[int]
    anchors: list[int] = []
    """Fighters whom they join, or with `against`, whom they oppose."""
    against: bool = False


def ids_of(side: Side) -> list[int]:
    return list({each.id: each for each in side})


def with_kin(view: AnyView, named: dict[str, Figure]) -> dict[str, Side]:
    """The name that several NPCs share stands for all of them that are left."""
    return groups_by_name(view, named, still_up)


def from_the_stage(view: AnyView) -> Lineup:
    return Lineup("", [ids_of(stage.our_side(view)), ids_of(stage.their_side(view))], {}, True)


class _Roster:
    """Names as a line-up means them: โจร is every โจร left, and `all` is every player."""

    def __init__(self, typed: Typed[AnyView]) -> None:
        self.typed = typed
        self.players, self.npcs = stage.our_side(typed.view), stage.their_side(typed.view)
        self.guessed = False
        self.named = groups_by_name(typed.view, by_name(typed.view), fit_to_fight)
        self.hidden = groups_by_name(typed.view, hidden_by_name(typed.view), fit_to_fight)

    def read(self, text: str, *, exact: bool) -> tuple[Side, str]:
        """Those named at the start of a text, and the rest of it."""
        named = Names(self.named, limits.CHARACTERS, exact=exact, unlisted=self.hidden)
        rest = self.typed.read_part(text, named, everyone := Flag("all"))
        self.guessed |= bool(everyone)
        groups = [*named.values, self.players if everyone else []]
        return [each for group in groups for each in group], rest

    def read_all(self, text: str) -> Side:
        side, rest = self.read(text, exact=False)
        if rest:
            raise Refusal("character.unknown", typed=one_line(rest.split()[0], 40))
        return side


def _read_sides(roster: _Roster, text: str) -> tuple[str, list[Side]]:
    title, colon, lineup = text.replace("：", ":").rpartition(":")
    first, *others = split_at(lineup, "vs")
    if not others and _is_a_duel(roster, pair := split_at(lineup, "and")):
        first, *others = pair
    if others:
        if not colon:
            title, names = _title_and_names(roster, first)
            by_part_of_a_name = not names and not roster.read(first, exact=False)[1]
            title, first = ("", first) if by_part_of_a_name else (title, names)
        sides = [roster.read_all(part) for part in (first, *others)]
        if not first:
            roster.guessed = True
            sides[0] = [each for each in roster.players if not any(each in s for s in sides)]
        return title, sides
    named, rest = roster.read(first, exact=True)
    only_names = not rest
    if rest:
        title = text
        named += roster.read_all(_title_and_names(roster, rest)[1])
    elif not colon:
        roster.typed.accept()
    named_npcs = [each for each in named if each.is_foe]
    roster.guessed = True
    npcs = named_npcs if only_names and named_npcs else [*roster.npcs, *named_npcs]
    players = [*roster.players, *(each for each in named if not each.is_foe)]
    return title, [players, npcs]


def _is_a_duel(roster: _Roster, parts: list[str]) -> bool:
    """`A กับ B` names two sides when one is an NPC, or there is nobody else to fight."""
    read = [roster.read(part, exact=True) for part in parts]
    if len(parts) != 2 or not all(side and not rest for side, rest in read):
        return False
    kinds = sorted(sorted({each.is_foe for each in side}) for side, _ in read)
    return kinds == [[False], [True]] or not roster.npcs


def _title_and_names(roster: _Roster, text: str) -> tuple[str, str]:
    """Thai keyboards have no colon, so the names may simply follow the title."""
    chunks = text.split()
    for cut in range(min(len(chunks), _LONGEST_TITLE_IN_WORDS)):
        names = " ".join(chunks[cut:])
        if not roster.read(names, exact=True)[1]:
            return " ".join(chunks[:cut]), names
    return text, ""


def _without_the_spared(roster: _Roster, text: str) -> tuple[str, Side]:
    """`… except Mali`. With no name after it, the word is a part of the title."""
    before, *after = re.split(whole_word("option", "except"), text, maxsplit=1, flags=re.IGNORECASE)
    spared, rest = roster.read("".join(after), exact=False)
    is_only_names = spared and not split_at(rest, "vs")[0]
    return (f"{before.strip(' ,')} {rest}".strip(), spared) if is_only_names else (text, [])


def _lineup(typed: Typed[AnyView]) -> Lineup:
    require_no_fight(typed.view)
    options, text = typed.view.system.combat.read_options(typed.view, typed.text)
    text, spared = _without_the_spared(roster := _Roster(typed), text)
    title, sides = _read_sides(roster, text)
    sides = [[each for each in side if each not in spared] for side in sides]
    return Lineup(one_line(title, limits.NAME), list(map(ids_of, sides)), options, roster.guessed)


def require_no_fight(view: AnyView) -> None:
    if view.scene.fight:
        raise Blocked("fight.already", Choice(view.t("button.end"), action("end")))


def _newcomers(typed: Typed[AnyView]) -> Newcomers | None:
    roster = _Roster(typed)
    names, *against = split_at(typed.unread, "vs")
    names, *beside = split_at(names, "for")
    named, anchors = roster.read_all(names), roster.read_all(" ".join(against + beside))
    return Newcomers(ids_of(named), ids_of(anchors), bool(against)) if named else None


def _ask_for_a_newcomer(view: AnyView) -> Menu:
    return whom_of([(stage.group_name(e), Newcomers(ids_of(e))) for e in could_join(view)])


def could_join(view: AnyView) -> list[Side]:
    """Each group outside the fight: on this stage, on others, then the wings, newest first."""
    fight = view.scene.fight
    known = [*stage.party(view), *(each for each in view.figures if each.npc and not each.hidden)]
    outside = [each for each in known if not (fight and each.id in fight.fighters)]
    on_stage = stage.ready(view, (each for each in outside if not each.in_wings))
    on_stage.sort(key=lambda each: not stage.is_here(view, each))
    waiting = stage.by_kind(each for each in outside if each.in_wings)
    return stage.by_kind(on_stage) + [fit_to_fight(view, each) for each in reversed(waiting)]


WantedLineup = Annotated[Lineup | None, Slot(parse=_lineup)]
WantedNewcomers = Annotated[Newcomers, Slot(None, _newcomers, _ask_for_a_newcomer)]
