"""Terms and slots for the characters that a speaker can name, and the things on their sheets."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from msgspec import Struct

from luktao.play.system import AnyView, GameView, Named
from luktao.reading.slots import Menu, Slot, Typed
from luktao.reading.terms import Flag, Names
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter, SceneT, SheetT
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal


def mentioned(view: AnyView) -> dict[str, str]:
    """From each way that this message could @ someone, to that user."""
    if view.mentions is None:
        return {}
    members = view.table.members.values()
    users = {f"@{name}": each.id for each in members for name in (each.name, each.handle) if name}
    return users | {mention.text: mention.user for mention in view.mentions}


def by_name(view: AnyView, among: Iterable[Figure] | None = None) -> dict[str, Figure]:
    """Names, @mentions, John for John Smith, and โจร for the first of โจร1 to โจร3 still up."""
    figures = view.figures if among is None else list(among)
    named = {each.name: each for each in figures}
    kin = [each for each in figures if each.kind]
    for each in sorted(kin, key=lambda each: (_is_down(view, each), each.scene != view.scene_id)):
        named.setdefault(each.kind, each)
    given = [(each.name.split()[0], each) for each in figures if not each.npc and " " in each.name]
    for name, each in given:
        if len(name) > 2 and name.lower() != "the" and [n for n, _ in given].count(name) == 1:
            named.setdefault(name, each)
    ids = {each.id for each in figures}
    for mention, user in mentioned(view).items():
        if theirs := [each for each in view.owned_by(user) if each.id in ids]:
            named[mention] = theirs[0]
    return named


def _is_down(view: AnyView, figure: Figure) -> bool:
    fight = view.scene.fight
    return not fight.stands(figure.id) if fight else view.has_fallen(figure)


def hidden_by_name(view: AnyView) -> dict[str, Figure]:
    """For the commands with which the GM brings a hidden NPC on, by its full name."""
    return by_name(view, [each for each in view.known.figures if each.hidden])


def name_taken(view: AnyView, name: str) -> Figure | None:
    key = name_key(name)
    return next((each for each in view.figures if name_key(each.name) == key), None)


def on_sheets(
    view: GameView[SheetT, SceneT],
    figures: Iterable[Figure],
    things: Callable[[SheetT], Iterable[Named]],
    most: int = 1,
    *,
    optional: bool = False,
    also_written: Callable[[Any], str] | None = None,
) -> Names[str]:
    """Those on a veiled sheet work when the GM types them in full, and are never suggested."""

    def names(seen: GameView[SheetT, SceneT]) -> dict[str, str]:
        found = [each for who in owners if (sheet := seen.sheet(who)) for each in things(sheet)]
        others = {also_written(each): each.name for each in found} if also_written else {}
        return {each.name: each.name for each in found} | others

    owners = list(figures)
    unlisted = names(view.known) if any(each.veiled for each in owners) else None
    return Names(names(view), most, unlisted=unlisted, optional=optional)


def whom(among: Iterable[Figure], *first: tuple[str, object]) -> Menu:
    return whom_of([*first, *((each.name, each) for each in among)])


def whom_of(answers: list[tuple[str, Any]]) -> Menu:
    if not answers:
        raise Refusal("character.nobody_else")
    return Menu("character.whom", answers, personal=True)


class Targets(Struct, omit_defaults=True):
    """Whom the GM names, or every player's character in the scene."""

    named: list[int] = []
    everyone: bool = False


class TargetTerms:
    def __init__(self, view: AnyView, *, optional: bool = False) -> None:
        self._first, self._everyone = Names(by_name(view), optional=optional), Flag("all")
        self._others = Names(self._first.named, limits.CHARACTERS, exact=True)
        self._others.gives_way = True
        self.terms = self._first, self._everyone, self._others

    def result(self) -> Targets | None:
        named = list({each.id: each for each in self._first.values + self._others.values})
        return Targets(named, bool(self._everyone)) if named or self._everyone else None


def _ask_for_targets(view: AnyView) -> Menu:
    answers = [(each.name, Targets([each.id])) for each in view.in_scene]
    if sum(not each.npc for each in view.in_scene) > 1:
        answers.insert(0, (view.t.option("all"), Targets(everyone=True)))
    return whom_of(answers)


def refuse_strangers(typed: Typed[AnyView]) -> None:
    """For `leftover`: unread text may be meant for a slot that is still empty."""
    wanting = any(value is None for name, value in typed.found.items() if name != "says")
    if typed.unread and wanting and not typed.empty:
        t = typed.view.t
        line = t.command("help", t.word("command", typed.word))
        raise Refusal("command.not_understood", typed=typed.unknown, command=line)


def whose(view: AnyView) -> Names[Figure]:
    """The GM may name anyone, and a player their own."""
    return Names(by_name(view, None if view.is_gm else view.owned_by(view.user)), exact=True)


ANYONE = Slot(lambda view: Names(by_name(view)))
EXACTLY_ANYONE = Slot(lambda view: Names(by_name(view), exact=True))
WHOSE = Slot(whose)
WHOM = Slot(TargetTerms, ask=_ask_for_targets)

Anyone = Annotated[AnyCharacter | None, ANYONE]
Whom = Annotated[Targets, WHOM]
