"""`/forget` and unsend: erasing for good. A roll's number stays, so that none can be hidden."""

from collections.abc import Callable
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from luktao.chat.events import Unsent
from luktao.play import dispatch
from luktao.play.log_rewriting import is_from, rewrite, tail_holding
from luktao.play.pauses import Pause, Question, ToConfirm
from luktao.play.system import AnyContext
from luktao.reading.commands import Commands
from luktao.reading.slots import Switch
from luktao.slots.table import nothing_else
from luktao.table import limits, undo
from luktao.table.actions import Offer
from luktao.table.codec import decode, encode
from luktao.table.facts import About, Chapter, Entry, Narration, Piece, Post, Words
from luktao.table.figure import Figure
from luktao.table.game import Request
from luktao.table.logs import JOURNAL, OFFERS, STORY, UNDO
from luktao.text.fold import one_line

commands = Commands()

_ERASED = "…"
_ANY_REVEAL = "reveals"
"""Every stored entry that reveals a roll holds this key."""


@commands.add("forget", "table", private=True, leftover=nothing_else)
def forget(ctx: AnyContext, myself: Switch = False, table: Switch = False) -> Pause | None:
    if ctx.table.chat.private:
        return _forget_table(ctx)
    if table and not myself:
        dispatch.require_gm(ctx)
        return _forget_table(ctx)
    if ctx.is_gm and not myself and not ctx.step.approved:
        me = ctx.again(ctx.t("button.forget_myself"), myself=True)
        return Question("forget.what", [me, ctx.again(ctx.t("button.forget_table"), table=True)])
    return _forget_speaker(ctx)


def _forget_table(ctx: AnyContext) -> ToConfirm | None:
    if not ctx.step.approved:
        return ToConfirm(ctx.t("forget.confirm_table"), wipes_table=True)
    ctx.step.erases_table = True
    ctx.say("forget.table_done")
    if ctx.remote:
        with ctx.visiting(""):
            ctx.say("forget.table_done")
    return None


def _forget_speaker(ctx: AnyContext) -> ToConfirm | None:
    me, table, characters = ctx.me, ctx.table, ctx.view.owned_by(ctx.user)
    if not ctx.step.approved:
        question = "forget.confirm_player" if characters else "forget.confirm_onlooker"
        names = one_line(", ".join(each.name for each in characters), limits.NAME)
        return ToConfirm(ctx.t(question, name=me.name, names=names), wipes_table=False)
    ctx.say("forget.done")
    ids = {each.id for each in characters}
    _erase_from_logs(ctx, ids)
    _erase_from_offers(ctx, [me.name, *(each.name for each in characters)], ids)
    _erase_from_undo(ctx, ids)
    ctx.step.revokes_links = True
    if table.gm == me.id:
        table.gm = ""
        ctx.say("forget.seat_empty")
    table.gm_votes = {by: heir for by, heir in table.gm_votes.items() if me.id not in (by, heir)}
    del table.members[me.id]
    for who in ids:
        del ctx.game.characters[who]
        ctx.step.replaced_game = True
    return None


def _without_typed_text(entry: Entry) -> Entry:
    entry = entry.reworded(lambda piece: _ERASED if isinstance(piece, Words) else piece)
    kept = (each for each in entry.facts if not isinstance(each, Narration | Post))
    entry.facts = [Chapter() if isinstance(each, Chapter) else each for each in kept]
    return entry


