"""A table: one group's game, and all around it that undo leaves alone."""

from msgspec import Raw, Struct, field

from luktao.chat.events import Place
from luktao.table.actions import Action
from luktao.text.catalog import DEFAULT_LANGUAGE

MISSES_BEFORE_AWAY = 2


class Expected(Struct, omit_defaults=True):
    """A command that someone's next message is to complete, with a sheet or with a file."""

    word: str
    text: str = ""
    file_until: float = 0
    """If set, talk in between is passed over until then."""


class Asked(Struct):
    """The buttons of a question put to someone, which they may answer in plain words."""

    offer: int
    privately: bool
    until: float


class SetAside(Struct):
    """A character as it was before someone else removed or rewrote it, kept for its player."""

    system: str
    character: Raw
    changed_by: str = ""
    """Empty for one that was removed."""


class Member(Struct, omit_defaults=True):
    id: str
    name: str = ""
    handle: str = ""
    named_at: int = 0
    character: int = 0
    """The one chosen among several."""
    saved: dict[str, str] = {}
    saved_in_group: list[str] = []
    """The names of the saved rolls that everyone may roll while this member is the GM."""
    saved_in_private: list[str] = []
    """Those that the group is not shown. A roll that an older version saved is in neither list."""
    private_language: str = ""
    expected: Expected | None = None
    asked: Asked | None = None
    minute: int = 0
    """When their current minute of commands began, so roughly when they were last heard from."""
    commands: int = 0
    """How many they have sent in that minute, for the rate limit."""
    tapped: list[tuple[int, int]] = []
    """The buttons that they have used, as offer and position. A private offer's id is negated."""
    recapped_at: tuple[int, int] = (0, 0)
    """The times of their last two recaps. The later one's further pages cover the time between."""
    missed: int = 0
    """How many deadlines they have missed since they last posted."""
    missed_at: float = 0
    away_until: float = 0
    gone: bool = False
    rejoined_at: float = 0
    """When they last joined, by the platform's clock: a notice that they left can come later."""
    played: bool = False
    """Has rolled, made or posted something here, whatever became of it."""
    set_aside: list[SetAside] = []


class Settings(Struct, omit_defaults=True):
    deadline: int = 0
    quiet_from: int = 22 * 60
    quiet_until: int = 8 * 60
    """Minutes after midnight. Equal times mean no quiet hours."""
    zone: str = "Asia/Bangkok"


class Prompt(Struct, omit_defaults=True):
    """What is stored about a `Wait`: its id, and the clock of its deadline."""

    id: int
    scene: str = ""
    since: float | None = None
    """When its clock started, if it has one running."""
    reminded: bool = False
    held: bool = False
    """Brought back by undo, so not to be played at once for someone away."""
    invitation: bool = False
    """It only keeps some buttons alive, and awaits nobody."""
    users: list[str] = []
    """Whose prose could answer it. Kept here so that others' chatter need not decode the game."""
    heard: list[str] = []
    """Those of them who have since posted prose in its scene."""
    with_gm: bool = False
    """It was answered in prose, and its first deadline has put that to the GM."""
    never_lapses: bool = False
    """Its clock is only for the reminder."""


class Confirmation(Struct, omit_defaults=True):
    """An action that would wipe something, and waits for `/confirm`."""

    id: int
    user: str
    action: Action
    expires: float
    wipes_table: bool


class Pinned(Struct, omit_defaults=True):
    """A fight's pinned message, as it was last known to be."""

    scene: str
    fight: int
    message_id: str = ""
    digest: str = ""
    is_pinned: bool = False


class Pins(Struct, omit_defaults=True):
    messages: dict[str, Pinned] = {}
    """By scene and fight. The one that was updated longest ago comes first."""
    due_at: float = 0
    """When to see whether one is out of date. 0 if none can be."""
    asked_at: float = 0
    tries: int = 0
    """How many updates in a row were sent with no `PinShown` in answer."""


class BoardLink(Struct):
    key: str
    expires: int


class Table(Struct, kw_only=True, omit_defaults=True):
    format: int
    id: str
    chat: Place
    title: str = ""
    scene_titles: dict[str, str] = {}
    closed_topics: list[str] = []
    """Deleted ones too. The group's main one is the empty string."""
    language: str = DEFAULT_LANGUAGE
    gm: str = ""
    second_gms: list[str] = []
    """They can do all that the GM can, but for giving out seats. None while the seat is empty."""
    last_gm: str = ""
    """While the seat is empty, who had it."""
    gm_votes: dict[str, str] = {}
    members: dict[str, Member] = {}
    settings: Settings = field(default_factory=Settings)
    rolls: int = 0
    since_roll: int = 0
    private_since_roll: int = 0
    """How many changes have been numbered since the last roll: in the open, and by a GM unseen."""
    offers: int = 0
    private_offers: int = 0
    serial: int = 0
    """The last id given to a prompt or a confirmation."""
    prompts: dict[str, Prompt] = {}
    confirmation: Confirmation | None = None
    pins: Pins | None = None
    board_links: dict[str, BoardLink] = {}
    """By the user whose view each shows."""
    effect_ends_at: int = 0
    """The minute at which the next timed effect ends, so that no event has to look for one."""
    recording: bool = False
    story_bytes: int = 0
    log_bytes: dict[str, int] = {}
    """What counts against each log's limit."""
    left_at: dict[str, float] = {}
    unsent_at: dict[str, float] = {}
    """By user and by message, for a day: a post can arrive after the notice that withdrew it."""
    imported: bool = False
    """Its logs have entries from a file, which name no account."""
    used_at: int = 0
    taps_are_nameless: bool = False
    """Someone has had to tap twice to say who they are, so buttons now send messages."""
    bot_removed: bool = False
    restored_at_roll: int | None = None
    """The last roll in the backup that it was put back from, until the group has been told."""
    system: str
    game: Raw
    """A `Game`, kept as bytes so that chatter never decodes it."""

    def next_id(self) -> int:
        self.serial += 1
        return self.serial

    @property
    def gms(self) -> list[str]:
        return [self.gm, *self.second_gms] if self.gm else []

    @property
    def last_heard_first(self) -> list[Member]:
        """Those who are still in the group."""
        return sorted((e for e in self.members.values() if not e.gone), key=lambda e: -e.minute)

    def is_gm(self, user: str) -> bool:
        return bool(user) and (user == self.gm or user in self.second_gms)

    def seconders(self, asker: str) -> set[str]:
        """One of these must agree to a wipe. Another GM counts only if no player is left."""
        return self.players_besides(asker, *self.gms) or self.players_besides(asker)

    def players_besides(self, *users: str) -> set[str]:
        """Those who have played here, and are still in the group."""
        players = {each.id for each in self.members.values() if each.played and not each.gone}
        return players.difference(users)


class Summary(Struct, kw_only=True):
    """The fields that all formats store alike, which can be read without upgrading a table."""

    format: int
    id: str
    title: str = ""
    language: str = DEFAULT_LANGUAGE
    gm: str = ""
    second_gms: list[str] = []
    members: dict[str, Member] = {}
    rolls: int = 0
    story_bytes: int = 0
    used_at: int = 0
    game: Raw
