"""All that a command can see and do: a private draft of the table, dice, and a voice."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from msgspec import Raw
from msgspec.structs import replace

from luktao.chat.events import Event, Message, Place, Tap
from luktao.chat.replies import Attachment, Button, Card
from luktao.engine.logs import Logs, fetch
from luktao.engine.needs import Need
from luktao.engine.outcome import World
from luktao.engine.system import AnySystem, Rulebook, System
from luktao.table.codec import decode, encode
from luktao.table.game import Character, Game, SceneT, SheetT
from luktao.table.records import ECHO, Choice, Line
from luktao.table.table import Member, Table
from luktao.text.args import Args
from luktao.text.catalog import Language, language_or_default
from luktao.text.fold import listed, one_line
from luktao_rules.dice.limits import MOST_DICE
from luktao_rules.refusal import Refusal

T = TypeVar("T")

NO_GAME = Raw(b"{}")
_LONGEST_ECHO = 300


@dataclass(slots=True)
class Page:
    """What one step says in one place."""

    place: Place
    scene: str
    lines: list[str] = field(default_factory=list)
    told: list[Line] = field(default_factory=list)
    rolls: list[int] = field(default_factory=list)
    dice: dict[int, list[int]] = field(default_factory=dict)
    passers: list[str] = field(default_factory=list)
    """Those whom the last line says have passed."""
    undone: list[int] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    one_answer: bool = False
    """The choices answer one question, so tapping any of them spends them all."""
    twins: list[Button] = field(default_factory=list)
    attachment: Attachment | None = None
    whisper: str = ""
    awaited: list[str] = field(default_factory=list)
    shows_waits: bool = False
    calls: list[str] = field(default_factory=list)
    """Users to mention."""


@dataclass(slots=True)
class Step:
    """One command, tap or deadline: the unit that is refused, journalled and undone."""

    command: str = ""
    pages: dict[Place, Page] = field(default_factory=dict)
    rolls: list[int] = field(default_factory=list)
    acting: int = 0
    """The character that a button or `/as` has chosen."""
    puppet: bool = False
    """Chosen by `/as`."""
    approved: bool = False
    """The GM has approved this command, or it has been confirmed."""
    for_whole_fight: bool = False
    """The GM's verdict is to last until the fight ends."""
    file: str = ""
    secret: bool = False
    settled: bool = False
    """Rolled or decided something, so that only the GM may undo it."""
    stirred: bool = False
    """The waits need another look, though the game has not changed."""
    rewound: bool = False
    """The game was put back or replaced: leave no undo step, and ask everything afresh."""
    revokes_links: bool = False
    erases_table: bool = False
    chosen_table: str | None = None


class Context(Generic[SheetT, SceneT]):
    def __init__(self, rulebook: Rulebook, table: Table, event: Event, world: World) -> None:
        self.rulebook = rulebook
        self.table = table
        self.event = event
        self.world = world
        self.logs = Logs(world.fetched)
        self.user = event.sender.id if event.sender else ""
        self.place = event.place
        self.scene_id = event.place.topic
        self.remote = event.place.private and event.place.chat != table.chat.chat
        """A private chat is reaching a group's table."""
        self.message_id = event.message_id if isinstance(event, Message) else ""
        self.args = Args("")
        self.step = Step()
        self.steps: list[Step] = []
        """Those that succeeded."""
        self.faces: list[int] = []
        self.tapped: Choice | None = None
        self.prose = ""
        """The message less its commands and sheets."""
        self._game: Game[SheetT, SceneT] | None = None

    @property
    def system(self) -> System[SheetT, SceneT]:
        return self.rulebook.systems[self.table.system]

    @property
    def game(self) -> Game[SheetT, SceneT]:
        if self._game is None:
            self._game = decode(self.table.game, self.system.game_type)
        return self._game

    @property
    def scene(self) -> SceneT:
        scenes = self.game.scenes
        if self.scene_id not in scenes:
            scenes[self.scene_id] = self.system.scene_type()
        return scenes[self.scene_id]

    @property
    def sheets(self) -> dict[int, SheetT]:
        return {who: character.sheet for who, character in self.game.characters.items()}

    def __getitem__(self, who: int) -> Character[SheetT]:
        return self.game.characters[who]

    def names(self, characters: Iterable[int]) -> str:
        return listed(self[who].name for who in characters)

    def budget(self, word: str) -> int:
        default = next(budget.default for budget in self.system.budgets if budget.word == word)
        return self.table.settings.budgets.get(word, default)

    def set_game(self, system: AnySystem, stored: Raw = NO_GAME) -> None:
        self.table.system, self.table.game, self._game = system.name, stored, None

    def set_table(self, table: Table) -> None:
        self.table, self._game = table, None

    def store_game(self) -> None:
        if game := self._game:
            blank = self.system.scene_type()
            game.scenes = {name: scene for name, scene in game.scenes.items() if scene != blank}
            self.table.game = Raw(encode(game))

    @contextmanager
    def visiting(self, scene_id: str) -> Iterator[None]:
        """Act and speak in one of the group's scenes."""
        here = self.scene_id, self.place
        self.scene_id, self.place = scene_id, replace(self.table.chat, topic=scene_id)
        try:
            yield
        finally:
            self.scene_id, self.place = here

    @property
    def in_private(self) -> bool:
        """Whether what is said now reaches the speaker alone, away from the group."""
        return self.remote and self.place.private

    @property
    def me(self) -> Member:
        if self.user not in self.table.members:
            raise Refusal("person.anonymous")
        return self.table.members[self.user]

    @property
    def is_gm(self) -> bool:
        return bool(self.user) and self.user == self.table.gm

    def person(self, user: str) -> str:
        member = self.table.members.get(user)
        return (member and member.name) or self.t("person.someone")

    def fetch(self, need: Need[T]) -> T:
        return fetch(self.world.fetched, need)

    def die(self, sides: int) -> int:
        if len(self.faces) >= MOST_DICE and isinstance(self.event, Message | Tap):
            raise Refusal("roll.too_many_dice", most=MOST_DICE)
        face = self.world.dice(sides, len(self.faces))
        self.faces.append(face)
        self.page.dice.setdefault(sides, []).append(face)
        self.step.settled = True
        return face

    def next_roll(self) -> int:
        self.table.rolls += 1
        self.step.rolls.append(self.table.rolls)
        self.page.rolls.append(self.table.rolls)
        return self.table.rolls

    @property
    def t(self) -> Language:
        code = self.table.language
        if self.remote and self.place.private and self.user in self.table.members:
            code = self.me.private_language or code
        return language_or_default(code)

    @property
    def page(self) -> Page:
        pages = self.step.pages
        if self.place not in pages:
            pages[self.place] = Page(self.place, self.scene_id)
        return pages[self.place]

    def say(self, message: str, /, **values: str | int) -> None:
        self.page.lines.append(self.t(message, **values))

    def tell(self, message: str, /, **values: str | int) -> None:
        """Say something that happened, and so belongs in the journal too."""
        page = self.page
        page.lines.append(self.t(message, **values))
        page.told.append(Line(message, values))

    def echo(self, narration: str) -> None:
        if narration:
            self.tell(ECHO, words=one_line(narration, _LONGEST_ECHO))

    def show(self, card: Card) -> None:
        self.page.cards.append(card)

    def offer(self, *choices: Choice) -> None:
        self.page.choices += choices

    def button(self, label: str, command: str, *arguments: object, user: str = "") -> Choice:
        """`label` is a message's id."""
        return Choice(self.t(label), self.t.command(command, *arguments), user)


AnyContext = Context[Any, Any]
