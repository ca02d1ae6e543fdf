"""Keeps track of what each scene waits for, and plays for whoever is away."""

from collections.abc import Callable
from functools import partial
from itertools import chain, islice

from luktao.play import asks, dispatch, effects, fights, topics
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.wait import POST, REQUEST, TURN, Wait
from luktao.reading.slots import NothingToActOn
from luktao.table import limits
from luktao.table.actions import Action, Choice, action
from luktao.table.game import Request
from luktao.table.table import Prompt
from luktao.telling.phrases import as_text, listed, shown
from luktao_rules.refusal import Refusal

_FEW_NAMES = 2


def current(ctx: AnyContext) -> list[Wait]:
    """In this scene, the most pressing first."""
    return [*ctx.system.waits(ctx), *requests(ctx), *fights.turn_waits(ctx), *asks.waits(ctx)]


def named(ctx: AnyContext) -> list[Wait]:
    """The waits that name someone. In a closed topic only requests, as they can go elsewhere."""
    return requests(ctx) if topics.is_closed(ctx) else [e for e in current(ctx) if e.name]


def requests(ctx: AnyContext) -> list[Wait]:
    here = (each for each in ctx.game.requests if ctx[each.character].scene == ctx.scene_id)
    return [_request_wait(ctx, each) for each in here]


def add_request(
    ctx: AnyContext, character: int, wanted: Action, if_denied: Action | None = None
) -> None:
    """The speaker's action waits for the GM's verdict."""
    game = ctx.game
    if sum(each.user == ctx.user for each in game.requests) >= limits.REQUESTS_A_PLAYER:
        raise Refusal("approval.too_many", most=limits.REQUESTS_A_PLAYER)
    request = Request(game.next_id(), ctx.user, character, wanted, ctx.message_id, if_denied)
    game.requests.append(request)


def stranded_requests(ctx: AnyContext) -> list[Wait]:
    """The requests made in other scenes whose topics are closed."""
    closed = set(ctx.table.closed_topics) - {ctx.scene_id}
    return [_request_wait(ctx, e) for e in ctx.game.requests if ctx[e.character].scene in closed]


def of_speaker(ctx: AnyContext) -> list[Wait]:
    return [wait for wait in named(ctx) if ctx.user and ctx.user in users(ctx, wait)]


def anything_awaited(view: AnyView) -> None:
    prompts = view.table.prompts.values()
    if not any(each.scene == view.scene_id and not each.invitation for each in prompts):
        raise NothingToActOn("wait.nothing")


def users(ctx: AnyContext, wait: Wait) -> list[str]:
    gms = ctx.table.gms or [""]
    if wait.for_gm:
        return gms
    players = ([each.owner] if each.owner else gms for each in wait.characters)
    judges = ctx.table.gms if _is_with_the_gm(ctx, wait) else []
    return list(dict.fromkeys(chain(judges, *players)))


def _is_with_the_gm(ctx: AnyContext, wait: Wait) -> bool:
    prompt = ctx.table.prompts.get(wait.key)
    return bool(prompt and prompt.with_gm)


def can_go_to_the_gm(ctx: AnyContext) -> bool:
    return not all(map(ctx.view.is_away, ctx.table.gms))


def message_for(ctx: AnyContext, wait: Wait) -> str:
    return "wait.with_gm" if _is_with_the_gm(ctx, wait) else wait.kind


def in_words(ctx: AnyContext, awaited: list[Wait]) -> list[str]:
    """A line for each kind, the most pressing first."""
    kinds: dict[str, list[Wait]] = {}
    for wait in awaited:
        kinds.setdefault(message_for(ctx, wait), []).append(wait)
    return [ctx.t(kind, names=_names(ctx, kind, alike)) for kind, alike in kinds.items()]


def _names(ctx: AnyContext, kind: str, alike: list[Wait]) -> str:
    if kind == TURN and _FEW_NAMES < len(alike) == len(ctx.scene.fight.standing()):
        return ctx.t("wait.everyone")
    return shown(listed(wait.name for wait in alike))


def moves(wait: Wait, most: int | None = None) -> list[Choice]:
    return fights.while_waiting(wait.key, islice(wait.moves(), most))


def verdict_moves(ctx: AnyContext, key: str) -> list[Choice]:
    return [ctx.button("button.ok", "ok", wait=key), ctx.button("button.no", "no", wait=key)]


def approving_together(ctx: AnyContext, awaited: list[Wait]) -> list[Choice]:
    """One button for several requests. It leaves out any that are made after it is shown."""
    keys = [each.key for each in awaited if each.kind == REQUEST]
    if not keys[1:]:
        return []
    label = ctx.t("button.ok_all", count=len(keys))
    return [Choice(label, action("ok", everyone=True, among=keys), wait=keys[-1])]


def _request_wait(ctx: AnyContext, request: Request) -> Wait:
    character, key = ctx[request.character], f"request {request.id}"
    verdict = action("judge_request", request=request.id)
    choices = partial(verdict_moves, ctx, key)
    return Wait(key, REQUEST, as_text(character), [character], choices, verdict, for_gm=True)


