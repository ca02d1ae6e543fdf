"""Each fight's pinned message. A change only sets a timer, so many changes make one edit."""

from hashlib import blake2s

from msgspec.structs import replace

from luktao.chat.events import Tick
from luktao.chat.replies import Button, Card, Pin, Reply, Row
from luktao.chat.reports import PinShown
from luktao.play import fight_card, fights, topics, waits
from luktao.play.context import AnyContext
from luktao.table.codec import encode
from luktao.table.table import Pinned, Pins, Table
from luktao.text.fold import one_line

SETTLING_SECONDS = 3
SECONDS_APART = 20
MOST_TRIES = 8
"""Each waits twice as long as the last. After these, only a further change brings another."""
_MOST_ROWS = 40
_MOST_CHARACTERS = 1800
_LONGEST_WAIT = 200


def sources(table: Table) -> object:
    """All that a pinned message is drawn from, to tell cheaply that none has changed."""
    return table.game, table.language, len(table.closed_topics), table.chat, table.bot_removed


def wake_at(table: Table) -> float | None:
    return table.pins.due_at or None if table.pins and not table.bot_removed else None


def updates(ctx: AnyContext, sources_before: object) -> list[Reply]:
    """The edits to make to pinned messages: at most one, unless the table is being erased."""
    table, now = ctx.table, ctx.world.now
    if any(each.erases_table for each in ctx.steps):
        known = table.pins.messages.items() if table.pins else ()
        return [_last(ctx, key, each, "") for key, each in known if each.message_id]
    if sources(table) != sources_before:
        _note_a_change(ctx)
    if (pins := table.pins) is None:
        return []
    if isinstance(ctx.event, PinShown):
        _note_shown(pins, ctx.event.pin, now)
    if not (isinstance(ctx.event, Tick) and 0 < pins.due_at <= now) or table.bot_removed:
        return []
    update = _first_out_of_date(ctx, pins)
    pins.due_at = 0
    if update:
        pins.asked_at, pins.tries = now, pins.tries + 1
        if pins.tries < MOST_TRIES:
            pins.due_at = now + SECONDS_APART * 2 ** (pins.tries - 1)
    elif not (pins.messages or fights.any_going_on(table)):
        table.pins = None
    return [update] if update else []


def _note_a_change(ctx: AnyContext) -> None:
    table = ctx.table
    if not table.pins and ctx.world.can_pin and not table.chat.private:
        table.pins = Pins() if fights.any_going_on(table) else None
    if pins := table.pins:
        _look_again(pins, ctx.world.now + SETTLING_SECONDS)


def _look_again(pins: Pins, soonest: float) -> None:
    due_at = max(soonest, pins.asked_at + SECONDS_APART)
    pins.due_at, pins.tries = min(due_at, pins.due_at or due_at), 0


def _note_shown(pins: Pins, pin: Pin, now: float) -> None:
    known = pins.messages.get(pin.key)
    if known and pin.digest:
        known.message_id, known.digest, known.is_pinned = pin.message_id, pin.digest, pin.is_pinned
    elif known:
        del pins.messages[pin.key]
    _look_again(pins, now)


def _first_out_of_date(ctx: AnyContext, pins: Pins) -> Reply | None:
    going_on = {key: each.fight.id for key, each in ctx.game.scenes.items() if each.fight}
    for scene, fight in going_on.items():
        pins.messages.setdefault(f"{scene} {fight}", Pinned(scene, fight))
    for key, known in list(pins.messages.items()):
        update = None
        if going_on.get(known.scene) == known.fight:
            with ctx.visiting(known.scene):
                update = None if topics.is_closed(ctx) else _if_changed(ctx, key, known)
        elif known.message_id:
            moved = (topics.title(ctx.view, e) for e in going_on if going_on[e] == known.fight)
            update = _last(ctx, key, known, next(moved, ""))
        else:
            del pins.messages[key]
        if update:
            pins.messages[key] = pins.messages.pop(key)
            return update
    return None


def _if_changed(ctx: AnyContext, key: str, known: Pinned) -> Reply | None:
    button = Button(ctx.t("button.my_moves"), says=ctx.t.command("moves"))
    reply = Reply(ctx.place, cards=(_card(ctx),), buttons=(button,), language=ctx.t.code)
    digest = blake2s(encode(reply), digest_size=6).hexdigest()
    if digest == known.digest and (known.is_pinned or not known.message_id):
        return None
    return replace(reply, pin=Pin(key, digest, ctx.world.now, known.message_id, known.is_pinned))


def _card(ctx: AnyContext) -> Card:
    """Who is awaited comes first, since the bar at the top of a chat shows only the beginning."""
    fight = ctx.scene.fight
    awaited = waits.in_words(ctx, waits.named(ctx))
    rows = [Row(one_line(each, _LONGEST_WAIT), style="muted") for each in awaited]
    for block in fight_card.blocks(ctx, fight):
        longer = rows + block
        if len(longer) > _MOST_ROWS or sum(len(row.text) for row in longer) > _MOST_CHARACTERS:
            rows.append(Row(ctx.t("pin.more"), style="muted"))
            break
        rows = longer
    return Card(fight_card.title(ctx, fight), tuple(rows))


def _last(ctx: AnyContext, key: str, known: Pinned, moved_to: str) -> Reply:
    """The final edit, which says that the fight is over or has moved, and unpins it."""
    text = ctx.t("topic.moved", title=moved_to) if moved_to else ctx.t("pin.over")
    pin = Pin(key, "", ctx.world.now, known.message_id, is_pinned=True)
    return Reply(replace(ctx.table.chat, topic=known.scene), text, pin=pin)
