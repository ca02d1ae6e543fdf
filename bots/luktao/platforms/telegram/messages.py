"""Lays replies out as Telegram messages in HTML."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from luktao.chat.layout import phone_lines, with_its_meter
from luktao.chat.lengths import clip_units, split_units, utf16_units
from luktao.chat.plain import plain_text
from luktao.chat.replies import Card, Reply
from luktao.platforms.telegram.keyboards import MARKS, Rows, keyboard

MOST_TEXT_UNITS = 4096
MOST_SPAN_UNITS = 4000
MOST_MERGED_BUTTONS = 40
MOST_ENTITIES = 100
"""Past this many in one message, mentions included, Telegram drops the formatting."""
MOST_NOTIFIED = 5
"""Past this many mentions in one message, Telegram shows them but notifies nobody."""
LINES_OF_A_FOLD = 3
"""A folded quotation still shows this many."""
ROW_TAGS = {"plain": "", "heading": "b", "muted": "i", "warning": "i"}

_USERNAME_SIGN = re.compile(r"(?<![A-Za-z0-9_])@(?=[A-Za-z0-9_])")


class _Span(Struct):
    """Text, in at most one tag, and the whitespace that goes before it."""

    text: str
    gap: str
    tag: str = ""
    attributes: str = ""


def pack(replies: Sequence[Reply], *, plain: bool) -> tuple[list[dict[str, Any]], int]:
    """Parameters of `sendMessage` for as many of the first replies as one message holds.

    Only a single reply takes more than one message: a long one, or one that mentions many.
    """
    first = replies[0]
    group, spans = [first], [_spans(first, plain)]
    for reply in replies[1:]:
        more = _spans(reply, plain)
        if not _can_merge([*group, reply], [*spans, more]):
            break
        group.append(reply)
        spans.append(more)
    rows = [] if plain else _mark_and_join_buttons(group, spans)
    pages = _pages([span for each in spans for span in each], plain)
    if rows and not pages:
        pages = ["🎲"]
    messages = [address(first) | {"text": page} for page in pages]
    if messages and not plain:
        for message in messages:
            message["parse_mode"] = "HTML"
        if first.quote and all(reply.quote in ("", first.quote) for reply in group):
            quoted = {"message_id": int(first.quote), "allow_sending_without_reply": True}
            messages[0]["reply_parameters"] = quoted
        if rows:
            messages[-1]["reply_markup"] = {"inline_keyboard": rows}
    return messages, len(group)


def address(reply: Reply) -> dict[str, Any]:
    chat, topic = int(reply.place.chat), reply.place.topic
    return {"chat_id": chat, "message_thread_id": int(topic)} if topic else {"chat_id": chat}


def _can_merge(group: list[Reply], spans: list[list[_Span]]) -> bool:
    button_sets = {reply.buttons for reply in group if reply.buttons}
    every_span = [span for each in spans for span in each]
    room_for_marks = 2 * len(group)
    return (
        group[0].place == group[-1].place
        and not (group[0].attachment or group[-1].attachment)
        and len(button_sets) <= len(MARKS)
        and sum(map(len, button_sets)) <= MOST_MERGED_BUTTONS
        and sum(len(reply.mentions) for reply in group) <= MOST_NOTIFIED
        and sum(bool(span.tag) for span in every_span) <= MOST_ENTITIES
        and sum(utf16_units(span.gap + span.text) for span in every_span) + room_for_marks
        <= MOST_TEXT_UNITS
    )


def _mark_and_join_buttons(group: list[Reply], spans: list[list[_Span]]) -> Rows:
    button_sets = list(dict.fromkeys(reply.buttons for reply in group if reply.buttons))
    if len(button_sets) < 2:
        return keyboard(button_sets[0]) if button_sets else []
    marks = dict(zip(button_sets, MARKS, strict=False))
    for reply, its_spans in zip(group, spans, strict=True):
        if reply.buttons:
            its_spans.append(_Span(marks[reply.buttons], " "))
    return [row for buttons, mark in marks.items() for row in keyboard(buttons, mark)]


def _spans(reply: Reply, plain: bool) -> list[_Span]:
    spans = list(_inert(plain_text(reply), "\n") if plain else _rich_spans(reply))
    if spans:
        spans[0].gap = "\n\n"
    return spans


def _rich_spans(reply: Reply) -> Iterator[_Span]:
    yield from _text_spans(reply)
    for card in reply.cards:
        yield from _card_spans(card)
    yield from _inert(reply.awaited, "\n\n" if reply.cards else "\n")
    for number, person in enumerate(() if reply.place.private else reply.mentions):
        name = _unpinged(clip_units(person.name or person.handle, 64)) or "🔔"
        link = f' href="tg://user?id={html.escape(person.id)}"'
        yield _Span(f"@\u2060{name}", " " if number or reply.awaited else "\n", "a", link)


def _text_spans(reply: Reply) -> Iterator[_Span]:
    rest = reply.text
    for voice in reply.voices:
        before, found, after = rest.partition(voice.line)
        if found:
            yield from _with_examples(before.removesuffix("\n"), reply.examples)
            yield from _inert(voice.lead, "\n", "b")
            yield from _inert(voice.words, "\n", "blockquote")
            rest = after
    yield from _with_examples(rest, reply.examples)


def _with_examples(rest: str, examples: Sequence[str]) -> Iterator[_Span]:
    """Examples go in `<code>`, which Telegram copies at a tap."""
    for example in examples:
        before, found, after = rest.partition(f"\n{example}")
        if found:
            yield from _inert(before.removeprefix("\n"), "\n")
            yield from _inert(example, "\n", "code")
            rest = after
    yield from _inert(rest.removeprefix("\n"), "\n")


def _card_spans(card: Card) -> Iterator[_Span]:
    yield from _inert(card.title, "\n\n", "b")
    for is_detail, run in groupby(card.rows, key=lambda row: row.detail):
        rows = list(run)
        text = "\n".join(map(with_its_meter, rows)) if is_detail else ""
        if phone_lines(text) > LINES_OF_A_FOLD:
            yield from _inert(text, "\n", "blockquote", " expandable")
            continue
        for row in rows:
            gap = "\n\n" if row.style == "heading" and row is not card.rows[0] else "\n"
            yield from _inert(row.example, gap, "code")
            rest = with_its_meter(row).removeprefix(row.example)
            yield from _inert(rest, "" if row.example else gap, ROW_TAGS[row.style])


def _inert(text: str, gap: str, tag: str = "", attributes: str = "") -> Iterator[_Span]:
    """Spans that each fit a message, and in which a typed @username notifies nobody."""
    for piece in split_units(_unpinged(text), MOST_SPAN_UNITS):
        yield _Span(piece, gap, tag, attributes)


def _unpinged(text: str) -> str:
    """Telegram finds a @username even in plain text, but not across an invisible word joiner."""
    return _USERNAME_SIGN.sub("@\u2060", text) if "@" in text else text


def _pages(spans: list[_Span], plain: bool) -> list[str]:
    pages: list[str] = []
    units = entities = mentions = 0
    for span in spans:
        source = span.text if plain else html.escape(span.text, quote=False)
        if span.tag:
            source = f"<{span.tag}{span.attributes}>{source}</{span.tag}>"
        size = utf16_units(span.text)
        units += len(span.gap) + size
        entities += bool(span.tag)
        mentions += span.tag == "a"
        has_room = units <= MOST_TEXT_UNITS and entities <= MOST_ENTITIES
        if pages and has_room and mentions <= MOST_NOTIFIED:
            pages[-1] += span.gap + source
        else:
            pages.append(source)
            units, entities, mentions = size, bool(span.tag), span.tag == "a"
    return pages
