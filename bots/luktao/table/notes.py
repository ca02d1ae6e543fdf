"""The notes that `/note` keeps."""

from msgspec import Struct

NOTES, SECRET_NOTES = "notes", "secret_notes"
"""The parts of a stored game that hold them."""
HIDDEN = "s"
"""Before the number of one of the GM's hidden notes."""


class Note(Struct, omit_defaults=True):
    id: int
    number: int
    """What people call it. Hidden notes are numbered apart, so that no gap tells of them."""
    lines: list[str]
    user: str = ""
    message_id: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)
