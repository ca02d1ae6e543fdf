"""Terms and slots for the characters that a speaker can name, and the things on their sheets."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Annotated, Any

from luktao.play import cast, stage
from luktao.play.cast import Targets
from luktao.play.fights import standing
from luktao.play.game_view import AnyView, GameView
from luktao.play.lookup import Named
from luktao.play.naming import by_name, groups_by_name, nicknames
from luktao.reading.scanner import only_particles, sides_in
from luktao.reading.slots import Menu, Slot
from luktao.reading.terms import Flag, Names
from luktao.reading.typed import Typed
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter, SceneT, SheetT
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_SHORTEST_END_OF_A_NAME = 3


def hidden_by_name(view: AnyView) -> dict[str, Figure]:
    """For the commands with which the GM brings a hidden NPC on, by its full name."""
    return by_name(view, [each for each in view.known.figures if each.hidden])


def on_sheets(
    view: GameView[SheetT, SceneT],
    figures: Iterable[Figure],
    things: Callable[[SheetT], Iterable[Named]],
    most: int = 1,
    *,
    optional: bool = False,
    also_written: Callable[[Any], str] | None = None,
    others: Sequence[Figure] = (),
) -> Names[str]:
    """Names of things on some sheets. Those of `others`, or on a veiled one, are not suggested."""

    def names(seen: GameView[SheetT, SceneT], owners: list[Figure]) -> dict[str, str]:
        found = [each for who in owners if (sheet := seen.sheet(who)) for each in things(sheet)]
        others = {also_written(each): each.name for each in found} if also_written else {}
        return {each.name: each.name for each in found} | others

    owners = list(figures)
    quiet = [each for each in (*others, *owners) if each.veiled or each not in owners]
    unlisted = names(view.known, quiet) if quiet else None
    return Names(names(view, owners), most, unlisted=unlisted, optional=optional)


def everyone_known(view: AnyView) -> list[Figure]:
    return view.figures


def one_of(
    among: Callable[[Any], Iterable[Figure]],
    most: int = 1,
    *,
    exact: bool = False,
    optional: bool = False,
) -> Slot:
    """A slot for up to `most` of the characters that `among` gives for a view."""
    return Slot(
        lambda view: Names(by_name(view, among(view)), most, exact=exact, optional=optional)
    )


def whom_of(answers: list[tuple[str, Any]]) -> Menu:
    if not answers:
        raise Refusal("character.nobody_else")
    return Menu("character.whom", answers, personal=True)


class TargetTerms:
    """With `narrow`, a group's name means those of it that `narrow` picks, and not the first."""

    def __init__(
        self,
        view: AnyView,
        *,
        optional: bool = False,
        narrow: Callable[[AnyView, list[Figure]], list[Figure]] | None = None,
    ) -> None:
        groups = groups_by_name(view, by_name(view), narrow)
        self._first, self._everyone = Names(groups, optional=optional), Flag("all")
        self._others = Names(groups, limits.CHARACTERS, exact=True)
        self._others.gives_way = True
        self.terms = self._first, self._everyone, self._others

    def result(self) -> Targets | None:
        groups = self._first.values + self._others.values
        named = list({each.id: each for group in groups for each in group})
        return Targets(named, bool(self._everyone)) if named or self._everyone else None


def ask_for_targets(view: AnyView) -> Menu:
    answers = [(each.name, Targets([each.id])) for each in view.in_scene]
    if stage.party(view)[1:]:
        answers.insert(0, (view.t.option("all"), Targets(everyone=True)))
    return whom_of(answers)


def refuse_strangers(typed: Typed[AnyView]) -> None:
    """For `leftover`: refuse unread text while a slot is empty, since it may be meant for that."""
    wanting = any(value is None for name, value in typed.found.items() if name != "says")
    if typed.unread and wanting and not typed.empty:
        raise not_understood(typed)


def not_understood(typed: Typed[AnyView]) -> Refusal:
    t = typed.view.t
    line = t.command("help", t.word("command", typed.word))
    return Refusal("command.not_understood", typed=typed.unknown, command=line)


def or_their_own(typed: Typed[AnyView]) -> Figure:
    """For a slot called `hero`. From a GM, who must say whose, part of a name will do."""
    view = typed.view
    if not (typed.found["hero"] or view.own) and view.is_gm and (party := stage.party(view)):
        first, _, rest = typed.unread.partition(" ")
        names = Names(by_name(view, party), optional=True)
        if rest and not typed.read_part(first, names) and names.value:
            typed.accept(rest)
            return names.value
        line = view.t.command(typed.word, party[0].name, one_line(typed.unread, 40))
        raise Refusal("character.say_whose", line=line)
    return typed.found["hero"] or cast.acting(view)


