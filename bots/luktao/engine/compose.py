"""Gathers what an event's steps said into one reply a place, ending with who is awaited."""

from luktao.chat.events import Message, Person, Place
from luktao.chat.replies import Reply
from luktao.engine import cast, fights, taps, waiting
from luktao.engine.context import AnyContext, Page
from luktao.engine.system import REQUEST, TURN, Wait
from luktao.table.records import Choice
from luktao.text.fold import listed

_MOVES_SHOWN = 6
_MOVES_FOR_ONE_WAIT = 4
_MOST_MENTIONS = 8


def replies(ctx: AnyContext) -> list[Reply]:
    pages: dict[Place, Page] = {}
    for step in ctx.steps:
        for place, page in step.pages.items():
            if pages.setdefault(place, page) is not page:
                _merge(pages[place], page)
    finished = []
    for page in pages.values():
        ctx.place, ctx.scene_id = page.place, page.scene
        if page.shows_waits and not any(each.erases_table for each in ctx.steps):
            _add_waits(ctx, page)
        if page.lines or page.cards or page.awaited or page.attachment:
            finished.append(_reply(ctx, page))
    return finished


def _merge(page: Page, later: Page) -> None:
    page.lines += later.lines
    page.cards += later.cards
    if later.choices or later.shows_waits:
        page.choices, page.one_answer = later.choices, later.one_answer
    page.calls += later.calls
    page.attachment = later.attachment or page.attachment
    page.shows_waits |= later.shows_waits
    page.whisper = ""


def _reply(ctx: AnyContext, page: Page) -> Reply:
    event, members = ctx.event, ctx.table.members
    called = [
        Person(user, ctx.person(user))
        for user in dict.fromkeys(page.calls)
        if user in members and user != ctx.user and not cast.is_away(ctx, user)
    ]
    return Reply(
        page.place,
        "\n".join(page.lines),
        tuple(page.cards),
        "\n".join(page.awaited),
        tuple(called[:_MOST_MENTIONS]) if page.awaited and not page.place.private else (),
        (*page.twins, *taps.make_buttons(ctx, page)),
        event.quote if isinstance(event, Message) and page.place == event.place else "",
        page.attachment,
        ctx.t.code,
        page.whisper,
    )


def _add_waits(ctx: AnyContext, page: Page) -> None:
    waits = [wait for wait in waiting.waits(ctx) if wait.name]
    if waiting.paused(ctx):
        page.awaited.append(ctx.t("wait.paused"))
    # The most pressing comes last, next to its mentions and its buttons.
    for kind in reversed(dict.fromkeys(wait.kind for wait in waits)):
        page.awaited.append(ctx.t(kind, names=listed(w.name for w in waits if w.kind == kind)))
    awaited = {user for wait in waits for user in waiting.users(ctx, wait)}
    page.calls = [user for user in page.calls if user in awaited]
    if waits and not page.one_answer:
        page.choices += _likely_moves(ctx, waits)


def _likely_moves(ctx: AnyContext, waits: list[Wait]) -> list[Choice]:
    """Whatever holds up an exchange comes before turns, and each person gets one wait."""
    held_up = any(wait.kind not in (TURN, REQUEST) for wait in waits)
    pressing = [wait for wait in waits if wait.kind != TURN] if held_up else waits
    firsts = {tuple(waiting.users(ctx, wait)): wait for wait in reversed(pressing)}
    shown = [wait for wait in pressing if wait in firsts.values()][:_MOVES_SHOWN]
    each = min(_MOVES_FOR_ONE_WAIT, _MOVES_SHOWN // len(shown))
    if len(shown) > 1 and shown[-1].kind == TURN:
        each = 1
    choices, more = [], len(shown) < len(waits)
    for wait in shown:
        moves = fights.while_waiting(wait.key, wait.moves())
        room = max(each, 2) if wait.verdict else each
        more |= len(moves) > room
        for move in moves[:room]:
            if len(shown) > 1:
                move.label = f"{wait.name}: {move.label}"
            choices.append(move)
    return [*choices, ctx.button("button.more", "moves")] if more else choices
