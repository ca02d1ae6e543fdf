"""A step happens whole or not at all, and leaves its journal entry and its undo step."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Raw

from luktao.chat.events import Message
from luktao.engine import waiting
from luktao.engine.context import AnyContext, Step
from luktao.table import limits
from luktao.table.codec import decode_table, encode
from luktao.table.records import JOURNAL, UNDO, Entry, UndoStep


@contextmanager
def step(ctx: AnyContext) -> Iterator[Step]:
    """An exception puts the draft back, but leaves `ctx.step` to say what was being tried."""
    table, logs, dice = encode(ctx.table), ctx.logs.checkpoint(), len(ctx.faces)
    system, game = ctx.table.system, ctx.table.game
    ctx.step = Step(secret=ctx.remote)
    try:
        yield ctx.step
        _conclude(ctx, system, game)
    except Exception:
        ctx.set_table(decode_table(table))
        ctx.logs.edits = logs
        del ctx.faces[dice:]
        raise
    ctx.steps.append(ctx.step)


def _conclude(ctx: AnyContext, system: str, game: Raw) -> None:
    done, table = ctx.step, ctx.table

    def changed() -> bool:
        ctx.store_game()
        return table.game != game or table.system != system

    if changed() or done.stirred or done.rewound:
        waiting.settle(ctx)
        if changed() and not done.rewound:
            settled = done.settled or bool(done.dice)
            undo = UndoStep(system, game, done.command, ctx.user, done.rolls, settled, done.secret)
            ctx.logs.append(UNDO, undo, limits.UNDO_STEPS)
    for entry in entries(ctx, done):
        ctx.logs.append(JOURNAL, entry, limits.JOURNAL)


def entries(ctx: AnyContext, done: Step) -> list[Entry]:
    """One for each place where the step told something."""
    message_id = ctx.event.message_id if isinstance(ctx.event, Message) else ""
    found = [
        Entry(
            int(ctx.world.now),
            page.told,
            done.command,
            ctx.user,
            page.scene,
            secret=done.secret and page.place == ctx.event.place,
            message_id=message_id,
        )
        for page in done.pages.values()
        if page.told
    ]
    if found:
        found[0].rolls, found[0].dice = done.rolls, done.dice
    return found