def _erase_from_logs(ctx: AnyContext, characters: set[int]) -> None:
    their_rolls: set[int] = set()
    their_characters = set(characters)

    def without_their_names(piece: Piece) -> Piece:
        if isinstance(piece, About) and (piece.user == ctx.user or piece.character in characters):
            their_characters.add(piece.character)
            return _ERASED
        return piece

    def without_them(entry: Entry) -> Entry | None:
        entry = entry.reworded(without_their_names)
        entry.changes = [each for each in entry.changes if each.character not in their_characters]
        if entry.user == ctx.user:
            their_rolls.update(entry.numbers)
            entry = replace(_without_typed_text(entry), user="", message_id="")
            is_chapter = any(isinstance(each, Chapter) for each in entry.facts)
            return entry if entry.rolls or entry.undone or is_chapter else None
        return _without_typed_text(entry) if entry.reveals in their_rolls else entry

    for log in (JOURNAL, STORY):
        rewrite(ctx, log, Entry, without_them, holding=[""])


def _erase_from_offers(ctx: AnyContext, names: list[str], characters: set[int]) -> None:
    """A label is plain text, so buttons that merely seem to name them go stale too."""

    def not_theirs(offer: Offer) -> Offer:
        stored = encode(offer)
        named = any(encode(each)[1:-1] in stored for each in filter(None, [ctx.user, *names]))
        theirs = any(characters.intersection(each.characters) for each in offer.choices)
        return Offer(offer.id) if named or theirs else offer

    rewrite(ctx, OFFERS, Offer, not_theirs, holding=[""])


def _erase_from_undo(ctx: AnyContext, characters: set[int]) -> None:
    """A step that changed one of their characters goes on without that part."""

    def not_theirs(step: undo.UndoStep) -> undo.UndoStep | None:
        parts = len(step.before)
        for who, stored in undo.characters_in(step.before).items():
            if decode(stored, Figure).owner == ctx.user:
                characters.add(who)
        for who in characters:
            step.before.pop(f"{undo.CHARACTERS}/{who}", None)
        step = _without_requests(step, lambda request: request.user == ctx.user)
        step.user = "" if step.user == ctx.user else step.user
        return None if parts and not step.before else step

    rewrite(ctx, UNDO, undo.UndoStep, not_theirs, holding=[""])


def _without_requests(step: undo.UndoStep, unwanted: Callable[[Request], bool]) -> undo.UndoStep:
    if (stored := step.before.get(undo.REQUESTS, undo.ABSENT)) != undo.ABSENT:
        kept = [each for each in decode(stored, list[Request]) if not unwanted(each)]
        step.before[undo.REQUESTS] = Raw(encode(kept))
    return step


@commands.on(Unsent)
def _unsend(ctx: AnyContext, event: Unsent) -> None:
    if not event.message_id or (ctx.user and ctx.user not in ctx.table.members):
        return
    its_secrets: set[int] = set()

    def without_its_words(entry: Entry) -> Entry | None:
        if is_from(ctx, event, entry):
            its_secrets.update(entry.numbers if entry.secret else ())
        elif entry.reveals not in its_secrets:
            return entry
        entry = _without_typed_text(entry)
        return entry if entry.facts or entry.rolls else None

    its_id, either = [event.message_id], [event.message_id, _ANY_REVEAL]
    for log in (JOURNAL, STORY) if ctx.table.story_bytes else (JOURNAL,):
        last = tail_holding(ctx, log, event)
        # The story may have been started between a secret roll and its revealing.
        if (last or its_secrets) and rewrite(
            ctx, log, Entry, without_its_words, holding=either, last=0 if its_secrets else last
        ):
            ctx.step.revokes_links = True

    def blanked(offer: Offer) -> Offer:
        return Offer(offer.id) if offer.message_id == event.message_id else offer

    def is_its(request: Request) -> bool:
        return request.message_id == event.message_id

    rewrite(ctx, OFFERS, Offer, blanked, holding=its_id, last=limits.OFFERS)
    withdrawn = partial(_without_requests, unwanted=is_its)
    rewrite(ctx, UNDO, undo.UndoStep, withdrawn, holding=its_id, last=limits.UNDO_STEPS)
    if any(map(is_its, ctx.game.requests)):
        ctx.game.requests = [each for each in ctx.game.requests if not is_its(each)]
        ctx.step.replaced_game = True
