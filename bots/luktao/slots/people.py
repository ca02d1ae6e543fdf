"""People at the table, and the characters that `/retire` and `/handover` take from them."""

from typing import Annotated

from luktao.chat.events import Person
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name, mentioned
from luktao.reading.slots import Menu, Slot
from luktao.reading.terms import Names
from luktao.reading.typed import Typed
from luktao.slots.characters import everyone_known, one_of, whom_of
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal


def _ask_who_retires(view: AnyView) -> Menu:
    return whom_of([(each.name, each) for each in view.changeable if not each.npc])


def _characters_only(view: AnyView) -> Names[Figure]:
    """An @mention is the new player."""
    return Names(by_name(view.but(mentions=None)))


def _ask_who_is_handed_on(view: AnyView) -> Menu:
    return whom_of([(each.name, each) for each in view.figures if not each.npc])


def _ask_for_a_player(view: AnyView) -> Menu:
    people = [(each.name, Person(each.id, each.name)) for each in view.table.last_heard_first]
    return Menu("handover.to_whom", people, personal=True)


def _players(view: AnyView) -> Names[Person]:
    names = Names(members_by_name(view))
    names.gives_way = True
    return names


def only_these_two(typed: Typed[AnyView]) -> None:
    if typed.unread and not typed.empty and not typed.found["player"]:
        unknown = "gm.unknown" if typed.found["hero"] else "character.unknown"
        raise Refusal(unknown, typed=typed.unknown)


ToRetire = Annotated[AnyCharacter, Slot(one_of(everyone_known).find, ask=_ask_who_retires)]
ToHandOn = Annotated[AnyCharacter, Slot(_characters_only, ask=_ask_who_is_handed_on)]
NewPlayer = Annotated[Person, Slot(_players, ask=_ask_for_a_player)]


def members_by_name(view: AnyView, others: dict[str, str] | None = None) -> dict[str, Person]:
    """`others` are further names for users."""
    present = {each.name: each.id for each in view.table.members.values() if not each.gone}
    users = (others or {}) | present | mentioned(view)
    people = {user: Person(user, one_line(name.lstrip("@"), 40)) for name, user in users.items()}
    return {name: people[user] for name, user in users.items()}


def _people(view: AnyView) -> Names[Person]:
    return Names(members_by_name(view, {e.name: e.owner for e in view.figures if e.owner}))


NamedPerson = Annotated[Person | None, Slot(_people)]


def only_a_person(typed: Typed[AnyView]) -> None:
    if typed.unread and not typed.found.get("named"):
        raise Refusal("gm.unknown", typed=typed.unknown)
