"""`/forget`: erasing for good. A roll's number stays, so that none can be hidden."""

from msgspec import Raw
from msgspec.structs import replace

from luktao.play import dispatch, seating
from luktao.play.check_erasure import erase_labels
from luktao.play.context import AnyContext
from luktao.play.log_rewriting import (
    ERASED,
    erase_notes,
    rewrite,
    without_requests,
    without_typed_text,
)
from luktao.play.pauses import Pause, Question, ToConfirm
from luktao.reading.commands import Commands
from luktao.reading.slots import Switch
from luktao.slots.table_data import nothing_else
from luktao.table import limits, undo
from luktao.table.actions import Offer
from luktao.table.codec import decode, encode
from luktao.table.facts import About, Chapter, Entry, Piece
from luktao.table.figure import Figure
from luktao.table.logs import JOURNAL, OFFERS, PRIVATE_OFFERS, STORY, UNDO, holds
from luktao.telling.phrases import listed
from luktao.text.fold import one_line

commands = Commands()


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
    me, table, owned = ctx.me, ctx.table, ctx.view.owned_by(ctx.user)
    characters = [each for each in owned if not each.claimed]
    if not ctx.step.approved:
        question = "forget.confirm_player" if characters else "forget.confirm_onlooker"
        names = one_line(", ".join(each.name for each in characters), limits.NAME)
        return ToConfirm(ctx.t(question, name=me.name, names=names), wipes_table=False)
    ctx.logs.fetch_whole(JOURNAL, STORY, UNDO, OFFERS, PRIVATE_OFFERS)
    ctx.say("forget.done")
    if claimed := [each for each in owned if each.claimed]:
        ctx.say("forget.claimed_stay", names=listed(claimed))
    ids = {each.id for each in characters}
    _erase_from_logs(ctx, ids, staying=ctx.game.characters.keys() - ids)
    if ctx.table.imported:
        ctx.say("forget.imported_stay")
    _erase_from_offers(ctx, [me.name, *(each.name for each in characters)], ids)
    _erase_from_undo(ctx, set(ids))
    ctx.step.revokes_links = True
    if ctx.is_gm:
        seating.vacate(ctx, me.id)
        ctx.say("gm.is" if table.gm else "forget.seat_empty", name=ctx.person(table.gm))
    if table.last_gm == me.id:
        table.last_gm = ""
    table.gm_votes = {by: heir for by, heir in table.gm_votes.items() if me.id not in (by, heir)}
    del table.members[me.id]
    for kept in (each for member in table.members.values() for each in member.set_aside):
        kept.changed_by = ERASED if kept.changed_by == me.id else kept.changed_by
    for who in ids:
        del ctx.game.characters[who]
    ctx.game.requests = [each for each in ctx.game.requests if each.user != me.id]
    for each in claimed:
        each.owner, each.claimed = "", False
    ctx.step.replaced_game, ctx.step.recheck_waits = bool(owned), True
    erase_labels(ctx)
    erase_notes(ctx, lambda note: note.user == me.id, holding=me.id)
    return None


def _erase_from_logs(ctx: AnyContext, characters: set[int], staying: set[int]) -> None:
    their_rolls: set[int] = set()
    their_characters = set(characters)

    def without_their_names(piece: Piece) -> Piece:
        if isinstance(piece, About) and (piece.user == ctx.user or piece.character in characters):
            if piece.character in staying:
                return replace(piece, user="")
            their_characters.add(piece.character)
            return ERASED
        return piece

    def without_them(entry: Entry) -> Entry | None:
        entry = entry.reworded(without_their_names)
        entry.changes = [
            each
            for each in entry.changes
            if each.character not in their_characters and each.lost_by != ctx.user
        ]
        entry.to = "" if entry.to == ctx.user else entry.to
        if entry.user == ctx.user:
            their_rolls.update(entry.numbers)
            entry = replace(without_typed_text(entry), user="", message_id="")
            is_chapter = any(isinstance(each, Chapter) for each in entry.facts)
            is_others_too = entry.changes or not entry.characters <= their_characters
            return entry if entry.rolls or entry.took_back or is_chapter or is_others_too else None
        return without_typed_text(entry) if entry.reveals in their_rolls else entry

    for log in (JOURNAL, STORY):
        rewrite(ctx, log, Entry, without_them, holding=[""])


def _erase_from_offers(ctx: AnyContext, names: list[str], characters: set[int]) -> None:
    """Blank the buttons that name them. Labels are plain text, so a like name is blanked too."""
    names_them = holds(*filter(None, [ctx.user, *names]))

    def not_theirs(offer: Offer) -> Offer:
        named = names_them(encode(offer))
        theirs = any(characters.intersection(each.characters) for each in offer.choices)
        return Offer(offer.id) if named or theirs else offer

    for log in (OFFERS, PRIVATE_OFFERS):
        rewrite(ctx, log, Offer, not_theirs, holding=[""])


def _erase_from_undo(ctx: AnyContext, characters: set[int]) -> None:
    """A step that changed one of their characters goes on without that part."""

    def not_theirs(step: undo.UndoStep) -> undo.UndoStep | None:
        parts = len(step.before)
        for who, stored in undo.characters_in(step.before).items():
            figure = decode(stored, Figure)
            if figure.owner == ctx.user and figure.claimed:
                released = decode(stored, dict[str, Raw]) | {"owner": "", "claimed": False}
                step.before[f"{undo.CHARACTERS}/{who}"] = Raw(encode(released))
            elif figure.owner == ctx.user:
                characters.add(who)
        for who in characters:
            step.before.pop(f"{undo.CHARACTERS}/{who}", None)
        step = without_requests(step, lambda request: request.user == ctx.user)
        step.user = "" if step.user == ctx.user else step.user
        return None if parts and not step.before else step

    rewrite(ctx, UNDO, undo.UndoStep, not_theirs, holding=[""])