def paused(ctx: AnyContext) -> bool:
    """Automatic play stops after a whole round with no person in it."""
    fight = ctx.scene.fight
    return bool(fight and fight.round > fight.attended + 1)


def pause(ctx: AnyContext) -> None:
    """Count this round as one with no person in it, without playing it."""
    ctx.scene.fight.attended = ctx.scene.fight.round - 2
    update_prompts(ctx)
    ctx.page.shows_waits = True


def settle(ctx: AnyContext) -> None:
    """After a change: move every scene on as far as it goes without a person."""
    game, table = ctx.game, ctx.table
    game.requests = [each for each in game.requests if each.character in game.characters]
    asks.drop_those_out_of_play(ctx)
    if ctx.step.new_campaign:
        table.prompts.clear()
    elif ctx.step.replaced_game:
        _ask_afresh(ctx)
    elif ctx.user and not ctx.remote and ctx.scene.fight:
        ctx.scene.fight.attended = ctx.scene.fight.round
    scenes = [ctx.scene_id, *game.scenes, *(prompt.scene for prompt in table.prompts.values())]
    scenes += [ctx[request.character].scene for request in game.requests]
    scenes += [each.scene for each in game.asks.values()]
    for scene_id in dict.fromkeys(scenes):
        with ctx.visiting(scene_id):
            fights.move_on(ctx)
            _update_prompts(ctx, play_defaults(ctx, partial(_is_unattended, ctx)))
    effects.note_the_next_end(ctx)


def _ask_afresh(ctx: AnyContext) -> None:
    """After undo, make this scene's buttons stale.

    A wait that was there all along keeps its clock.
    """
    for prompt in ctx.table.prompts.values():
        if prompt.scene == ctx.scene_id:
            prompt.id = 0


def _is_unattended(ctx: AnyContext, wait: Wait) -> bool:
    prompt = ctx.table.prompts.get(wait.key)
    if ctx.step.replaced_game or (prompt and prompt.held) or paused(ctx) or topics.is_closed(ctx):
        return False
    return wait.kind != REQUEST and all(ctx.view.is_away(user) for user in users(ctx, wait))


def play_defaults(ctx: AnyContext, wanted: Callable[[Wait], bool]) -> list[Wait]:
    """Play the default move of each `wanted` wait until none is left. Returns the other waits."""
    while True:
        remaining = current(ctx)
        due = [wait for wait in remaining if wait.default and wanted(wait)]
        if not due:
            return remaining
        ctx.step.played_for |= {each.id for wait in due for each in wait.characters}
        for wait in due:
            play_default(ctx, wait)
            # Anything but a pass may have changed what else is awaited.
            if not fights.just_passed(ctx):
                break
        fights.move_on(ctx)


def play_default(ctx: AnyContext, wait: Wait) -> None:
    if wait.default:
        ctx.step.settled = True
        dispatch.perform(ctx, wait.default)


def update_prompts(ctx: AnyContext) -> None:
    _update_prompts(ctx, current(ctx))


def update_every_prompt(ctx: AnyContext) -> None:
    for scene_id in dict.fromkeys(each.scene for each in ctx.table.prompts.values()):
        with ctx.visiting(scene_id):
            update_prompts(ctx)


def _update_prompts(ctx: AnyContext, waits: list[Wait]) -> None:
    prompts, keys = ctx.table.prompts, {wait.key for wait in waits}
    over = [key for key, each in prompts.items() if each.scene == ctx.scene_id and key not in keys]
    for key in over:
        del prompts[key]
    stopped = paused(ctx) or topics.is_closed(ctx)
    for wait in waits:
        prompt = prompts.get(wait.key) or prompts.setdefault(wait.key, Prompt(0))
        if not prompt.id:
            prompt.id, prompt.held = ctx.table.next_id(), ctx.step.replaced_game
            ctx.page.shows_waits = True
            ctx.page.mentions += users(ctx, wait) if wait.name else ()
        if prompt.users or ctx.table.settings.deadline or wait.kind == POST:
            _listen_for_posts(ctx, wait, prompt)
        prompt.scene, prompt.invitation = ctx.scene_id, not wait.name
        prompt.never_lapses = wait.kind == REQUEST
        if stopped or wait.default is None:
            prompt.since = None
        elif prompt.since is None:
            prompt.since = ctx.world.now
    if over and any(wait.name for wait in waits):
        ctx.page.shows_waits = True


def _listen_for_posts(ctx: AnyContext, wait: Wait, prompt: Prompt) -> None:
    """Note whose posts bear on a prompt, and notify anyone who has newly become one of them."""
    matters = wait.name and (ctx.table.settings.deadline or wait.kind == POST)
    before, prompt.users = prompt.users, users(ctx, wait) if matters else []
    prompt.heard = [user for user in prompt.heard if user in prompt.users]
    if before and (newcomers := [e for e in prompt.users if e not in (*before, ctx.user, "")]):
        ctx.page.shows_waits = True
        ctx.page.mentions += newcomers
