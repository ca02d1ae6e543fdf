"""Reads a command's word and its text, as the manual has them, through the command's slots."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, Protocol, Self, get_origin

from msgspec import Struct

from luktao.chat.replies import MOST_BUTTONS
from luktao.reading.amount_lists import amounts_by_name
from luktao.reading.commands import Command
from luktao.reading.messages import Candidate, CommandLine, Proof
from luktao.reading.scanner import only_particles, without_particles
from luktao.reading.slots import NothingToActOn
from luktao.reading.terms import OneOf, Unclear
from luktao.reading.typed import Typed
from luktao.table.actions import Action
from luktao.table.figure import Figure
from luktao.text.catalog import Language, spellings
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal

_MOST_UNCLEAR_NAMES = 3


class Speaker(Protocol):
    """What the reader asks of a view. The slots ask the rest."""

    @property
    def t(self) -> Language: ...

    @property
    def is_gm(self) -> bool: ...

    @property
    def is_playing(self) -> bool:
        """Whether a game's verb from this speaker is likelier a move than an emote."""

    @property
    def has_the_only_turn(self) -> bool: ...

    def is_for_the_game(self, word: str, text: str) -> bool:
        """Whether a command with nothing to act on is still no emote."""

    def is_everyday(self, word: str) -> bool:
        """Whether some game declares it an `everyday_word`."""

    def forms(self, word: str, text: str) -> tuple[Self, Sequence[Command]]:
        """The view to read with, and the word's forms, its command last. May refuse."""

    def command(self, word: str) -> Command | None:
        """The command with this word in the table's game, if it has one."""

    def implied_command(self, said: str) -> Candidate | None:
        """What the game takes a line for that has no command's word. May refuse."""

    def invites(self, word: str) -> bool:
        """Whether the table is waiting for someone to use it."""

    def must_answer_with(self, word: str) -> bool:
        """Whether an exchange is held up until the speaker uses it."""

    def names_own_character(self, prose: str) -> bool:
        """Whether a word of the prose begins with the name of the speaker's character."""

    def may_use(self, command: Command) -> bool: ...


class Reading(Struct):
    action: Action
    unread: str = ""
    refusal: Refusal | None = None
    """Why the line cannot be carried out, though it is meant for this command."""
    label: str = ""
    """Set if the reading is only likely, and so is to be offered as a button."""
    doubt: str = ""
    """The unclear name that made it only likely, if one did."""
    then: list[Action] = []
    """The rest of a list, in which each name has an amount of its own."""

    @property
    def is_sure(self) -> bool:
        return not self.label


class Attempt(Struct):
    """What came of reading a text as one form of a command."""

    typed: Typed[Any]
    command: Command | None = None
    trouble: Refusal | Unclear | None = None

    @property
    def unlikelihood(self) -> tuple[int, bool]:
        """For ranking forms: how much is unread, and then whether anything was guessed."""
        unread = self.typed.text if self.trouble else self.typed.unread
        return len(unread), self.typed.guessed or bool(self.trouble)

    @property
    def is_idle(self) -> bool:
        """The command has nothing to act on, as `/attack` with no fight, so may be an emote."""
        return isinstance(self.trouble, NothingToActOn)

    @property
    def is_unclear(self) -> bool:
        return isinstance(self.trouble, Unclear)

    @property
    def names_all(self) -> bool:
        """All of its text is names and options."""
        return not self.typed.unread and not self.typed.has_notation

    @property
    def values(self) -> dict[str, Any]:
        """What its slots were filled with, apart from narration."""
        return {name: each for name, each in self.typed.found.items() if name != "says"}

    @property
    def will_ask(self) -> bool:
        """A slot that it needs is empty, so running it only puts a question."""
        needed = self.command.parameters.items() if self.command and not self.trouble else ()
        return any(each.required and self.typed.found.get(name) is None for name, each in needed)

    @property
    def may_be_talk(self) -> bool:
        """Its word is an everyday one, and nothing after it is known."""
        typed = self.typed
        says_more = not (typed.names_something or only_particles(typed.text))
        return says_more and typed.view.is_everyday(typed.word) and not self.is_a_told_move

    @property
    def is_a_told_move(self) -> bool:
        """The table waits for it, and its words tell how the speaker's character does it."""
        view, says = self.typed.view, self.typed.found.get("says")
        return bool(says and view.invites(self.typed.word) and view.names_own_character(says))

    @property
    def is_a_ruling_with_a_story(self) -> bool:
        """`/รอ เปี๊ยก อยู่หน้าประตู` is a command from the GM, and an emote from anyone else."""
        command, typed = self.command, self.typed
        is_also_talk = command and command.gm and command.everyday_word
        return bool(is_also_talk and typed.names_something and typed.found.get("says"))

    @property
    def ignores_its_text(self) -> bool:
        filled = any(self.typed.found.values())
        return bool(self.typed.unread) and not (filled or self.trouble)

    def as_a_list(self) -> list[Action]:
        """An action for each name in `Ann 5 Bo 3`. Empty if the text is no such list."""
        slot = self.command.pairs_up if self.command else ""
        return amounts_by_name(self.typed.text, slot, self._with_text) if slot else []

    def _with_text(self, text: str) -> "Attempt":
        typed = self.typed
        return best_attempt(Typed(typed.view, typed.word, text, "", "", typed.meanings))

    def action(self) -> Action:
        typed, command = self.typed, self.command
        if command is None:
            return Action(typed.word)
        line = typed.view.t.command(typed.word, typed.text) if command.section else typed.text
        slots = {name: value for name, value in typed.found.items() if value is not None}
        return Action(command.id, {}, command.game, f"{line}\n{typed.body}".strip()).filled(**slots)


