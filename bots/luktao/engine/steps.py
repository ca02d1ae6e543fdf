"""A step happens whole or not at all, and leaves its journal entry and its undo step."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Raw

from luktao.engine import fights, waiting
from luktao.engine.command import Section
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
        if _is_a_move(ctx, "play", "gm"):
            ctx.page.shows_waits = True
        if changed() and not done.rewound:
            undo = UndoStep(
                system, game, done.command, _author(ctx), done.rolls, done.settled, done.secret
            )
            ctx.logs.append(UNDO, undo, limits.UNDO_STEPS)
    if ctx.page.choices and _is_a_move(ctx, "play"):
        for choice in ctx.page.choices:
            choice.wait = choice.wait or fights.fight_key(ctx.scene.fight)
    for entry in entries(ctx, done):
        ctx.logs.append(JOURNAL, entry, limits.JOURNAL)


def _is_a_move(ctx: AnyContext, *sections: Section) -> bool:
    """Whether the step is one of these kinds of command, in a scene with a fight."""
    command = ctx.rulebook.everything.commands.get(ctx.step.command)
    return bool(command and command.section in sections and not ctx.remote and ctx.scene.fight)


def entries(ctx: AnyContext, done: Step) -> list[Entry]:
    """One for each place where the step told something."""
    return [
        Entry(
            int(ctx.world.now),
            page.told,
            done.command,
            _author(ctx),
            page.scene,
            page.rolls,
            page.dice,
            page.undone,
            secret=done.secret and page.place == ctx.event.place,
            message_id=ctx.message_id,
        )
        for page in done.pages.values()
        if page.told
    ]


def _author(ctx: AnyContext) -> str:
    """Nobody, for someone who has just asked to be forgotten."""
    return ctx.user if ctx.user in ctx.table.members else ""
