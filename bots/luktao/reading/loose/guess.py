"""One thing that a loose line might mean, and how well the line fits it."""

from msgspec import Struct

from luktao.reading.exact import Attempt
from luktao.reading.loose.lexicon import Meaning
from luktao.reading.loose.middle import Middle
from luktao.reading.loose.pieces import Piece
from luktao.reading.loose.senses import DICE, NUMBER, WHO


class Guess(Struct):
    meaning: Meaning
    attempt: Attempt
    unused: list[Piece]
    """The pieces that it has no use for."""
    is_doubtful: bool = False
    """It takes a liberty, such as moving another player's character, and so must be asked."""
    text: Middle | None = None
    """The free text that it takes."""
    is_wild: bool = False
    """It takes so great a liberty that it is not even to be offered."""
    is_a_list: bool = False
    """The line lists names, each with its own amount."""
    odds: float = 0
    """As the model gives them, and more if the table is waiting for it."""
    parts: int = 0
    """How many parts the longest of its meaning's ways has that the line meets. 0 if none."""

    @property
    def is_whole(self) -> bool:
        """The line's words mean it, and there are no others."""
        is_all_known = not self.unused and (not self.text or self.text.is_all_known)
        return bool(self.parts) and is_all_known and not self.is_doubtful

    def is_rivalled_by(self, other: "Guess") -> bool:
        """Whether `other` is a different action that explains as much of the line."""
        mine, theirs = self.attempt.command, other.attempt.command
        is_alike = mine and theirs and mine.run is theirs.run
        if is_alike and self.attempt.typed.found == other.attempt.typed.found:
            return False
        return other.is_whole if self.is_whole else len(other.unused) <= len(self.unused)

    @property
    def only_shows(self) -> bool:
        return bool(self.attempt.command and self.attempt.command.only_shows)

    @property
    def is_harmless(self) -> bool:
        return self.only_shows or (self.attempt.will_ask and bool(self.parts))

    @property
    def fits(self) -> bool:
        return self.is_a_list or not self.attempt.trouble

    @property
    def is_idle(self) -> bool:
        """There is nothing for it to act on."""
        command = self.attempt.command
        return self.attempt.is_idle or bool(command and command.only_refuses)

    @property
    def needs_the_gm(self) -> bool:
        return bool(self.attempt.command and self.attempt.command.gm)

    @property
    def destroys(self) -> bool:
        return bool(self.attempt.command and self.attempt.command.destructive)

    @property
    def drops_something(self) -> bool:
        """Dice, a number or a character are left unread."""
        return any(each.has_any(DICE, NUMBER, WHO) for each in self.unused)

    @property
    def flaws(self) -> tuple[bool, bool, int]:
        return not self.fits, self.drops_something, len(self.unused)
