"""What happened, as data: the entries of the journal and of the story."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace


class _Compact(Struct, array_like=True, omit_defaults=True, frozen=True):
    pass


class About(_Compact, tag="about", frozen=True):
    """Text that belongs to one character or person: a name, a cliché, some values."""

    text: str
    character: int = 0
    user: str = ""
    """The person, or the character's player."""
    veiled: bool = False
    """From a sheet that only the GM may see."""


class Words(_Compact, tag="words", frozen=True):
    """Text that the entry's author typed, such as a title."""

    text: str


Piece = str | About | Words


class Phrase(_Compact, tag="phrase", frozen=True):
    pieces: tuple[Piece, ...]


Text = Piece | Phrase
Value = Text | int


class Told(_Compact, tag="told", frozen=True):
    """An outcome. `message` names its wording in the catalogs, and `values` fill that in."""

    message: str
    values: dict[str, Value] = {}


class Heading(Told, tag="heading", frozen=True):
    """Opens a roll, whose throws and verdict follow it."""

    number: int = 0


class Throw(Told, tag="throw", frozen=True):
    """How one handful of dice fell."""

    total: int = 0


class LoneDie(Told, tag="die", frozen=True):
    """A whole roll of one die, in one line, caused by the facts before it."""

    number: int = 0


class Clockwork(Told, tag="clock", frozen=True):
    """A deadline's notice, which is no part of the story."""


class Narration(_Compact, tag="narration", frozen=True):
    """The author's own description of a move."""

    words: str


class Chapter(_Compact, tag="chapter", frozen=True):
    title: str = ""


class Post(_Compact, tag="post", frozen=True):
    """A message of prose, recorded for the story."""

    words: str
    player: str
    character: str = ""
    by_gm: bool = False


Fact = Told | Heading | Throw | LoneDie | Clockwork | Narration | Chapter | Post


class Roll(_Compact, frozen=True):
    number: int
    """0 for dice that fell without a number of their own."""
    dice: dict[int, list[int]] = {}
    """Faces, by number of sides."""


class Change(_Compact, frozen=True):
    """One value of one sheet. None stands for a value that the sheet did not have."""

    character: int
    value: str = ""
    """Its label. Empty for a change to a player's character that is not to an amount."""
    before: int | None = None
    after: int | None = None
    veiled: bool = False
    lost_by: str = ""
    """The player whose character it no longer is."""

    @classmethod
    def between(
        cls, who: int, old: dict[str, int], new: dict[str, int], *, veiled: bool = False
    ) -> list["Change"]:
        changes = (cls(who, value, old.get(value), new.get(value), veiled) for value in old | new)
        return [each for each in changes if each.before != each.after]


class Entry(Struct, omit_defaults=True):
    """What one command, or one deadline, did in one place."""

    at: int
    facts: list[Fact]
    command: str = ""
    user: str = ""
    scene: str = ""
    audience: Literal["table", "author_and_gm"] = "table"
    rolls: list[Roll] = []
    changes: list[Change] = []
    undone: list[int] = []
    """The rolls that it took back."""
    reveals: int = 0
    """The secret roll that it made public. Its facts after the first are that roll's."""
    message_id: str = ""
    wrote_sheet: bool = False
    """Its message's words are on a sheet too, where unsending does not reach."""
    number: str = ""
    """Names a change that rolled nothing: 12.1 is the first such change after roll 12."""
    undone_diceless: list[str] = []
    """The numbers of the entries without a roll that it took back."""
    to: str = ""
    """The player who may read it too, if it is a whisper."""

    @property
    def label(self) -> str:
        """What `/undo` takes for it, if anything."""
        return self.number or "".join(map(str, self.numbers[:1]))

    @property
    def took_back(self) -> list[str]:
        return [*map(str, self.undone), *self.undone_diceless]

    @property
    def secret(self) -> bool:
        return self.audience != "table"

    @property
    def is_a_whisper(self) -> bool:
        return self.secret and self.command == "whisper"

    @property
    def post(self) -> Post | None:
        return next((each for each in self.facts[:1] if isinstance(each, Post)), None)

    @property
    def numbers(self) -> list[int]:
        return [roll.number for roll in self.rolls if roll.number]

    @property
    def characters(self) -> set[int]:
        """The ids of the characters that it names or changes."""
        named = {each.character for each in self.pieces() if isinstance(each, About)}
        return named - {0} | {change.character for change in self.changes}

    def pieces(self) -> Iterator[Piece]:
        for fact in self.facts:
            for value in fact.values.values() if isinstance(fact, Told) else ():
                if isinstance(value, Phrase):
                    yield from value.pieces
                elif not isinstance(value, int):
                    yield value

    def reworded(self, change: Callable[[Piece], Piece]) -> "Entry":
        """A copy with each piece of text in its outcomes changed."""

        def changed(value: Value) -> Value:
            if isinstance(value, Phrase):
                return Phrase(tuple(map(change, value.pieces)))
            return value if isinstance(value, int) else change(value)

        facts = [
            replace(fact, values={key: changed(each) for key, each in fact.values.items()})
            if isinstance(fact, Told)
            else fact
            for fact in self.facts
        ]
        return replace(self, facts=facts)
