"""A table as one person may see it in one place. Secrets leave through here or not at all."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Generic, Self

from msgspec import Struct
from msgspec.structs import replace

from luktao.table.codec import decode
from luktao.table.facts import About, Entry, Fact, Roll, Told
from luktao.table.figure import Figure
from luktao.table.game import Character, Game, Option, SceneT, SheetT
from luktao.table.logs import JOURNAL, Logs
from luktao.table.notes import Note
from luktao.table.table import Table
from luktao_rules.counter import Counter

_SECRET = b'"audience":"author_and_gm"'
UNDOES = b'"undone'
"""Bytes found in any stored entry that takes another back."""


class View(Struct, Generic[SheetT, SceneT]):
    """The game and the logs are private to it, and it gives characters without their sheets."""

    table: Table
    _game: Game[SheetT, SceneT]
    _logs: Logs
    user: str
    alone: bool
    """Nobody else reads the reply. In a group, even the GM gets the public view."""
    scene_id: str
    actor: int
    """The character that a button or `/as` has chosen, if any."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def known(self) -> Self:
        """The viewer's private view: for reading what they type, never for a reply in the group."""
        return self if self.alone else self.but(alone=True)

    @property
    def is_gm(self) -> bool:
        return self.table.is_gm(self.user)

    @property
    def sees_secrets(self) -> bool:
        return self.alone and (self.is_gm or self.table.chat.private)

    @property
    def figures(self) -> list[Figure]:
        everyone = self._game.characters.values()
        if self.sees_secrets:
            return list(everyone)
        return [each for each in everyone if not each.hidden or each.id == self.actor]

    def figure(self, who: int) -> Figure | None:
        found = self._game.characters.get(who)
        is_known = found and (self.sees_secrets or not found.hidden or who == self.actor)
        return found if is_known else None

    def __getitem__(self, who: int) -> Figure:
        if found := self.figure(who):
            return found
        raise KeyError(who)

    def with_sheet(self, figure: Figure) -> Character[SheetT] | None:
        """None for one whose sheet is the GM's secret."""
        return None if figure.veiled and not self.sees_secrets else self._game.characters[figure.id]

    def sheet(self, figure: Figure) -> SheetT | None:
        character = self.with_sheet(figure)
        return character.sheet if character else None

    @property
    def is_chosen(self) -> bool:
        return self._game.chosen

    @property
    def parked(self) -> list[str]:
        return list(self._game.parked)

    @property
    def scenes_elsewhere(self) -> dict[str, SceneT]:
        return {key: each for key, each in self._game.scenes.items() if key != self.scene_id}

    @property
    def party_counters(self) -> list[Counter]:
        return self._game.counters

    @property
    def notes(self) -> list[Note]:
        return self._game.notes

    @property
    def secret_notes(self) -> list[Note]:
        return self._game.secret_notes if self.sees_secrets else []

    def option(self, option: Option) -> int:
        return self._game.options.get(option.word, option.default)

    def journal(self) -> Iterator[Entry]:
        return self.newest_first(JOURNAL)

    def newest_first(self, log: str) -> Iterator[Entry]:
        stored = self._logs.newest_first(log)
        return filter(None, (self.entry(decode(each, Entry)) for each in stored))

    def ledger(self, skip: int = 0) -> Iterator[tuple[Entry, bool]]:
        """The journal, newest first and after `skip` entries, each with whether it was undone."""
        undone: set[str] = set()
        for stored in self._logs.newest_first(JOURNAL):
            if skip and _SECRET not in stored and UNDOES not in stored:
                skip -= 1
            elif entry := self.entry(decode(stored, Entry)):
                undone.update(entry.took_back)
                if skip:
                    skip -= 1
                else:
                    yield entry, entry.label in undone

    def open_entries(self, most: int, skip: int = 0) -> list[Entry]:
        """The journal's newest open entries, oldest first. Secret ones are not counted."""
        stored = (each for each in self._logs.newest_first(JOURNAL) if _SECRET not in each)
        newest = [decode(each, Entry) for each in islice(stored, skip, skip + most)]
        return list(filter(None, map(self.entry, reversed(newest))))

    def entries(self, log: str) -> Iterator[Entry]:
        """Oldest first."""
        return filter(None, (self.entry(decode(each, Entry)) for each in self._logs.raw(log)))

    def may_read(self, entry: Entry) -> bool:
        is_theirs = self.alone and bool(self.user) and self.user in (entry.user, entry.to)
        return not entry.secret or is_theirs or self.sees_secrets

    def entry(self, entry: Entry) -> Entry | None:
        """Of a secret entry, others know who rolled, the numbers, and what open sheets show."""
        if self.may_read(entry):
            return entry if self.sees_secrets else without_veiled(entry)
        rolls = [Roll(number) for number in entry.numbers]
        changes = [each for each in entry.changes if not each.veiled]
        command = entry.command if entry.is_a_whisper else ""
        known = Entry(entry.at, [], command, entry.user, "", entry.audience, rolls, changes)
        return known if rolls or changes else None


def without_veiled(entry: Entry) -> Entry:
    def is_veiled(piece: object) -> bool:
        return isinstance(piece, About) and piece.veiled

    def is_all_veiled(fact: Fact) -> bool:
        values = list(fact.values.values()) if isinstance(fact, Told) else []
        return bool(values) and all(map(is_veiled, values))

    if any(map(is_veiled, entry.pieces())):
        entry = replace(entry, facts=[each for each in entry.facts if not is_all_veiled(each)])
        entry = entry.reworded(lambda piece: "" if is_veiled(piece) else piece)
    if any(change.veiled for change in entry.changes):
        entry = replace(entry, changes=[each for each in entry.changes if not each.veiled])
    return entry
