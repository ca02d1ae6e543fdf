"""What an exported file holds. docs/export-format.md describes it."""

from msgspec import Raw, Struct, field

from luktao.table.records import Entry
from luktao.table.table import Settings


class Campaign(Struct, kw_only=True, forbid_unknown_fields=True):
    luktao: int
    """The format's version, under a name that also says whose file this is."""
    system: str
    rolls: int
    settings: Settings = field(default_factory=Settings)
    scene_titles: dict[str, str] = {}
    game: Raw
    journal: list[Entry] = []
    story: list[Entry] = []


def disown(entries: list[Entry]) -> list[Entry]:
    """A file names no account, and one that does must not give that account any right."""
    for entry in entries:
        entry.user = entry.message_id = ""
    return entries
