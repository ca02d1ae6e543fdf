"""What is said in a closed topic goes to an open one, under the closed one's title."""

from msgspec.structs import replace

from luktao.chat.events import Message, Tap
from luktao.chat.replies import Reply
from luktao.chat.reports import Undelivered
from luktao.play import topics
from luktao.play.context import AnyContext


def to_open_topics(ctx: AnyContext, replies: list[Reply]) -> list[Reply]:
    if not ctx.table.closed_topics:
        return replies
    if isinstance(ctx.event, Undelivered):
        replies = [*map(_without_waits, ctx.event.replies), *replies]
    return [moved for each in replies if (moved := _rerouted(ctx, each))]


def _without_waits(reply: Reply) -> Reply:
    """A rerouted reply loses its buttons, which work only in the topic that it was meant for."""
    return replace(reply, awaited="", mentions=(), buttons=()) if reply.awaited else reply


def _rerouted(ctx: AnyContext, reply: Reply) -> Reply | None:
    table, place, event = ctx.table, reply.place, ctx.event
    if place.chat != table.chat.chat or place.topic not in table.closed_topics:
        return reply
    is_spoken_to = isinstance(event, Message | Tap) and not ctx.remote
    # An admin can post in a closed topic, so try to answer there. A refusal is rerouted later.
    if is_spoken_to and place == event.place:
        return reply
    topic = topics.first_open(table, event.place.topic if is_spoken_to else "")
    if topic is None or not (reply.text or reply.cards or reply.awaited or reply.attachment):
        return None
    text = f"📍 {topics.title(ctx.view, place.topic)}\n{reply.text}".rstrip()
    return replace(reply, place=replace(place, topic=topic), text=text, quote="")
