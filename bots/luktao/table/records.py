"""The entries of a table's logs, which are stored apart from its state."""

from msgspec import Raw, Struct

JOURNAL, UNDO, OFFERS, STORY = "journal", "undo", "offers", "story"

ECHO = "reply.echo"
"""The message that carries a person's own words."""


class Line(Struct, array_like=True):
    """A catalog message and its values, to be worded in whatever language it is read in."""

    message: str
    values: dict[str, str | int]


class Entry(Struct, omit_defaults=True):
    """What one command, or one deadline, did."""

    at: int
    lines: list[Line]
    command: str = ""
    user: str = ""
    scene: str = ""
    rolls: list[int] = []
    dice: dict[int, list[int]] = {}
    """Faces, by number of sides."""
    undone: list[int] = []
    """The rolls that it took back."""
    secret: bool = False
    """For that user and the GM alone."""
    message_id: str = ""


class UndoStep(Struct, omit_defaults=True):
    system: str
    game: Raw
    """As it was before."""
    command: str = ""
    user: str = ""
    rolls: list[int] = []
    settled: bool = False
    """Dice fell or something was decided, so only the GM may take it back."""
    secret: bool = False


class Choice(Struct, omit_defaults=True):
    """A button: a line that someone could have typed, and when it counts."""

    label: str
    line: str
    user: str = ""
    """Only this person may tap it."""
    characters: tuple[int, ...] = ()
    """Only someone who plays one of these may tap it, and they act as that character."""
    wait: str = ""
    """It counts only while the game waits for this."""
    prompt: int = 0
    """The id that the wait, or the confirmation, had when the button was made."""


class Offer(Struct, omit_defaults=True):
    id: int
    choices: list[Choice]
    one_answer: bool = False
    message_id: str = ""
