"""Turns LINE's signed webhooks into events."""

import json
import logging
from typing import Any

import msgspec
from linebot.v3 import SignatureValidator
from msgspec import Struct

from luktao.chat import events
from luktao.chat.addressing import unaddressed
from luktao.chat.batches import handle_batch
from luktao.chat.events import Event, Mention, Person, Place
from luktao.chat.lengths import utf16_slice
from luktao.chat.platform import Handle
from luktao.platforms.line.flex import DRAFT_DATA, ECHO_MARK
from luktao.platforms.line.mention_spans import in_utf16
from luktao.platforms.log_once import LogOnce

log = logging.getLogger(__name__)

NAMED_TAP = "A tap in a LINE group said who tapped."
NAMELESS_TAP = "A tap in a LINE group did not say who tapped, so its buttons will send messages."


class _Source(Struct, rename="camel"):
    type: str
    user_id: str = ""
    group_id: str = ""
    room_id: str = ""


class _Mentionee(Struct, rename="camel"):
    index: int
    length: int
    user_id: str = ""
    is_self: bool = False


class _Mentions(Struct):
    mentionees: list[_Mentionee] = []


class _Content(Struct, rename="camel"):
    id: str
    type: str
    text: str = ""
    quote_token: str = ""
    mention: _Mentions | None = None


class _Postback(Struct):
    data: str


class _Unsend(Struct, rename="camel"):
    message_id: str


class _Members(Struct):
    members: list[_Source]

    @property
    def users(self) -> tuple[str, ...]:
        return tuple(member.user_id for member in self.members if member.user_id)


class _Event(Struct, rename="camel"):
    type: str
    webhook_event_id: str
    source: _Source | None = None
    timestamp: int = 0
    mode: str = "active"
    reply_token: str = ""
    message: _Content | None = None
    postback: _Postback | None = None
    unsend: _Unsend | None = None
    left: _Members | None = None
    joined: _Members | None = None


class _Batch(Struct):
    events: list[object]


_decode_batch = msgspec.json.Decoder(_Batch).decode


class LineWebhook:
    path = "/line"
    proof_header = "x-line-signature"

    def __init__(self, channel_secret: str, handle: Handle) -> None:
        self._signatures = SignatureValidator(channel_secret)
        self._handle = handle
        self._logged = LogOnce()

    def is_authentic(self, body: bytes, proof: str) -> bool:
        try:
            return bool(self._signatures.validate(body.decode(), proof))
        except UnicodeDecodeError:
            return False

    async def receive(self, body: bytes) -> bytes:
        batch = [event for raw in _events_in(body) if (event := _read(raw))]
        for event in batch:
            if isinstance(event, events.Tap) and not event.place.private:
                self._logged.note(NAMED_TAP if event.sender else NAMELESS_TAP)
        await handle_batch(batch, lambda event: event.place.chat, self._handle)
        return b""


def _events_in(body: bytes) -> list[object]:
    try:
        return _decode_batch(body).events
    except msgspec.DecodeError:
        # The quicker parser refuses a whole batch for half an emoji in one text.
        return msgspec.convert(json.loads(body), _Batch).events


def _read(raw: object) -> Event | None:
    try:
        return _translate(msgspec.convert(raw, _Event))
    except (msgspec.ValidationError, UnicodeError) as error:
        log.warning("Skipped an event that cannot be read: %s", type(error).__name__)
        return None


def _translate(event: _Event) -> Event | None:
    source = event.source
    if source is None:
        return None
    private = source.type == "user"
    chat = source.user_id if private else source.group_id or source.room_id
    if not chat:
        return None
    common: dict[str, Any] = {
        "id": event.webhook_event_id,
        "place": Place("line", chat, private=private),
        "sender": Person(source.user_id) if source.user_id else None,
        "sent_at": event.timestamp / 1000,
        "reply_token": event.reply_token,
    }
    # On standby another service answers the chat, but edits, unsends and leavers still count.
    active = event.mode == "active"
    match event.type:
        case "message" if active and event.message:
            # LINE is not known to send a tap's echo back. If it did, the tap would count twice.
            is_echo = event.message.text.startswith(ECHO_MARK)
            return None if is_echo else _message(event.message, common)
        case "postback" if active and event.postback and event.postback.data != DRAFT_DATA:
            return events.Tap(data=event.postback.data, **common)
        case "join" | "follow" if active:
            return events.Joined(**common)
        case "messageEdited" if event.message:
            return events.Edited(message_id=event.message.id, text=event.message.text, **common)
        case "unsend" if event.unsend:
            return events.Unsent(message_id=event.unsend.message_id, **common)
        case "memberLeft" if event.left:
            return events.MembersLeft(users=event.left.users, **common)
        case "memberJoined" if event.joined:
            return events.MembersJoined(users=event.joined.users, **common)
        case "leave" | "unfollow":
            return events.Removed(**common)
    return None


def _message(content: _Content, common: dict[str, Any]) -> events.Message:
    """A sticker or a picture is a message without text: its reply token is still of use."""
    text = content.text if content.type == "text" else ""
    mentions, pieces, start = [], [], 0
    if content.mention:
        for who in sorted(content.mention.mentionees, key=lambda who: who.index):
            index, length = in_utf16(text, who.index, who.length)
            name = utf16_slice(text, index, length)
            if name and who.is_self:
                pieces.append(utf16_slice(text, start, index - start))
                start = index + length
            elif name and who.user_id:
                mentions.append(Mention(name, who.user_id))
        text = unaddressed([*pieces, utf16_slice(text, start, 2 * len(text))])
    return events.Message(
        text=text,
        mentions_the_bot=bool(pieces),
        message_id=content.id,
        quote=content.quote_token,
        mentions=tuple(mentions),
        file=content.id if content.type == "file" else "",
        **common,
    )
