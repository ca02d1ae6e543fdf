"""The terminal's stand-ins for a platform, for time and for chance."""

import time
from collections.abc import Sequence
from pathlib import Path

from luktao.chat.events import Event, Place
from luktao.chat.replies import Reply
from luktao.engine.interface import Engine, Outcome
from luktao.service.service import secure_dice
from luktao.table.world import World
from luktao.text.catalog import Language, languages

PLATFORM = "terminal"


class BadLine(Exception):
    """Says in one line what is wrong with a line of the script."""

    def __init__(self, message_id: str, **values: object) -> None:
        self._message_id, self._values = message_id, values
        super().__init__(self.worded(languages()["en"]))

    def worded(self, say: Language) -> str:
        return say(self._message_id, **self._values)


class TerminalPlatform:
    name = PLATFORM
    needs_reply_token = False
    takes_files = True
    whispers = True
    group_messages_a_minute: int | None = None

    def __init__(self) -> None:
        self.sent: list[Reply] = []
        self.admins: set[str] = set()

    async def send(self, replies: Sequence[Reply], *, reply_token: str, plain: bool) -> int:
        self.sent += replies
        return len(replies)

    async def display_name(self, place: Place, user: str) -> str:
        return user

    async def is_admin(self, place: Place, user: str) -> bool:
        return user in self.admins

    async def download(self, file: str, most_bytes: int) -> bytes | None:
        try:
            with Path(file).open("rb") as opened:  # noqa: ASYNC230
                return opened.read(most_bytes + 1)
        except OSError:
            return None


class Clock:
    """Runs `ahead` of the real time, or of a time at which it stands still."""

    def __init__(self, *, stopped_at: float | None = None, ahead: float = 0) -> None:
        self._stopped_at, self.ahead = stopped_at, ahead

    def __call__(self) -> float:
        return (self._stopped_at or time.time()) + self.ahead

    def advance_to(self, moment: float) -> None:
        self.ahead += max(0, moment - self())


class LoadedDice:
    """Chosen faces fall first. Only the dice that an outcome keeps use them up."""

    def __init__(self, engine: Engine) -> None:
        self._decide = engine.decide
        self.chosen: list[int] = []
        self.fallen: list[int] = []
        self.left_to_chance = 0
        self.misfit: BadLine | None = None

    def roll(self, sides: int, kept: int) -> int:
        if kept >= len(self.chosen):
            return secure_dice(sides, kept)
        if self.chosen[kept] > sides:
            raise BadLine("play.no_such_face", sides=sides, face=self.chosen[kept])
        return self.chosen[kept]

    def decide(self, state: bytes | None, event: Event, world: World) -> Outcome | None:
        try:
            outcome = self._decide(state, event, world)
        except BadLine as misfit:
            self.misfit, self.chosen = misfit, []
            if event.id:
                return None
            # A timer that gave nothing would be cleared, so it goes on with honest dice.
            outcome = self._decide(state, event, world)
        if outcome:
            self.fallen += outcome.faces
            self.left_to_chance += max(0, len(outcome.faces) - len(self.chosen))
            del self.chosen[: len(outcome.faces)]
        return outcome
