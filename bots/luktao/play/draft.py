"""One event's private draft of a table: its state, its dice, and what it has said so far."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from luktao.chat.events import Event, Message, Place, Tap
from luktao.chat.replies import Attachment, Button, Card, Voice
from luktao.table import facts, limits
from luktao.table.actions import Action, Choice, action
from luktao.table.codec import decode, encode
from luktao.table.facts import About, Fact, Roll, Text, Value
from luktao.table.figure import Figure
from luktao.table.game import Character, Game, SceneT, SheetT
from luktao.table.large_games import LargeGame
from luktao.table.logs import Logs
from luktao.table.table import Member, Table
from luktao.table.world import World
from luktao.telling.phrases import as_text, listed
from luktao.telling.wording import word
from luktao.text.catalog import Language, language_or_default
from luktao.text.fold import one_line
from luktao_rules.dice.limits import MOST_DICE
from luktao_rules.refusal import Refusal

_LONGEST_NARRATION = 300


class Page(Struct):
    """What one step says in one place. `engine/compose.py` merges a place's pages into a reply."""

    place: Place
    scene: str
    secret: bool = False
    """For the speaker and the GM alone. In a group it is kept, and not sent."""
    to: str = ""
    """For this user too, if it is a whisper."""
    lines: list[str] = []
    voices: list[Voice] = []
    facts: list[Fact] = []
    rolls: list[Roll] = []
    loose_dice: dict[int, list[int]] = {}
    """Faces by number of sides, of dice that were thrown and have no roll number yet."""
    passers: list[Text] = []
    """The names in the last line, if it says who passed, so that a further pass joins that line."""
    undone: list[int] = []
    undone_diceless: list[str] = []
    reveals: int = 0
    cards: list[Card] = []
    choices: list[Choice] = []
    one_answer: bool = False
    """The choices answer one question, so tapping any of them spends them all."""
    asked: list[str] = []
    """The users who are to choose among its buttons."""
    typed_buttons: list[Button] = []
    """Buttons that send or draft a message, and so need no stored offer."""
    attachment: Attachment | None = None
    whisper: str = ""
    """Shown to the tapper alone in place of the reply, where the platform can."""
    awaited: list[str] = []
    shows_waits: bool = False
    names_every_wait: bool = False
    """List even the turns, which are left out while something holds up an exchange."""
    mentions: list[str] = []
    """Users to notify, if they are still awaited when the reply is sent."""
    calls: list[str] = []
    """Users to notify, awaited or not."""


class Step(Struct):
    """One command, tap or deadline: the unit that is refused, journalled and undone."""

    action: Action = field(default_factory=lambda: Action(""))
    pages: dict[tuple[Place, bool], Page] = {}
    entries: list[facts.Entry] = []
    """What it added to the journal, once it is over."""
    rolls: list[int] = []
    speech: facts.Post | None = None
    """What a character said with `/say`, which can be undone though it changes no state."""
    actor: int = 0
    """The character that a button or `/as` has chosen."""
    targets: list[int] = []
    """The characters that its rolls are aimed at."""
    secretly: bool = False
    """What is told now is for the speaker and the GM alone."""
    approved: bool = False
    """The GM has approved this action, or it has been confirmed."""
    settled: bool = False
    """Rolled or decided something, so that only the GM may undo it."""
    wrote_text: bool = False
    """Put someone's words into the table's state, where there must be room for them."""
    played_for: set[int] = set()
    """The characters whose moves the bot is making."""
    recheck_waits: bool = False
    """Who is present has changed, though the game may not have."""
    replaced_game: bool = False
    """The game was put back or replaced: leave no undo step, and ask everything afresh."""
    new_campaign: bool = False
    """The ids of the game's characters now stand for other characters."""
    revokes_links: bool = False
    erases_table: bool = False
    chosen_table: str | None = None