def read_exactly(
    view: Speaker, line: CommandLine, file: str
) -> tuple[Attempt | None, list[Reading]]:
    """The first of the line's candidates that was meant, if any was, and its readings."""
    body = "\n".join(line.body)
    for candidate in line.candidates:
        best = best_attempt(Typed(view, candidate.word, candidate.text, body, file, {}))
        if _is_meant(candidate, best) and (found := readings_of(best, candidate.could_be_emote)):
            return best, found
    return None, []


def read_inner(outer: Typed[Any], view: Speaker, word: str, text: str) -> Action:
    """For a slot that holds a whole other command, as `/as` and `/secret` do."""
    best = best_attempt(outer.anew(view, word, text))
    outer.unread = best.typed.unread
    outer.names_something |= best.typed.names_something
    outer.first_chunk_understood |= best.typed.first_chunk_understood
    if best.trouble:
        raise best.trouble
    return best.action()


def best_attempt(typed: Typed[Any]) -> Attempt:
    try:
        view, (*forms, command) = typed.view.forms(typed.word, typed.text)
    except Refusal as refusal:
        return Attempt(typed, trouble=refusal)

    def attempt(form: Command) -> Attempt | None:
        fresh = typed.anew(view, typed.word, typed.text)
        return _attempt(form, fresh, is_form=form is not command)

    for _, of_one_rank in groupby(forms, lambda form: form.rank):
        fitting = []
        for found in filter(None, map(attempt, of_one_rank)):
            if not any(found.unlikelihood):
                return found
            fitting.append(found)
        if fitting:
            return min(fitting, key=lambda each: each.unlikelihood)
    found_last = attempt(command)
    assert found_last
    return found_last


def _attempt(command: Command, typed: Typed[Any], *, is_form: bool) -> Attempt | None:
    """None if this is a further form, and the text is not in it."""
    try:
        if command.needs:
            command.needs(typed.view)
    except Refusal as refusal:
        return None if is_form else Attempt(typed, command, refusal)
    keyword = OneOf(command.keywords)
    try:
        filled = _fill(command, typed, keyword)
        if is_form and (not filled or (command.whole and typed.unread)):
            return None
        if command.leftover:
            command.leftover(typed)
    except (Refusal, Unclear) as trouble:
        return Attempt(typed, command, trouble) if keyword or not command.keywords else None
    return Attempt(typed, command)


