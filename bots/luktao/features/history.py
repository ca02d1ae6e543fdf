"""`/history`: every roll by its number, and how the dice have fallen against chance."""

from collections import Counter, defaultdict
from math import sqrt

from luktao.chat.replies import Card, Row
from luktao.engine import journal
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.table.records import JOURNAL, Entry
from luktao.text.terms import Flag, Number
from luktao_rules.refusal import Refusal

feature = Feature()

_ROLLS_A_PAGE = 8
_LONGEST_ROW = 170
_SIZES_SHOWN = 2
_SIZES_IN_FULL = 6
_MOST_FACES_LISTED = 12
_ENOUGH_TO_JUDGE = 20
_UNUSUAL = 2
"""Standard errors. Fair dice stray this far, one way or the other, about one time in twenty."""


@feature.command("history", "post", private=True)
def history(ctx: AnyContext) -> None:
    named, everything = Number(), Flag("all")
    ctx.args.unread = ctx.args.unread.lstrip("#")
    ctx.args.read(named, everything)
    if not ctx.table.rolls:
        raise Refusal("history.none")
    if everything:
        rows = _tally(ctx, ctx.logs.read(JOURNAL, Entry), _SIZES_IN_FULL)
        ctx.show(Card(ctx.t("history.all_dice"), tuple(rows or [Row(ctx.t("history.no_dice"))])))
        return
    newest = ctx.table.rolls if named.value is None else named.value
    if not 1 <= newest <= ctx.table.rolls:
        raise Refusal("history.no_such", most=ctx.table.rolls)
    numbers = range(max(1, newest - _ROLLS_A_PAGE + 1), newest + 1)
    ctx.show(Card(ctx.t("history.title"), tuple(_rolls(ctx, numbers))))
    if numbers.start > 1:
        ctx.offer(ctx.button("button.earlier_rolls", "history", numbers.start - 1))
    recent = [] if named else ctx.logs.read(JOURNAL, Entry, journal.RECENT)
    if rows := _tally(ctx, recent, _SIZES_SHOWN):
        whole = len(recent) < journal.RECENT
        ctx.show(Card(ctx.t("history.all_dice" if whole else "history.recent_dice"), tuple(rows)))
        if not whole:
            ctx.offer(ctx.button("button.all_dice", "history", ctx.t.words["option"]["all"][-1]))


def _rolls(ctx: AnyContext, numbers: range) -> list[Row]:
    rows: dict[int, Row] = {}
    undone: set[int] = set()
    revealed = set()
    for entry in journal.newest_first(ctx):
        undone.update(entry.undone)
        revealed.add(journal.revealed_roll(entry))
        for number in set(numbers).intersection(entry.rolls).difference(rows):
            text = _roll(ctx, entry, number, revealed=number in revealed)
            taken_back = Row(ctx.t("history.undone", roll=text), style="muted")
            rows[number] = taken_back if number in undone else Row(text)
        if len(rows) == len(numbers) or (entry.rolls and entry.rolls[-1] < numbers.start):
            break
    return [
        rows.get(n) or Row(ctx.t("history.no_record", number=n), style="muted") for n in numbers
    ]


def _roll(ctx: AnyContext, entry: Entry, number: int, *, revealed: bool) -> str:
    if not (revealed or journal.may_read(ctx, entry)):
        return ctx.t("secret.rolled", name=ctx.person(entry.user), number=number)
    text = journal.gist(ctx.t, journal.lines_of_roll(entry, number), _LONGEST_ROW)
    lock = ("🔓 " if revealed else "🔒 ") if entry.secret else ""
    return lock + (text or ctx.t("history.erased", number=number))


def _tally(ctx: AnyContext, entries: list[Entry], sizes: int) -> list[Row]:
    """Without secret rolls, whose faces the tallies before and after one would give away."""
    fallen: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for entry in entries:
        if not entry.secret and entry.command != "pick":
            for sides, faces in entry.dice.items():
                fallen[sides].update(faces)
    commonest = sorted(fallen, key=lambda sides: (-fallen[sides].total(), sides))
    judged = [sides for sides in commonest if sides > 1][:sizes]
    return [row for sides in judged for row in _against_chance(ctx, sides, fallen[sides])]


def _against_chance(ctx: AnyContext, sides: int, counts: Counter[int]) -> list[Row]:
    dice, fair = counts.total(), (sides + 1) / 2
    mean = sum(face * times for face, times in counts.items()) / dice
    stray = (mean - fair) / sqrt((sides**2 - 1) / 12 / dice)
    if dice < _ENOUGH_TO_JUDGE:
        verdict = "history.too_few"
    elif abs(stray) < _UNUSUAL:
        verdict = "history.ordinary"
    else:
        verdict = "history.high" if stray > 0 else "history.low"
    summary = ctx.t("history.mean", sides=sides, dice=dice, mean=mean, fair=fair)
    rows = [Row(f"{summary} · {ctx.t(verdict)}")]
    if sides <= _MOST_FACES_LISTED:
        faces = " ".join(f"[{face}]×{counts[face]}" for face in range(1, sides + 1))
        rows.append(Row(faces, style="muted"))
    return rows
