"""Keeps track of what each scene waits for, and plays for whoever is away."""

from collections.abc import Callable
from functools import partial

from luktao.engine import cast, dispatch, fights
from luktao.engine.context import AnyContext
from luktao.engine.system import REQUEST, Wait
from luktao.table.game import Request
from luktao.table.records import Choice
from luktao.table.table import Prompt
from luktao.text.args import Args


def waits(ctx: AnyContext) -> list[Wait]:
    """The most pressing first."""
    requests = [each for each in ctx.game.requests if ctx[each.character].scene == ctx.scene_id]
    return [
        *ctx.system.waits(ctx),
        *(_request_wait(ctx, request) for request in requests),
        *fights.turn_waits(ctx),
    ]


def users(ctx: AnyContext, wait: Wait) -> list[str]:
    if wait.verdict:
        return [ctx.table.gm]
    return list(dict.fromkeys(cast.player_of(ctx, each) for each in wait.characters))


def verdict_moves(ctx: AnyContext, name: str) -> list[Choice]:
    return [ctx.button("button.ok", "ok", name), ctx.button("button.no", "no", name)]


def _request_wait(ctx: AnyContext, request: Request) -> Wait:
    character = ctx[request.character]

    def answer(approved: bool) -> None:
        ctx.game.requests.remove(request)
        ctx.tell("approval.granted" if approved else "approval.denied", name=character.name)
        if approved:
            ctx.step.acting = character.id
            dispatch.run_for(ctx, request.user, request.command, Args(request.text, request.body))

    moves = partial(verdict_moves, ctx, character.name)
    key, name = f"request {request.id}", character.name
    return Wait(key, REQUEST, name, [character], moves, partial(answer, False), answer)


def paused(ctx: AnyContext) -> bool:
    """Automatic play stops after a whole round with no person in it."""
    fight = ctx.scene.fight
    return bool(fight and fight.round > fight.attended + 1)


def settle(ctx: AnyContext) -> None:
    """After a change: move every scene on as far as it goes without a person."""
    game, table = ctx.game, ctx.table
    game.requests = [each for each in game.requests if each.character in game.characters]
    if ctx.step.rewound:
        table.prompts.clear()
    elif ctx.user and not ctx.remote and ctx.scene.fight:
        ctx.scene.fight.attended = ctx.scene.fight.round
    scenes = [ctx.scene_id, *game.scenes, *(prompt.scene for prompt in table.prompts.values())]
    scenes += [ctx[request.character].scene for request in game.requests]
    for scene_id in dict.fromkeys(scenes):
        with ctx.visiting(scene_id):
            _update_prompts(ctx, waits(ctx) if ctx.step.rewound else _play_for_the_absent(ctx))


def _play_for_the_absent(ctx: AnyContext) -> list[Wait]:
    fights.move_on(ctx)
    return play_defaults(ctx, lambda wait: _is_unattended(ctx, wait) and not paused(ctx))


def _is_unattended(ctx: AnyContext, wait: Wait) -> bool:
    prompt = ctx.table.prompts.get(wait.key)
    if prompt and prompt.held:
        return False
    return all(cast.is_away(ctx, user) for user in users(ctx, wait))


def play_defaults(ctx: AnyContext, wanted: Callable[[Wait], bool]) -> list[Wait]:
    """Until no such wait is left. Returns the others."""
    while True:
        remaining = waits(ctx)
        due = [wait for wait in remaining if wait.default and wanted(wait)]
        if not due:
            return remaining
        for wait in due:
            play_default(ctx, wait)
            # Anything but a pass may have changed what else is awaited.
            if not fights.just_passed(ctx):
                break
        fights.move_on(ctx)


def play_default(ctx: AnyContext, wait: Wait) -> None:
    if wait.default:
        ctx.step.settled = True
        wait.default()


def _update_prompts(ctx: AnyContext, current: list[Wait]) -> None:
    prompts, keys = ctx.table.prompts, {wait.key for wait in current}
    over = [key for key, each in prompts.items() if each.scene == ctx.scene_id and key not in keys]
    for key in over:
        del prompts[key]
    stopped = paused(ctx)
    for wait in current:
        prompt = prompts.get(wait.key)
        if prompt is None:
            prompt = prompts[wait.key] = Prompt(ctx.table.next_id(), held=ctx.step.rewound)
            ctx.page.shows_waits = True
            ctx.page.calls += users(ctx, wait) if wait.name else ()
        prompt.scene = ctx.scene_id
        if stopped or wait.default is None:
            prompt.since = None
        elif prompt.since is None:
            prompt.since = ctx.world.now
    if over and any(wait.name for wait in current):
        ctx.page.shows_waits = True