def _fill(command: Command, typed: Typed[Any], keyword: OneOf) -> bool:
    """Whether the text has all that the command must have, apart from what it can ask for."""
    slots = command.slots
    if command.keywords and not keyword.could_be_in(name_key(typed.text)):
        return False
    finders = {name: slot.find(typed.view) for name, slot in slots.items() if slot.find}
    terms = [term for finder in finders.values() for term in finder.terms]
    if command.keywords:
        terms.append(keyword)
    if command.fillers:
        terms.append(OneOf(command.fillers, len(command.fillers)))
    if terms:
        typed.read(*terms)
    if command.keywords and not keyword:
        return False
    for name, finder in finders.items():
        value = finder.result()
        lone = isinstance(value, Figure) and get_origin(command.parameters[name].kind) is list
        typed.found[name] = [value] if lone else value
    for name, slot in slots.items():
        if slot.parse:
            typed.found[name] = slot.parse(typed)
        can_ask = slot.ask and (command.keywords or command.id == command.word)
        if typed.found[name] is None and command.parameters[name].required and not can_ask:
            return False
    return True


def _is_meant(candidate: Candidate, attempt: Attempt) -> bool:
    """Whether enough of the line was understood to show that it is no emote."""
    typed = attempt.typed
    idle = candidate.could_be_emote and attempt.is_idle
    if idle and not (typed.view.is_playing or typed.view.is_for_the_game(typed.word, typed.text)):
        return False
    if candidate.proof is Proof.WHOLE:
        return typed.names_something and only_particles(typed.unread)
    glued = candidate.proof is Proof.GLUED
    return not glued or typed.first_chunk_understood or only_particles(typed.text)


def readings_of(best: Attempt, could_be_emote: bool = False) -> list[Reading]:
    typed, command, t = best.typed, best.command, best.typed.view.t
    if isinstance(best.trouble, Unclear):
        meanings = list(islice(_each_meaning(best, best.trouble.typed), MOST_BUTTONS))
        refused = [Reading(each.action, refusal=each.refusal) for each in meanings[:1]]
        return [each for each in meanings if not each.refusal] or refused
    if best.is_a_ruling_with_a_story and not typed.view.is_gm:
        return []
    if could_be_emote and best.may_be_talk:
        if best.trouble or not command or (command.gm and not typed.view.is_gm):
            return []
        bare = best_attempt(Typed(typed.view, typed.word, "", "", "", {}))
        told = {"says": says} if (says := typed.found.get("says")) else {}
        return [Reading(bare.action().filled(**told), typed.unread, label=t.command(typed.word))]
    if pairs := best.as_a_list():
        return [Reading(pairs[0], then=pairs[1:])]
    reading = Reading(best.action(), typed.unread, best.trouble)
    if command and typed.unread and not (best.trouble or command.only_shows):
        names = list(dict.fromkeys(_names_in(list(typed.found.values()))))
        if command.destructive and not only_particles(typed.unread):
            reading.label = reading.action.typed = t.command(typed.word, *names)
        elif names and _only_asks(typed.unread, names):
            reading.label = reading.action.typed = t.command(typed.word, *names)
            reading.action.slots.pop("says", None)
    return [reading]


def _only_asks(unread: str, names: list[str]) -> bool:
    """Whether the rest makes it a question, as in `/โจมตีมังกรดีไหม` (shall I attack the dragon?)."""
    rest = name_key(without_particles(unread)).removeprefix(name_key(names[0]))
    return not rest.isascii() and rest in spellings("sense", "asking")


def _each_meaning(attempt: Attempt, doubt: str) -> Iterator[Reading]:
    """Reads the line again for each name that its unclear text could be."""
    typed, unclear = attempt.typed, attempt.trouble
    if not isinstance(unclear, Unclear):
        label = " · ".join(typed.meanings.values())
        yield Reading(attempt.action(), typed.unread, unclear, label, doubt)
    elif unclear.typed not in typed.meanings and len(typed.meanings) < _MOST_UNCLEAR_NAMES:
        for name in unclear.names:
            again = typed.anew(typed.view, typed.word, typed.text)
            again.meanings = {**typed.meanings, unclear.typed: name}
            yield from _each_meaning(best_attempt(again), doubt)


def _names_in(value: object) -> list[str]:
    if isinstance(value, list):
        return [name for each in value for name in _names_in(each)]
    return [value.name] if isinstance(value, Figure) else []
