"""`/forget` and unsend: erasing for good. A roll's number stays, so that none can be hidden."""

import re
from functools import partial

from msgspec import Raw

from luktao.chat.events import Unsent
from luktao.engine import cast, dispatch, erasing, fights, journal
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask, NeedsConfirmation
from luktao.table import limits
from luktao.table.codec import decode, encode
from luktao.table.records import ECHO, JOURNAL, OFFERS, STORY, UNDO, Entry, Line, Offer, UndoStep
from luktao.text.fold import one_line
from luktao.text.terms import Flag
from luktao_rules.refusal import NothingToActOn

feature = Feature()

_TYPED_TEXT = (ECHO, journal.POST, "pick.result")
_NAMELESS = "…"


@feature.command("forget", "table", private=True)
def forget(ctx: AnyContext) -> None:
    myself, whole_table = Flag("myself"), Flag("table")
    if unknown := ctx.args.read(myself, whole_table):
        line = ctx.t.command("help", "forget")
        raise NothingToActOn("command.not_understood", typed=one_line(unknown, 40), command=line)
    if ctx.table.chat.private:
        _forget_table(ctx)
    elif whole_table and not myself:
        dispatch.require_gm(ctx)
        _forget_table(ctx)
    elif ctx.is_gm and not myself and not ctx.step.approved:
        choices = [
            ctx.button(f"button.forget_{word}", "forget", ctx.t.option(word), user=ctx.user)
            for word in ("myself", "table")
        ]
        raise Ask("forget.what", choices)
    else:
        _forget_speaker(ctx)


def _forget_table(ctx: AnyContext) -> None:
    if not ctx.step.approved:
        raise NeedsConfirmation(ctx.t("forget.confirm_table"), wipes_table=True)
    ctx.step.erases_table = True
    ctx.say("forget.table_done")
    if ctx.remote:
        with ctx.visiting(""):
            ctx.say("forget.table_done")


def _forget_speaker(ctx: AnyContext) -> None:
    me, table = ctx.me, ctx.table
    characters = cast.owned_by(ctx, me.id)
    names = [each.name for each in characters]
    if not ctx.step.approved:
        question = "forget.confirm_player" if names else "forget.confirm_onlooker"
        listed = one_line(", ".join(names), limits.NAME)
        raise NeedsConfirmation(ctx.t(question, name=me.name, names=listed), wipes_table=False)
    ctx.say("forget.done")
    _erase_from_logs(ctx, _theirs_alone(ctx, [me.name, *names]), {each.id for each in characters})
    _erase_from_undo(ctx)
    ctx.step.revokes_links = True
    if table.gm == me.id:
        table.gm = ""
        ctx.say("forget.seat_empty")
    table.gm_votes = {by: heir for by, heir in table.gm_votes.items() if me.id not in (by, heir)}
    del table.members[me.id]
    if characters:
        for each in characters:
            del ctx.game.characters[each.id]
        ctx.game.requests = [each for each in ctx.game.requests if each.user != me.id]
        ctx.step.rewound = True
        for scene in list(ctx.game.scenes):
            with ctx.visiting(scene):
                fights.move_on(ctx)


def _theirs_alone(ctx: AnyContext, names: list[str]) -> list[str]:
    """Longest first. Borrowing a name, or the look of a die, must not erase another's record."""
    others = {each.name for each in ctx.table.members.values() if each.id != ctx.user}
    others |= {each.name for each in cast.visible(ctx) if each.owner != ctx.user}
    own = [name for name in names if name not in others and any(map(str.isalpha, name))]
    return sorted(own, key=len, reverse=True)


