"""Whom a scene waits for and until when, with commands that they could send."""

from itertools import islice
from math import inf
from typing import NamedTuple

from luktao.play import deadlines, waits
from luktao.play.context import AnyContext
from luktao.play.wait import POST, Wait
from luktao.table.actions import Action
from luktao.telling import times
from luktao.telling.phrases import listed, shown

_PAIRS_WEIGHED = 500
"""Finding moves costs waits times characters. Past this, only the viewer's waits get commands."""
_MOVES_TRIED = 8
_COMMANDS_SHOWN = 3


class Awaited(NamedTuple):
    wording: list[str]
    """What stands before the names, and what stands after them."""
    names: str
    people: str
    until: str
    commands: list[str]
    """For the awaited to copy. If no move can be typed, `/moves`, which brings the buttons."""


def awaited(ctx: AnyContext) -> list[Awaited]:
    """One for each person and kind of wait. It uses the group's view, where commands are sent."""
    with ctx.visiting(ctx.scene_id):
        alike: dict[tuple[str, ...], list[Wait]] = {}
        for wait in waits.named(ctx):
            key = waits.message_for(ctx, wait), *waits.users(ctx, wait)
            alike.setdefault(key, []).append(wait)
        most = _PAIRS_WEIGHED / max(1, len(ctx.view.figures))
        return [
            _awaited(ctx, each, with_moves=at < most or ctx.user in key[1:])
            for at, (key, each) in enumerate(alike.items())
        ]


def _awaited(ctx: AnyContext, alike: list[Wait], *, with_moves: bool) -> Awaited:
    first, table = alike[0], ctx.table
    prompts = (table.prompts[each.key] for each in alike if each.key in table.prompts)
    due = min((deadlines.falls_due(each, table.settings) for each in prompts), default=inf)
    return Awaited(
        ctx.t(waits.message_for(ctx, first), names="\0").split("\0"),
        shown(listed(each.name for each in alike)),
        shown(listed(ctx.person(user) for user in waits.users(ctx, first) if user)),
        "" if due == inf else times.moment(due, table.settings.zone, ctx.t),
        (_commands(ctx, first) if with_moves else []) or [ctx.t.command("moves")],
    )


def _commands(ctx: AnyContext, wait: Wait) -> list[str]:
    if wait.kind == POST:
        return [_typed(ctx, wait, Action("pass"))]
    typed = (_typed(ctx, wait, each.action) for each in islice(wait.moves(), _MOVES_TRIED))
    return list(dict.fromkeys(filter(None, typed)))[:_COMMANDS_SHOWN]


def _typed(ctx: AnyContext, wait: Wait, move: Action) -> str:
    t, hero = ctx.t, next(iter(wait.characters), None)
    if wait.for_gm and move.word in ("ok", "no"):
        return t.command(move.word, hero.name if hero else "")
    if not (words := ctx.system.typed_move(ctx.view, move) or _as_words(ctx, wait, move)):
        return ""
    command = t.command(*words)
    if hero and len(ctx.view.active_of(hero.owner)) != 1:
        return t.command("as", hero.name, command.removeprefix("/"))
    return command


def _as_words(ctx: AnyContext, wait: Wait, move: Action) -> list[str]:
    """A move's word and arguments, if all but its own characters are plain text. Else empty."""
    own = [each.id for each in wait.characters]
    given = [each for each in move.slots.values() if own not in (each, [each])]
    is_plain = move.word in ctx.t.words["command"] and all(isinstance(e, str) for e in given)
    return [move.word, *given] if is_plain else []