def _ask_which_of_theirs(view: AnyView) -> Menu:
    return whom_of([(each.name, each) for each in view.owned_by(view.user)])


def _or_one_end_of_a_name(typed: Typed[AnyView]) -> list[Figure] | None:
    """For a slot called `heroes`: take either end of a Thai name, as ชาติ for สารวัตรชาติ."""
    first, _, rest = typed.unread.partition(" ")
    named: list[Figure] | None = typed.found["heroes"]
    if named or first.isascii() or len(first) < _SHORTEST_END_OF_A_NAME:
        return named
    meant = [
        e for e in stage.party(typed.view) if first in (e.name[: len(first)], e.name[-len(first) :])
    ]
    if len(meant) != 1:
        return None
    typed.unread = rest
    return meant


_ANY_IN_FULL = one_of(everyone_known, limits.CHARACTERS, exact=True)
WHOM = Slot(TargetTerms, ask=ask_for_targets)
_WHOSE = one_of(lambda view: view.changeable, exact=True)
_THEIRS = one_of(lambda view: view.owned_by(view.user))

Several = list[AnyCharacter] | None
Anyone = Annotated[AnyCharacter | None, one_of(everyone_known)]
ExactlyAnyone = Annotated[AnyCharacter | None, one_of(everyone_known, exact=True)]
Challenged = Annotated[Several, Slot(_ANY_IN_FULL.find, _or_one_end_of_a_name)]
Theirs = Annotated[AnyCharacter, Slot(_THEIRS.find, ask=_ask_which_of_theirs)]
Whose = Annotated[AnyCharacter | None, _WHOSE]
Owner = Annotated[AnyCharacter, Slot(_WHOSE.find, or_their_own)]
Whom = Annotated[Targets, WHOM]
Standing = Annotated[AnyCharacter | None, one_of(standing)]
TeamMates = Annotated[Several, one_of(standing, limits.CHARACTERS, optional=True)]


def _if_the_gm_says_more(typed: Typed[AnyView]) -> object:
    """For a slot called `hero`: keep it only if the GM adds words, and no entry's number."""
    words = typed.unread or typed.story
    is_described = words and typed.view.is_gm and not any(map(str.isdigit, words))
    return typed.found["hero"] if is_described else None


WhoseMishap = Annotated[
    AnyCharacter, Slot(one_of(everyone_known, exact=True).find, _if_the_gm_says_more)
]


def _if_the_gm_says_no_more(typed: Typed[AnyView]) -> object:
    """For a slot called `hero`. With further words, the GM may be speaking to that player."""
    return typed.found["hero"] if typed.view.is_gm and only_particles(typed.unread) else None


Absent = Annotated[
    AnyCharacter | None, Slot(one_of(stage.party, exact=True).find, _if_the_gm_says_no_more)
]


def with_nicknames(
    view: AnyView, among: Collection[Figure], *, exact: bool, also: dict[str, Figure] | None = None
) -> Names[Figure]:
    short = {name: meant[0] for name, meant in nicknames(among).items() if not meant[1:]}
    return Names(by_name(view, among), exact=exact, unlisted=short | (also or {}))


def _rivals(view: AnyView) -> Names[Figure]:
    """The GM may name both sides of a contest."""
    most = 2 if view.is_gm and not view.actor else 1
    return Names(by_name(view), most, unlisted=hidden_by_name(view), optional=most > 1)


def _ask_for_a_rival(view: AnyView) -> Menu:
    return whom_of([(each.name, [each]) for each in view.in_scene if each is not view.own])


def _known_rivals(typed: Typed[AnyView]) -> object:
    view, rivals = typed.view, typed.found["rivals"]
    if typed.unread and not rivals and all(each is view.own for each in view.in_scene):
        raise Refusal("character.unknown", typed=typed.unknown)
    if rivals and view.is_gm and not (view.own or view.actor or rivals[1:]):
        # In `/contest Voss stares down Molly`, the narration names the other side.
        others = [each for each in stage.party(view) if each is not rivals[0]]
        told = with_nicknames(view, others, exact=True).anywhere(within_words=True)
        typed.read_part(typed.unread or typed.story, told)
        first, *second = sides_in(typed.text)
        if first and second and second[0] and not told and not rivals[0].npc:
            stranger = one_line(second[0], 40)
            raise Refusal("contest.add_them", typed=stranger, line=view.t.command("npc", stranger))
        return [*rivals, *told.values]
    return rivals


Rivals = Annotated[list[AnyCharacter], Slot(_rivals, _known_rivals, _ask_for_a_rival)]
