"""A table: one group's game, and all around it that undo leaves alone."""

from typing import Literal

from msgspec import Raw, Struct, field

from luktao.chat.events import Place
from luktao.text.catalog import DEFAULT_LANGUAGE


class Member(Struct, omit_defaults=True):
    id: str
    name: str = ""
    handle: str = ""
    named_at: int = 0
    character: int = 0
    """The one chosen among several."""
    saved: dict[str, str] = {}
    private_language: str = ""
    expects: str = ""
    """A command's id, and any arguments, to try with this member's next message as its body."""
    minute: int = 0
    commands: int = 0
    """How many in that minute."""
    tapped: list[tuple[int, int]] = []
    """The buttons spent, as offer and position."""
    missed: int = 0
    away_until: float = 0
    gone: bool = False


class Settings(Struct, omit_defaults=True):
    deadline: int = 0
    quiet_from: int = 22 * 60
    quiet_until: int = 8 * 60
    """Minutes after midnight. Equal times mean no quiet hours."""
    zone: str = "Asia/Bangkok"
    budgets: dict[str, int] = {}


class Prompt(Struct, omit_defaults=True):
    """The engine's side of something the game waits for."""

    id: int
    scene: str = ""
    since: float | None = None
    """When its clock started, if it has one running."""
    reminded: bool = False
    held: bool = False
    """Brought back by undo, so not to be played at once for someone away."""


class Confirmation(Struct, omit_defaults=True):
    """A command that would wipe something, and waits for a second word."""

    id: int
    user: str
    command: str
    text: str
    expires: float
    by: Literal["self", "another"]
    file: str = ""


class Table(Struct, kw_only=True, omit_defaults=True):
    format: int
    id: str
    chat: Place
    title: str = ""
    scene_titles: dict[str, str] = {}
    language: str = DEFAULT_LANGUAGE
    gm: str = ""
    gm_votes: dict[str, str] = {}
    members: dict[str, Member] = {}
    settings: Settings = field(default_factory=Settings)
    rolls: int = 0
    offers: int = 0
    serial: int = 0
    """The last id given to a prompt or a confirmation."""
    prompts: dict[str, Prompt] = {}
    confirmation: Confirmation | None = None
    recording: bool = False
    story_bytes: int = 0
    bot_removed: bool = False
    system: str
    game: Raw
    """A `Game`, kept as bytes so that chatter never decodes it and undo can keep it as it is."""

    def next_id(self) -> int:
        self.serial += 1
        return self.serial
