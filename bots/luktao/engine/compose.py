"""Gathers what an event's steps said into one reply a place, ending with who is awaited."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from luktao.chat.events import Message, Person, Place, Tap
from luktao.chat.replies import MOST_BUTTONS, MOST_MENTIONS, Reply
from luktao.engine import own_words, taps
from luktao.play import fights, waits
from luktao.play.context import AnyContext
from luktao.play.draft import Page
from luktao.play.wait import POST, REQUEST, TURN, Wait
from luktao.table.actions import Choice
from luktao.telling.phrases import shown

_MOVES_SHOWN = 6
_MOVES_FOR_ONE_WAIT = 4
_FEW_CALLS = 2
_EXAMPLE = re.compile(r"(?<=\n\n)/.*|(?<=\n)/[^\n]*", re.DOTALL)
"""A message's further line that begins with a slash. After a blank line, all the rest: a form."""


def replies(ctx: AnyContext) -> list[Reply]:
    pages: dict[Place, Page] = {}
    for page in (page for step in ctx.steps for page in step.pages.values()):
        is_sent = page.place.private or not page.secret
        if is_sent and pages.setdefault(page.place, page) is not page:
            _merge(pages[page.place], page)
    finished = []
    _mention_a_restore(ctx, pages.values())
    for page in pages.values():
        ctx.place, ctx.scene_id = page.place, page.scene
        if page.shows_waits and not any(each.erases_table for each in ctx.steps):
            _add_waits(ctx, page)
        if page.lines or page.cards or page.awaited or page.attachment:
            finished += _notifying_everyone(_reply(ctx, page))
    return finished


def _notifying_everyone(reply: Reply) -> list[Reply]:
    """A message notifies only so many people, so the rest get further messages."""
    called = reply.mentions
    if len(called) <= MOST_MENTIONS:
        return [reply]
    first, *rest = (called[at : at + MOST_MENTIONS] for at in range(0, len(called), MOST_MENTIONS))
    further = Reply(reply.place, awaited="🔔", language=reply.language)
    return [replace(reply, mentions=first), *(replace(further, mentions=each) for each in rest)]


def _mention_a_restore(ctx: AnyContext, pages: Iterable[Page]) -> None:
    table = ctx.table
    for page in pages if table.restored_at_roll is not None else ():
        if page.place.chat == table.chat.chat and (page.lines or page.cards) and not page.whisper:
            page.lines.insert(0, ctx.t("table.restored", number=table.restored_at_roll))
            table.restored_at_roll = None
            return


def _merge(page: Page, later: Page) -> None:
    page.lines += later.lines
    page.cards += later.cards
    page.voices += later.voices
    page.typed_buttons += later.typed_buttons
    if later.choices or later.shows_waits:
        page.choices, page.one_answer, page.asked = later.choices, later.one_answer, later.asked
    page.mentions += later.mentions
    page.calls += later.calls
    page.attachment = later.attachment or page.attachment
    page.shows_waits |= later.shows_waits
    page.names_every_wait |= later.names_every_wait
    if later.lines or later.cards:
        page.whisper = ""


def _reply(ctx: AnyContext, page: Page) -> Reply:
    event, members = ctx.event, ctx.table.members
    users = dict.fromkeys([*(page.mentions if page.awaited else ()), *page.calls])
    # The speaker needs no call, but a long list without them reads as if they had no turn.
    unsaid = ctx.user if ctx.is_gm or len(users) <= _FEW_CALLS else ""
    called = [
        Person(user, ctx.person(user).text)
        for user in users
        if user in members and user != unsaid and not ctx.view.is_away(user)
    ]
    buttons = [*page.typed_buttons, *taps.make_buttons(ctx, page)]
    if 0 < len(buttons) < MOST_BUTTONS:
        buttons += own_words.invitation(ctx, page)
    return Reply(
        page.place,
        "\n".join(page.lines),
        tuple(page.cards),
        "\n".join(page.awaited),
        () if page.place.private else tuple(called),
        tuple(buttons),
        event.quote if isinstance(event, Message | Tap) and page.place == event.place else "",
        page.attachment,
        ctx.t.code,
        page.whisper,
        tuple(example for line in page.lines for example in _EXAMPLE.findall(line)),
        voices=tuple(page.voices),
    )


