"""The contract between an adapter and the service."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from luktao.chat.events import Event, Place
from luktao.chat.replies import Reply


class Handled(Struct, frozen=True):
    whisper: str = ""
    """The answer to a tap, to show only to the person who tapped."""
    buttons_spent: bool = False
    """The tapped message's buttons are of no more use to anyone."""


Handle = Callable[[Event], Awaitable[Handled]]
"""Commits an event. Raises only `StoreDown`."""


class StoreDown(Exception):
    """Nothing is known to be committed, so the platform must deliver the event again."""


class SendFailed(Exception):
    """Its message is safe to log."""


class TryLater(SendFailed):
    """A rate limit, which says how long to wait, or a time-out or server fault, which does not."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class TokenRefused(TryLater):
    """Replies keep until the host mends the bot's credentials."""


class TokenSpent(SendFailed):
    """The replies must wait for the chat's next reply token."""


class ChatMoved(SendFailed):
    def __init__(self, new_chat: str) -> None:
        super().__init__("chat moved")
        self.new_chat = new_chat


class Rejected(SendFailed):
    """The platform will not take these replies in this form."""


class ChatClosed(SendFailed):
    """The bot may no longer speak there."""


class TopicGone(SendFailed):
    """The topic is closed or deleted, though the rest of its chat may be open."""


class Platform(Protocol):
    name: str
    needs_reply_token: bool
    takes_files: bool
    whispers: bool
    """Whether it can show the answer to a tap to the tapper alone."""
    group_messages_a_minute: int | None

    async def send(self, replies: Sequence[Reply], *, reply_token: str, plain: bool) -> int:
        """Send as many of the first replies as one message or call holds, and say how many.

        All are for one chat. `plain` asks for bare text: no markup, mention, quote or button.
        """

    async def display_name(self, place: Place, user: str) -> str:
        """Empty if it cannot be had quickly."""

    async def is_admin(self, place: Place, user: str) -> bool: ...

    async def download(self, file: str, most_bytes: int) -> bytes | None:
        """At most `most_bytes` and one more, or None if the file cannot be had."""


@runtime_checkable
class Pinning(Protocol):
    """A platform that can keep one message up to date. None of this notifies anyone."""

    async def show(self, reply: Reply, message_id: str) -> str:
        """Edit that message, or post a new one if the id is empty. Gives the message's id."""

    async def pin(self, place: Place, message_id: str) -> None: ...

    async def unpin(self, place: Place, message_id: str) -> None: ...
