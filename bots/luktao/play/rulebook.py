"""Every command that the bot has, as each game sees them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

from luktao.reading.commands import Command, Commands, parameters_of
from luktao.reading.messages import Split, split_message
from luktao.text.catalog import has_message


class _Declares(Protocol):
    name: str
    commands: Sequence[Commands]
    lacks: Sequence[str]
    takes_any_sheet: bool

    def claims(self, text: str, /) -> int: ...

    def marks(self, text: str, /) -> int: ...


SystemT = TypeVar("SystemT", bound=_Declares)


class Rulebook(Generic[SystemT]):
    """A table that has not chosen a game plays by the first of `systems`."""

    def __init__(self, shared: Sequence[Commands], systems: Sequence[SystemT]) -> None:
        self.systems = {system.name: system for system in systems}
        self.commands = {e.name: _by_id([*shared, *e.commands], e.lacks) for e in systems}
        """By game, and then by id."""
        self.forms = {game: _by_word(commands) for game, commands in self.commands.items()}
        """By game, and then by word: the further forms in the order to try, then the command."""
        groups = [*(group for system in systems for group in system.commands), *shared]
        self.listeners = [each for group in groups for each in group.listeners]
        self._spotters = [each for group in groups for each in group.spotters]
        declared = [each for group in groups for each in group.commands]
        self._take_lines = {each.word for each in declared if each.takes_lines}
        self._verbatim = {each.word for each in declared if each.verbatim}
        self._lists = {each.word: each.lists for each in declared if each.lists}
        self.everyday = {each.word for each in declared if each.everyday_word}
        self.pick_game = {each.word for each in declared if each.picks_game}

    def split(self, text: str, bot_handle: str = "") -> Split:
        words = self._take_lines, self._verbatim, self._lists
        return split_message(text, self._spotters, *words, bot_handle)

    def listed(self, game: str) -> dict[str, Command]:
        """By word, the commands that help lists."""
        return {word: forms[-1] for word, forms in self.forms[game].items() if forms[-1].section}

    def claimant(self, text: str, incumbent: SystemT) -> SystemT:
        """The system whose notation a text uses most."""
        if incumbent.takes_any_sheet:
            return incumbent
        rivals = [e for e in self.systems.values() if e is not incumbent and not e.takes_any_sheet]
        return max([incumbent, *rivals], key=lambda system: system.claims(text))

    def games_for(self, sheet: str, incumbent: SystemT) -> list[SystemT]:
        """The one game that a sheet is plainly for, or those that it could be for."""
        claimant = self.claimant(sheet, incumbent)
        others = (e for e in self.systems.values() if e.takes_any_sheet and e is not claimant)
        marks = {e: e.marks(sheet) for e in (claimant, *others) if e.claims(sheet)}
        most = max(marks.values(), default=0)
        return [system for system, count in marks.items() if 2 * count >= most] or [claimant]


def help_id(game: str, word: str) -> str:
    """The message that says what a command does. A game's own comes before the shared one."""
    own = f"help.{game}.{word}"
    return own if has_message(own) else f"help.{word}"


def _by_id(groups: Sequence[Commands], left_out: Sequence[str]) -> dict[str, Command]:
    commands = {e.id: e for group in groups for e in group.commands if e.id not in left_out}
    for form in (each for group in groups for each in group.forms):
        if command := commands.get(form.id.partition("/")[0]):
            own = {"id": form.id, "run": form.run, "parameters": parameters_of(form.run)}
            slotless = replace(command, game=form.game or command.game, fillers=(), leftover=None)
            commands[form.id] = replace(slotless, **own | dict(form.traits))  # type: ignore[arg-type]
    return commands


def _by_word(commands: dict[str, Command]) -> dict[str, list[Command]]:
    forms: dict[str, list[Command]] = {each.word: [] for each in commands.values()}
    for each in sorted(commands.values(), key=lambda each: (each.id == each.word, each.rank)):
        forms[each.word].append(each)
    return forms
