"""Puts a reversal into effect at the table, or says what it would change."""

from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from luktao.play import cards, changes, entries, safekeeping, shares
from luktao.play.context import AnyContext
from luktao.play.ledger import Reversal
from luktao.play.lookup import find_named, unused_name
from luktao.table import limits
from luktao.table.codec import decode, encode
from luktao.table.facts import Change
from luktao.table.game import AnyGame
from luktao.table.logs import UNDO
from luktao.table.notes import Note
from luktao.table.undo import put_back
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_MOST_LINES = 8
_LONGEST_LINE = 170


def carry_out(ctx: AnyContext, reversal: Reversal, depth: int) -> None:
    """Put a reversal into effect. It replaces the newest `depth` steps of the undo log."""
    view, table, characters = ctx.view, replace(ctx.table), ctx.game.characters
    before = {each.id: cards.glance(view, each) for each in view.figures}
    ctx.logs.replace_newest(UNDO, depth, list(map(encode, reversal.later)))
    ctx.set_game(reversal.system, Raw(encode(game_after(ctx, reversal))))
    if reversal.later:
        if len(ctx.view.known.figures) > max(limits.CHARACTERS, len(characters)):
            raise Refusal("character.too_many", most=limits.CHARACTERS)
        shares.require_room_for_scenes(ctx.game, ctx.room)
        shares.require_room(table, ctx.table)
    for who in characters.keys() - ctx.game.characters.keys():
        safekeeping.keep_removed(ctx, characters[who], table.system)
    safekeeping.let_go_of_those_back(ctx)
    ctx.step.replaced_game = True
    for step in reversal.undone:
        ctx.page.undone += step.rolls
        ctx.page.undone_diceless += [step.number] if step.number and not step.is_private else []
    first, *others = reversal.undone
    ctx.tell("undo.done", name=ctx.person(ctx.user), what=entries.describe(ctx, first))
    if others:
        ctx.tell("undo.done_too", count=len(others))
    view = ctx.view
    for each in view.figures if reversal.system == table.system else ():
        now = cards.glance(view, each)
        if now[1:] and now != before.get(each.id) and len(ctx.page.lines) < _MOST_LINES:
            ctx.say("undo.restored", name=each, values=" · ".join(row.text for row in now[1:]))


def game_after(ctx: AnyContext, reversal: Reversal) -> AnyGame:
    kind = ctx.rulebook.systems[reversal.system].game_type
    game = decode(put_back(ctx.table.game, reversal.parts), kind)
    for each in game.characters.values():
        # Its player may since have been dropped from the members, as an idle onlooker is.
        each.owner = each.owner if each.owner in ctx.table.members else ""
    if reversal.later:
        game.chosen |= bool(game.characters)
        _rename_twins(game, {who: each.name for who, each in ctx.game.characters.items()})
        present = {each.id for each in (*ctx.game.notes, *ctx.game.secret_notes)}
        for notes in (game.notes, game.secret_notes):
            _renumber_twins(notes, present)
    return game


def _rename_twins(game: AnyGame, names: dict[int, str]) -> None:
    """Someone else may since have taken the name that a character is to have back."""
    for each in (e for e in game.characters.values() if e.name != names.get(e.id)):
        others = [e for e in game.characters.values() if e is not each and e.hidden == each.hidden]
        each.name = unused_name(each.name, partial(find_named, others))


def _renumber_twins(notes: list[Note], present: set[int]) -> None:
    for each in sorted(notes, key=lambda note: note.id in present):
        if any(other.number == each.number for other in notes if other is not each):
            each.number = max(other.number for other in notes) + 1


def preview(ctx: AnyContext, reversal: Reversal) -> list[str]:
    """A line for the party, and each character with an open sheet, whose amounts would change."""
    game, view = game_after(ctx, reversal), ctx.view
    known = (each for each in view.figures if view.sheet(each) and each.id in game.characters)
    of, counted = partial(changes.amounts, ctx.system), changes.counted
    amounts = [(each.name, of(ctx[each.id]), of(game.characters[each.id])) for each in known]
    amounts.append((ctx.t("count.party"), counted(ctx.game.counters), counted(game.counters)))
    texts = ((name, changes.text(Change.between(0, *pair))) for name, *pair in amounts)
    lines = [ctx.t("undo.restored", name=name, values=text) for name, text in texts if text]
    return [one_line(each, _LONGEST_LINE) for each in lines[:_MOST_LINES]]
