"""`/undo`: taking back the newest change, or any one that is named."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Annotated

from msgspec.structs import replace

from luktao.campaign_file.validation import could_be_imported
from luktao.chat.replies import Card, Row
from luktao.play import cards, dispatch, entries, reversing
from luktao.play.context import AnyContext
from luktao.play.ledger import Ledger, Reversal
from luktao.play.pauses import Blocked, Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import a_number
from luktao.slots.characters import ExactlyAnyone, WhoseMishap
from luktao.slots.roll_numbers import DicelessNumber, HashNumber
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.codec import decode
from luktao.table.figure import Figure
from luktao.table.logs import UNDO
from luktao.table.undo import CHARACTERS, UndoStep
from luktao_rules.refusal import Refusal

commands = Commands()

_LATER_SHOWN = 4
_LONGEST_ROW = 90


@commands.add("undo", "play", destructive=True)
def undo(
    ctx: AnyContext,
    hero: ExactlyAnyone = None,
    roll: HashNumber = 0,
    entry: DicelessNumber = "",
    despite: list[str] | None = None,
    together: bool = False,
) -> Question | None:
    """`despite` holds the later entries that the GM was told rest on it."""
    steps = _since(ctx, _naming(hero, roll, entry))
    if not steps:
        _refuse_as_not_found(ctx, hero, entry or str(roll or ""))
    if not ctx.is_gm:
        _require_their_own(ctx, steps)
    ledger = Ledger(ctx.system, ctx.table.game, steps)
    is_sound = partial(_is_sound, ctx)
    whole = ledger.with_all_that_rests_on_it()
    resting = [each.label for each in whole.undone[1:]]
    if despite and not resting:
        raise Refusal("tap.stale")
    if resting and not ctx.is_gm:
        raise _left_to_the_gm(ctx, "undo.not_the_newest", steps[0])
    can_all_go = len(whole.undone) <= limits.UNDONE_AT_ONCE and is_sound(whole)
    # This may raise `Missing`, which restarts the event, so it comes before the slow merge.
    gists = entries.gists(ctx, whole.undone[: 1 + _LATER_SHOWN], _LONGEST_ROW) if resting else []
    all_of_them, alone = whole if can_all_go else None, ledger.alone(is_sound) if resting else None
    chosen = all_of_them if together or not resting else alone
    if chosen and resting == (despite or []):
        reversing.carry_out(ctx, chosen, len(steps))
        return None
    if not resting:
        raise Refusal("undo.cannot")
    return _ask(ctx, whole, alone, gists, can_all_go=can_all_go)


@commands.form("undo/described", destructive=False)
def undo_as_described(ctx: AnyContext, hero: WhoseMishap) -> Pause | None:
    """In `/undo John knockout` it may not be John's newest entry, so the GM picks it."""
    return dispatch.run_inner(ctx, action("undo_which", hero=hero, page=1))


@commands.form("undo/number", whole=True)
def undo_a_number(ctx: AnyContext, number: Annotated[int, a_number()]) -> Question | None:
    if number == 1:
        return undo(ctx)
    choices = [Choice(ctx.t.command("undo", f"#{number}"), action("undo", roll=number), ctx.user)]
    if 1 < number <= limits.UNDONE_AT_ONCE:
        label = ctx.t("button.undo_several", count=number)
        choices.append(Choice(label, action("undo_several", count=number), ctx.user))
    return Question("command.did_you_mean_it", choices)


@commands.add("undo_several")
def undo_several(ctx: AnyContext, count: int) -> None:
    for _ in range(count):
        undo(ctx)


def _is_sound(ctx: AnyContext, reversal: Reversal) -> bool:
    return not reversal.later or could_be_imported(reversing.game_after(ctx, reversal), ctx.system)


def _naming(hero: Figure | None, roll: int, entry: str) -> Callable[[UndoStep], bool]:
    def is_named(step: UndoStep) -> bool:
        if entry or roll:
            return step.number == entry if entry else roll in step.rolls
        if not hero or f"{CHARACTERS}/{hero.id}" in step.before:
            return True
        return hero.id in step.about and (step.settled or step.user == hero.owner != "")

    return is_named


def _since(ctx: AnyContext, is_named: Callable[[UndoStep], bool]) -> list[UndoStep]:
    """The newest such step that the speaker knows of, and those after it."""
    steps = []
    for stored in ctx.logs.newest_first(UNDO, first=1):
        steps.append(step := decode(stored, UndoStep))
        if is_named(step) and (ctx.is_gm or not step.hidden):
            return steps[::-1]
    return []


def _refuse_as_not_found(ctx: AnyContext, hero: Figure | None, number: str) -> None:
    if number in entries.undone(ctx.view.journal() if number else ()):
        raise Refusal("undo.already", number=number)
    if number:
        raise Refusal("undo.not_found", number=number)
    raise Refusal("undo.nothing_of", name=hero.name) if hero else Refusal("undo.nothing")


def _require_their_own(ctx: AnyContext, steps: list[UndoStep]) -> None:
    """A player may undo only their own recent step, with no dice and nothing changed on top."""
    first, later = steps[0], [each for each in steps[1:] if not each.hidden]
    is_old = len(later) >= limits.UNDONE_AT_ONCE
    if first.user != ctx.me.id:
        code = "undo.not_yours"
    elif first.settled:
        code = "undo.settled"
    elif is_old or any(first.before.keys() & each.before.keys() for each in later):
        code = "undo.not_the_newest"
    else:
        return
    if not ctx.table.gm:
        dispatch.require_gm(ctx)
    raise _left_to_the_gm(ctx, code, first)


def _left_to_the_gm(ctx: AnyContext, code: str, step: UndoStep) -> Refusal:
    """The button names the step, so that it still means that one when play has gone on."""
    gm = ctx.person(ctx.table.gm).text
    if ctx.remote or step.is_private or not step.label:
        return Refusal(code, gm=gm)
    that_one = action("undo", entry=step.number, roll=next(iter(step.rolls), 0))
    label = ctx.t("button.undo_for_them", number=step.label)
    return Blocked(code, Choice(label, that_one, ctx.table.gm), gm=gm)


def _ask(
    ctx: AnyContext, whole: Reversal, alone: Reversal | None, gists: list[str], *, can_all_go: bool
) -> Question:
    first, *resting = whole.undone
    rows = [Row(each) for each in islice(gists, 1, None)]
    if more := len(resting[_LATER_SHOWN:]):
        is_all = len(whole.undone) <= limits.UNDONE_AT_ONCE
        rows.append(Row(ctx.t("undo.more" if is_all else "undo.many", count=more), style="muted"))
    ctx.show(Card(ctx.t("undo.resting"), tuple(rows)))
    wanted = ctx.step.action if ctx.step.action.command == "undo" else action("undo")
    wanted = replace(wanted, typed="").filled(
        entry=first.number, despite=[e.label for e in resting]
    )
    choices = []
    if alone:
        if changes := reversing.preview(ctx, alone):
            ctx.show(Card(ctx.t("undo.if_alone"), cards.latest_in_view(list(map(Row, changes)))))
        choices.append(Choice(ctx.t("button.undo_alone"), wanted.filled(together=False), ctx.user))
    if can_all_go:
        label = ctx.t("button.undo_together", count=len(whole.undone))
        choices.append(Choice(label, wanted.filled(together=True), ctx.user))
    return Question("undo.which_way" if choices else "undo.no_way", choices, entry=gists[0])
