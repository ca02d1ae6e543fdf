"""What happens in a chat, in no platform's terms."""

from msgspec import Struct


class Place(Struct, frozen=True, omit_defaults=True):
    platform: str
    chat: str
    topic: str = ""
    private: bool = False


class Person(Struct, frozen=True, omit_defaults=True):
    id: str
    """Unique within the platform."""
    name: str = ""
    """Empty when the platform must be asked for it."""
    handle: str = ""
    """The username that others type after an @, where the platform has them."""


class Mention(Struct, frozen=True):
    text: str
    """As it stands in the message, with its @."""
    user: str


class Event(Struct, frozen=True, kw_only=True):
    id: str
    """The same on redelivery, and unique within the platform."""
    place: Place
    sender: Person | None = None
    """None for someone anonymous, who can roll but owns nothing."""
    sent_at: float = 0
    """By the platform's clock. 0 if it does not say."""
    reply_token: str = ""
    chat_title: str = ""
    topic_title: str = ""


class Message(Event, frozen=True, kw_only=True):
    text: str
    message_id: str = ""
    quote: str = ""
    """What the platform needs for a reply to quote this message."""
    mentions: tuple[Mention, ...] = ()
    mentions_the_bot: bool = False
    """The mention itself has been taken out of `text`."""
    file: str = ""
    """What the platform needs to download an attached file."""
    bot_handle: str = ""
    """Our own username, to tell `/roll@us` from `/roll@them`."""


class Tap(Event, frozen=True, kw_only=True):
    data: str
    quote: str = ""
    """The tapped message's id, if the answer must quote it to stay in its thread."""
    topic_is_unknown: bool = False


class Edited(Event, frozen=True, kw_only=True):
    message_id: str
    text: str


class Unsent(Event, frozen=True, kw_only=True):
    message_id: str


class Joined(Event, frozen=True, kw_only=True):
    """The bot was added to a group, or as a friend."""

    hears_everything: bool = True


class Removed(Event, frozen=True, kw_only=True):
    """The bot was removed from a group, or blocked."""


class MembersLeft(Event, frozen=True, kw_only=True):
    users: tuple[str, ...]


class MembersJoined(Event, frozen=True, kw_only=True):
    users: tuple[str, ...]


class Moved(Event, frozen=True, kw_only=True):
    """The chat at `place` used to have another id."""

    old_chat: str


class TopicClosed(Event, frozen=True, kw_only=True):
    """A topic was closed or deleted. It may be the group's main one."""


class TopicReopened(Event, frozen=True, kw_only=True):
    pass


class TopicRenamed(Event, frozen=True, kw_only=True):
    """`topic_title` is its new title. Later events may still carry the one it was created with."""


class Tick(Event, frozen=True, kw_only=True):
    """A table's timer fell due."""
