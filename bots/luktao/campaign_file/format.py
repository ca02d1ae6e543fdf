"""What an exported file holds. docs/export-format.md describes it."""

from msgspec import Raw, Struct, convert, field, json
from msgspec.structs import replace

from luktao.table.codec import Cast
from luktao.table.facts import About, Entry, Piece
from luktao.table.format1 import EntryUpgrader, OldEntry
from luktao.table.game import AnyGame
from luktao.table.notes import Note
from luktao.table.table import Settings
from luktao_rules.scene import AnyCheck


class Campaign(Struct, kw_only=True, forbid_unknown_fields=True):
    luktao: int
    """The format's version, under a name that also says whose file this is."""
    system: str
    rolls: int
    settings: Settings = field(default_factory=Settings)
    scene_titles: dict[str, str] = {}
    game: Raw
    journal: list[Raw] = []
    story: list[Raw] = []
    """Each an `Entry`. A long log would take ten times the memory if it were decoded at once."""


def disown(entry: Entry) -> Entry:
    """Without account and message ids: an export must not leak them, nor an import trust them."""

    def unowned(piece: Piece) -> Piece:
        return replace(piece, user="") if isinstance(piece, About) and piece.user else piece

    entry = replace(entry.reworded(unowned), user="", to="", message_id="", wrote_sheet=False)
    entry.changes = [replace(each, lost_by="") if each.lost_by else each for each in entry.changes]
    return entry


def checks_in(game: AnyGame) -> dict[str, list[AnyCheck]]:
    """Every list of checks in a game, by its path in the file."""
    scenes = {f"scenes.{key}": each for key, each in game.scenes.items()}
    scenes |= {f"parked.{key}": each for key, each in game.parked.items()}
    scenes |= {"prepared": game.prepared} if game.prepared else {}
    return {f"$.game.{key}.checks": each.checks for key, each in scenes.items()}


def disown_checks(game: AnyGame) -> None:
    for check in (each for checks in checks_in(game).values() for each in checks):
        check.author = check.message_id = ""


def disown_notes(notes: list[Note]) -> list[Note]:
    return [replace(each, user="", message_id="") for each in notes]


class _OldSettings(Settings):
    budgets: dict[str, int] = {}


class Format1Campaign(Struct, kw_only=True, forbid_unknown_fields=True):
    luktao: int
    system: str
    rolls: int
    settings: _OldSettings = field(default_factory=_OldSettings)
    scene_titles: dict[str, str] = {}
    game: Raw
    journal: list[OldEntry] = []
    story: list[OldEntry] = []

    def upgraded(self) -> Campaign:
        game = json.decode(self.game, type=dict[str, Raw])
        game |= {"options": Raw(json.encode(self.settings.budgets)), "requests": Raw(b"[]")}
        upgrade = EntryUpgrader(json.decode(self.game, type=Cast).characters.values(), {})
        return Campaign(
            luktao=self.luktao,
            system=self.system,
            rolls=self.rolls,
            settings=convert(self.settings, Settings, from_attributes=True),
            scene_titles=self.scene_titles,
            game=Raw(json.encode(game)),
            journal=[Raw(json.encode(upgrade(each))) for each in self.journal],
            story=[Raw(json.encode(upgrade(each))) for each in self.story],
        )