class Draft(ABC, Generic[SheetT, SceneT]):
    def __init__(self, table: Table, event: Event, world: World, logs: Logs) -> None:
        self.table, self.event, self.world, self.logs = table, event, world, logs
        self.user = event.sender.id if event.sender else ""
        self.place = event.place
        self.scene_id = event.place.topic
        self.remote = event.place.private and event.place.chat != table.chat.chat
        """A private chat is reaching a group's table."""
        self.message_id = event.message_id if isinstance(event, Message) else ""
        self.step = Step()
        self.steps: list[Step] = []
        """The steps that have succeeded."""
        self.faces: list[int] = []
        """Of every die that this event has thrown."""
        self.tapped: Choice | None = None
        self.prose: list[str] = []
        """The message less its commands and sheets."""
        self.large: LargeGame | None = None
        """Holds the decoded game, for as long as that is the stored one. None for a small game."""
        self._game: Game[SheetT, SceneT] | None = None

    @abstractmethod
    def _game_type(self) -> type[Game[SheetT, SceneT]]: ...

    @abstractmethod
    def _blank_scene(self) -> SceneT: ...

    @abstractmethod
    def _sees_secrets(self) -> bool: ...

    @property
    def game(self) -> Game[SheetT, SceneT]:
        if self._game is None and self.large:
            self._game = self._without_blank_scenes(self.large.decoded(self._game_type()))
        if self._game is None:
            self._game = decode(self.table.game, self._game_type())
        return self._game

    @property
    def scene(self) -> SceneT:
        scenes = self.game.scenes
        if self.scene_id not in scenes:
            scenes[self.scene_id] = self._blank_scene()
        return scenes[self.scene_id]

    @property
    def sheets(self) -> dict[int, SheetT]:
        return {who: character.sheet for who, character in self.game.characters.items()}

    def __getitem__(self, who: int) -> Character[SheetT]:
        return self.game.characters[who]

    def characters(self, figures: Iterable[Figure]) -> list[Character[SheetT]]:
        return [self[each.id] for each in figures]

    def names(self, characters: Iterable[int]) -> Text:
        return listed(self[who] for who in characters)

    def set_game(self, system: str, stored: Raw) -> None:
        self.table.system, self.table.game = system, stored
        self.set_table(self.table)

    def set_table(self, table: Table) -> None:
        if self.large:
            self.large.may_be_changed = True
            self.large = self.large if table.game is self.large.stored else None
        self.table, self._game = table, None

    def store_game(self) -> None:
        if game := self._game:
            self._without_blank_scenes(game)
            if not (self.large and self.large.is_unchanged()):
                self.large, self.table.game = None, Raw(encode(game))

    def _without_blank_scenes(self, game: Game[SheetT, SceneT]) -> Game[SheetT, SceneT]:
        blank = self._blank_scene()
        game.scenes = {name: scene for name, scene in game.scenes.items() if scene != blank}
        return game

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
    def in_secret(self) -> bool:
        return self.step.secretly or self.in_private

    @property
    def me(self) -> Member:
        if self.user not in self.table.members:
            raise Refusal("person.anonymous")
        return self.table.members[self.user]

    @property
    def room(self) -> limits.Room:
        return limits.room(self.table.chat.private)

    @property
    def is_gm(self) -> bool:
        return self.table.is_gm(self.user)

    def person(self, user: str) -> About:
        member = self.table.members.get(user)
        return About((member and member.name) or self.t("person.someone"), user=user)

    @property
    def t(self) -> Language:
        code = self.table.language
        if self.in_private and self.user in self.table.members:
            code = self.me.private_language or code
        return language_or_default(code)

    @property
    def page(self) -> Page:
        pages, key = self.step.pages, (self.place, self.in_secret)
        return pages.get(key) or pages.setdefault(key, Page(self.place, self.scene_id, key[1]))

    def die(self, sides: int) -> int:
        if len(self.faces) >= MOST_DICE and isinstance(self.event, Message | Tap):
            raise Refusal("roll.too_many_dice", most=MOST_DICE)
        face = self.world.dice(sides, len(self.faces))
        self.faces.append(face)
        self.page.loose_dice.setdefault(sides, []).append(face)
        self.step.settled = True
        return face

    def say(self, message: str, /, **values: Value | Figure) -> None:
        """Say something that is no event, and so is not kept."""
        told = facts.Told(message, _as_values(values))
        self.page.lines.append(word(self.t, told, secrets=self._sees_secrets()))

    def record(self, fact: Fact) -> None:
        page = self.page
        page.lines.append(word(self.t, fact, secrets=self._sees_secrets()))
        page.facts.append(fact)

    def tell(self, message: str, /, **values: Value | Figure) -> None:
        self.record(facts.Told(message, _as_values(values)))

    def tell_heading(self, message: str, /, **values: Value | Figure) -> None:
        """Give the next roll number to the dice that have just fallen."""
        dice, self.page.loose_dice = self.page.loose_dice, {}
        self.record(facts.Heading(message, _as_values(values), self._number(dice)))

    def tell_throw(self, message: str, dice: Text, faces: str, total: int, **more: str) -> None:
        self.record(facts.Throw(message, {"dice": dice, "faces": faces, **more}, total))

    def tell_die(self, message: str, sides: int, face: int, /, **values: Value | Figure) -> None:
        """Give the next roll number to one die that has fallen."""
        self.page.loose_dice[sides].remove(face)
        values |= {"sides": sides, "face": face}
        self.record(facts.LoneDie(message, _as_values(values), self._number({sides: [face]})))

    def _number(self, dice: dict[int, list[int]]) -> int:
        self.table.rolls += 1
        self.table.since_roll = self.table.private_since_roll = 0
        self.step.rolls.append(self.table.rolls)
        self.page.rolls.append(Roll(self.table.rolls, dice))
        return self.table.rolls

    def narrate(self, words: str) -> None:
        if words:
            self.record(facts.Narration(one_line(words, _LONGEST_NARRATION)))

    def show(self, card: Card) -> None:
        self.page.cards.append(card)

    def attach(self, name: str, media_type: str, content: bytes) -> None:
        captions = self.t("file.link"), self.t("file.no_link")
        self.page.attachment = Attachment(name, media_type, content, *captions)

    def offer(self, *choices: Choice) -> None:
        self.page.choices += choices

    def button(self, label: str, command: str, /, **slots: object) -> Choice:
        """A button that anyone may tap. `label` is a message's id."""
        return Choice(self.t(label), action(command, **slots))

    def again(self, label: str, /, **slots: object) -> Choice:
        """A button for the running action, with something filled in that it lacked."""
        filled = self.step.action.filled(**slots)
        filled.typed = f"{filled.typed} → {label}" if filled.typed else label
        if self.step.actor:
            return Choice(label, filled, characters=(self.step.actor,))
        return Choice(label, filled, self.user)


def _as_values(values: dict[str, Value | Figure]) -> dict[str, Value]:
    return {
        key: as_text(each) if isinstance(each, Figure) else each for key, each in values.items()
    }
