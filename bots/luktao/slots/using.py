"""What `/use` takes: a skill or an item of someone whom the speaker plays, and on whom."""

from typing import Annotated

from luktao.play import cast, usables
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.power_text import HP
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Flag, Names, OneOf, Unclear
from luktao.reading.typed import Typed
from luktao.slots.characters import on_sheets
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal


def _kind_of_thing() -> OneOf:
    return OneOf(["thing"], most=2, kind="effect")


def _names(view: AnyView) -> dict[str, str]:
    things = [each for hero in view.playable[::-1] for each in usables.of(view, hero)]
    return {power.title: e.name for e, power in things} | {e.name: e.name for e, _ in things}


class _Thing:
    def __init__(self, view: AnyView) -> None:
        veiled = view.is_gm and any(each.veiled for each in view.playable)
        unlisted = _names(view.known) if veiled else None
        self._name = Names(_names(view), optional=True, unlisted=unlisted)
        self.terms = self._name, _kind_of_thing(), Flag("all")

    def result(self) -> str | None:
        return self._name.value


def _names_their_character(typed: Typed[AnyView], *, exact: bool) -> bool:
    own = Names(by_name(typed.view, typed.view.owned_by(typed.view.user)), exact=exact)
    return not typed.read_part(typed.text, own) and bool(own)


def _worked_otherwise(typed: Typed[AnyView]) -> str | None:
    """The whole name of something owned that `/use` does not take: a cliché, a weapon or armour."""
    view, system = typed.view, typed.view.system
    owned = on_sheets(view, view.playable, lambda it: [*system.abilities(it), *system.items(it)])
    owned.exact = owned.optional = True
    typed.read_part(typed.text, owned, _kind_of_thing())
    return owned.value if owned.value not in _names(view.known).values() else None


def _the_thing(typed: Typed[AnyView]) -> object:
    """Drop a match on part of a name, if the text is all of another thing's or character's."""
    is_another = typed.guessed and _worked_otherwise(typed)
    if is_another or (typed.found["name"] and _names_their_character(typed, exact=True)):
        typed.found["name"] = None
    elif not (typed.found["name"] or _worked_otherwise(typed)):
        _question_a_near_miss(typed)
    return typed.found["name"]


def _question_a_near_miss(typed: Typed[AnyView]) -> None:
    word = name_key(typed.unread.partition(" ")[0])
    is_switching = not word or _names_their_character(typed, exact=False)
    if not is_switching and (near := Names(_names(typed.view)).near(word)):
        typed.names_something, typed.unread = True, ""
        raise Unclear(word, near)


def _narration(typed: Typed[AnyView]) -> str | None:
    """A question, or a sentence about a mere item, is left for the loose reader to judge."""
    view, words = typed.view.known, typed.read()
    things = (
        (thing, usables.as_told(view.system, view.sheet(hero), power, words))
        for hero in view.playable
        for thing, power in usables.of(view, hero)
        if thing.name == typed.found["name"]
    )
    said = name_key(without_particles(words))
    is_hedged = said.startswith(spellings("sense", "not")) or said.endswith(
        spellings("sense", "asking")
    )
    if any(power.is_known or not e.is_item for e, power in things) and not is_hedged:
        typed.unread = ""
    return words or typed.story or None


def _nothing_to_use(typed: Typed[AnyView]) -> bool | None:
    """True to ask what to use. None leaves the text to plain `/use`, which switches characters."""
    view = typed.view
    if typed.empty:
        return (bool(_names(view)) and not view.remote) or None
    if _names_their_character(typed, exact=False) or not view.playable:
        return None
    rest = without_particles(typed.read_part(typed.text, _kind_of_thing()))
    if rest in by_name(view):
        return None
    first, _, after = rest.partition(" ")
    if after and not typed.read_part(after, target := Names(by_name(view))) and target:
        rest = first
    if " " not in rest:
        # One word is a name, where more may be a story.
        typed.names_something, typed.unread = True, ""
    if thing := _worked_otherwise(typed):
        raise Refusal("item.named_to_use", thing=thing)
    if not _names(view) and (view.owned_by(view.user)[1:] or not view.own):
        return None
    if rest:
        raise cast.not_carried(view.own or view.playable[0], rest)
    typed.accept()
    return bool(_names(view)) or None


def _remedies(typed: Typed[AnyView]) -> list[str] | None:
    """What a player who may not simply `/heal` has that restores HP."""
    view, plain_heal = typed.view, typed.view.command("heal")
    if view.is_gm or not (view.own and plain_heal and plain_heal.gm):
        return None
    return [e.name for e, power in usables.of(view, view.own) if HP in power.restores] or None


Remedies = Annotated[list[str], Slot(parse=_remedies)]
ThingToUse = Annotated[str, Slot(_Thing, _the_thing)]
UsedOn = Annotated[AnyCharacter | None, Slot(lambda view: Names(by_name(view)))]
HowItIsUsed = Annotated[str, Slot(parse=_narration)]
NothingNamed = Annotated[bool, Slot(parse=_nothing_to_use)]