def _erase_from_logs(ctx: AnyContext, names: list[str], characters: set[int]) -> None:
    named = re.compile(rf"(?<![^\s,+(])(?:{'|'.join(map(re.escape, names))})(?![^\s,+()':])")
    their_rolls: set[object] = set()

    def without_them(entry: Entry) -> Entry | None:
        if entry.user == ctx.user:
            their_rolls.update(entry.rolls)
            _drop_typed_text(entry)
            entry.user = entry.message_id = ""
            _drop_what_was_rolled(entry)
            if not (entry.rolls or entry.undone or entry.command == "episode"):
                return None
        elif journal.revealed_roll(entry) in their_rolls:
            _drop_typed_text(entry)
            _drop_what_was_rolled(entry)
        for line in entry.lines:
            if names and line.message not in _TYPED_TEXT:
                line.values = {key: _unnamed(named, value) for key, value in line.values.items()}
        return entry

    def not_theirs(offer: Offer) -> Offer:
        theirs = any(
            each.user == ctx.user
            or characters.intersection(each.characters)
            or (names and named.search(f"{each.label} {each.line}"))
            for each in offer.choices
        )
        return Offer(offer.id, []) if theirs else offer

    for log in (JOURNAL, STORY):
        holding = [ctx.user, journal.REVEALED, *names]
        erasing.rewrite(ctx, log, Entry, without_them, holding=holding)
    erasing.rewrite(ctx, OFFERS, Offer, not_theirs, holding=[""])


def _unnamed(named: re.Pattern[str], value: str | int) -> str | int:
    return named.sub(_NAMELESS, value) if isinstance(value, str) else value


def _drop_typed_text(entry: Entry) -> None:
    entry.lines = [
        Line(line.message.removesuffix("_named"), {}) if line.message.endswith("_named") else line
        for line in entry.lines
        if line.message not in _TYPED_TEXT
    ]


def _drop_what_was_rolled(entry: Entry) -> None:
    """It names their clichés and saved rolls. The faces and the total stay."""
    for line in entry.lines:
        if "faces" in line.values:
            line.values["dice"] = _NAMELESS


def _erase_from_undo(ctx: AnyContext) -> None:
    """Steps that knew nothing of them, and came after any that did, can still be undone."""
    stored, needle = ctx.logs.raw(UNDO, limits.UNDO_STEPS), encode(ctx.user)
    theirs = [at for at, step in enumerate(stored) if needle in step]
    if theirs:
        ctx.logs.replace(UNDO, stored[theirs[-1] + 1 :])


@feature.on(Unsent)
def _unsend(ctx: AnyContext) -> None:
    event = ctx.event
    assert isinstance(event, Unsent)
    if not event.message_id or (ctx.user and ctx.user not in ctx.table.members):
        return
    its_secrets: set[object] = set()

    def without_its_words(entry: Entry) -> Entry | None:
        if erasing.is_from(ctx, event, entry):
            its_secrets.update(entry.rolls if entry.secret else ())
            _drop_typed_text(entry)
        elif journal.revealed_roll(entry) in its_secrets:
            _drop_typed_text(entry)
        return entry if entry.lines or entry.rolls else None

    holding = [event.message_id, journal.REVEALED]
    for log in (JOURNAL, STORY) if ctx.table.story_bytes else (JOURNAL,):
        last = erasing.tail_holding(ctx, log, event)
        # The story may have been started between a secret roll and its revealing.
        if (last or its_secrets) and erasing.rewrite(
            ctx, log, Entry, without_its_words, holding=holding, last=0 if its_secrets else last
        ):
            ctx.step.revokes_links = True

    def blanked(offer: Offer) -> Offer:
        return Offer(offer.id, []) if offer.message_id == event.message_id else offer

    erasing.rewrite(ctx, OFFERS, Offer, blanked, holding=holding[:1], last=limits.OFFERS)
    withdraw = partial(_without_request, ctx, event.message_id)
    erasing.rewrite(ctx, UNDO, UndoStep, withdraw, holding=holding[:1], last=limits.UNDO_STEPS)
    if encode(event.message_id) in bytes(ctx.table.game):
        ctx.set_game(ctx.system, withdraw(UndoStep(ctx.table.system, ctx.table.game)).game)
        ctx.step.rewound = True


def _without_request(ctx: AnyContext, message_id: str, step: UndoStep) -> UndoStep:
    game = decode(step.game, ctx.rulebook.systems[step.system].game_type)
    game.requests = [each for each in game.requests if each.message_id != message_id]
    step.game = Raw(encode(game))
    return step