def _add_waits(ctx: AnyContext, page: Page) -> None:
    awaited = [e for e in waits.named(ctx) if page.names_every_wait or not _is_put_off(ctx, e)]
    if waits.paused(ctx):
        page.awaited.append(ctx.t("wait.paused"))
    users = _users(ctx, awaited)
    page.mentions = [user for user in page.mentions if user in users]
    pressing = _pressing(awaited)
    calls_others = not _users(ctx, pressing).issuperset(page.mentions)
    named = awaited if page.names_every_wait or calls_others else pressing
    called = {user for user in page.mentions if user != ctx.user and not ctx.view.is_away(user)}
    kinds = {wait.kind for wait in named}
    calls = {kind: called & _users(ctx, [e for e in named if e.kind == kind]) for kind in kinds}
    named = sorted(named, key=lambda wait: -len(calls[wait.kind]))
    named = [wait for wait in named if not _goes_without_saying(ctx, page, wait)]
    # Mentions are added after the last line, so put there the line that awaits most of them.
    page.awaited += reversed(waits.in_words(ctx, named))
    if not page.one_answer and (to_move := [wait for wait in awaited if wait.kind != POST]):
        page.choices += _likely_moves(ctx, to_move)
        pressed = (wait for wait in to_move if wait.kind != TURN)
        page.asked = [user for wait in pressed for user in waits.users(ctx, wait)]


def _goes_without_saying(ctx: AnyContext, page: Page, wait: Wait) -> bool:
    """A turn that is still going on is named again only to a player who acts out of turn."""
    if wait.kind != TURN or not ctx.system.combat.one_at_a_time or page.names_every_wait:
        return False
    users = waits.users(ctx, wait)
    is_called = any(user in page.mentions for user in users)
    return bool(page.lines) and not is_called and (ctx.is_gm or ctx.user in users)


def _is_put_off(ctx: AnyContext, wait: Wait) -> bool:
    """A request that has outlasted its reminder stops crowding every reply. `/turn` lists it."""
    prompt = ctx.table.prompts.get(wait.key)
    return bool(prompt and prompt.never_lapses and prompt.reminded)


def _users(ctx: AnyContext, awaited: list[Wait]) -> set[str]:
    return {user for wait in awaited for user in waits.users(ctx, wait)}


def _pressing(awaited: list[Wait]) -> list[Wait]:
    """Whatever holds up an exchange comes before turns."""
    held_up = any(wait.kind not in (TURN, REQUEST, POST) for wait in awaited)
    return [wait for wait in awaited if wait.kind != TURN] if held_up else awaited


def _players_turns(ctx: AnyContext, awaited: list[Wait]) -> list[Wait]:
    """Less the NPCs' turns, and any that a missed deadline has handed to the GM."""
    turns = (wait for wait in awaited if waits.message_for(ctx, wait) == TURN)
    return [wait for wait in turns if any(each.owner for each in wait.characters)]


def _likely_moves(ctx: AnyContext, awaited: list[Wait]) -> list[Choice]:
    """Buttons for the reply: the likeliest moves of each person's most pressing wait."""
    pressing = _pressing(awaited)
    firsts = {tuple(waits.users(ctx, wait)): wait.key for wait in reversed(pressing)}
    offered = [wait for wait in pressing if wait.key in firsts.values()][:_MOVES_SHOWN]
    each = min(_MOVES_FOR_ONE_WAIT, _MOVES_SHOWN // len(offered))
    shared: list[Choice] = []
    if len(offered) > 1 and offered[-1].kind == TURN:
        each, shared = 1, fights.shared_moves(ctx.view, _players_turns(ctx, pressing))
        sharing = {who for move in shared for who in move.characters}
        offered = [e for e in offered if e.kind != TURN or e.characters[0].id not in sharing]
    choices, more = shared, len(offered) < len(awaited)
    for wait in offered:
        room = max(each, 2) if wait.for_gm else each
        moves = waits.moves(wait, room + 1)
        more |= len(moves) > room
        for move in moves[:room]:
            if len(pressing) > 1 and (move.characters or wait.for_gm):
                move.label = f"{shown(wait.name)}: {move.label}"
            choices.append(move)
        if wait.kind == REQUEST:
            choices += waits.approving_together(ctx, pressing)
    return [*choices, ctx.button("button.more", "moves")] if more else choices
