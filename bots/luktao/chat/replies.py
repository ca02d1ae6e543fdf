"""What the bot says, in no platform's terms. Every string here is plain text, never markup."""

from typing import Literal

from msgspec import Struct

from luktao.chat.events import Person, Place

MOST_BUTTONS = 12
MOST_MENTIONS = 20
"""In one reply, since one LINE message takes no more."""


class Button(Struct, frozen=True, omit_defaults=True):
    label: str
    data: str = ""
    """Short ASCII that comes back in a `Tap`."""
    says: str = ""
    """In place of `data`: a message that the button sends as the person who taps it."""
    draft: str = ""
    """In place of `data`: the start of a message, for whoever taps to finish and send."""
    discreet: bool = False
    """The chat is not shown who tapped it."""


class Meter(Struct, frozen=True):
    style: Literal["pips", "bar", "share"]
    """Pips and bars show what is left of something. A share is a bar in a chart."""
    now: int
    full: int


class Row(Struct, frozen=True, omit_defaults=True):
    text: str
    """Complete by itself: a meter only draws numbers that the text already has."""
    meter: Meter | None = None
    style: Literal["plain", "heading", "muted", "warning"] = "plain"
    example: str = ""
    """The start of `text`, if it is a command for the reader to copy."""
    detail: bool = False
    """A platform may fold a long run of such rows away."""


class Card(Struct, frozen=True, omit_defaults=True):
    title: str
    rows: tuple[Row, ...] = ()


class Voice(Struct, frozen=True):
    """What a character says."""

    name: str
    words: str

    @property
    def lead(self) -> str:
        return f"🗣 {self.name}:"

    @property
    def line(self) -> str:
        return f"{self.lead} {self.words}"


class Attachment(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes
    link_caption: str
    """Stands above the expiring link that a platform without files gets."""
    no_link_caption: str
    """Said instead when the host has no public address to link to."""
    key: str = ""
    """Where the store keeps `content`, apart from the reply, while that waits to be sent."""


class Pin(Struct, frozen=True, omit_defaults=True):
    """Makes a reply the new content of a pinned message. If it is lost, it is sent again."""

    key: str
    digest: str
    """A hash of the content. Empty for the final content, after which the message is unpinned."""
    made_at: float
    message_id: str = ""
    """Empty if it has yet to be posted."""
    is_pinned: bool = False
    """Also true once pinning was refused, so that it is not tried again."""


class Reply(Struct, frozen=True, omit_defaults=True):
    """Shown in this order: text, cards, awaited with its mentions, buttons."""

    place: Place
    text: str = ""
    cards: tuple[Card, ...] = ()
    awaited: str = ""
    mentions: tuple[Person, ...] = ()
    buttons: tuple[Button, ...] = ()
    quote: str = ""
    attachment: Attachment | None = None
    language: str = ""
    whisper: str = ""
    """Answers a tap, for the tapper's eyes alone. A platform that cannot do that sends `text`."""
    examples: tuple[str, ...] = ()
    """The lines of `text` that are there to be copied, in order. One may be several lines."""
    pin: Pin | None = None
    voices: tuple[Voice, ...] = ()
    """The speeches that `text` holds, in order, for a platform that can set them apart."""
