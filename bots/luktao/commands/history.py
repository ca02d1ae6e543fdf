"""`/history`: every roll by its number, what befell one character, and how the dice have fallen."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from msgspec.structs import replace

from luktao.chat.replies import Card, Row
from luktao.play import cards, entries, fairness
from luktao.play.context import AnyContext
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.reading.slots import All, PageNumber, a_number
from luktao.slots.characters import everyone_known, one_of
from luktao.table.actions import Choice, action
from luktao.table.facts import Entry
from luktao.table.game import AnyCharacter
from luktao.table.logs import JOURNAL, RECENT
from luktao.telling.wording import facts_of_roll, gist, outcomes
from luktao_rules.refusal import Refusal

commands = Commands()

_ROLLS_A_PAGE = 8
_LONGEST_ROW = 170
_LONGEST_LABEL = 40
_SIZES_SHOWN = 2
_SIZES_IN_FULL = 6
_MOST_FACES_LISTED = 12


@commands.add("history", "post", only_shows=True, private=True)
def history(
    ctx: AnyContext,
    number: Annotated[int | None, a_number(sign="#")] = None,
    everything: All = False,
) -> None:
    if not ctx.table.rolls:
        raise Refusal("history.none")
    if everything:
        rows = _tally(ctx, ctx.view.entries(JOURNAL), _SIZES_IN_FULL)
        ctx.show(Card(ctx.t("history.all_dice"), tuple(rows or [Row(ctx.t("history.no_dice"))])))
        return
    newest = ctx.table.rolls if number is None else number
    if not 1 <= newest <= ctx.table.rolls:
        raise Refusal("history.no_such", most=ctx.table.rolls)
    numbers = range(max(1, newest - _ROLLS_A_PAGE + 1), newest + 1)
    ctx.show(Card(ctx.t("history.title"), cards.latest_in_view(_rolls(ctx, numbers))))
    if numbers.start > 1:
        ctx.offer(ctx.button("button.earlier_rolls", "history", number=numbers.start - 1))
    recent = [] if number else ctx.view.open_entries(RECENT)
    if rows := _tally(ctx, recent, _SIZES_SHOWN):
        whole = len(recent) < RECENT
        title = ctx.t("history.all_dice" if whole else "history.recent_dice")
        ctx.show(Card(title, tuple(replace(row, detail=True) for row in rows)))
        if not whole:
            ctx.offer(ctx.button("button.all_dice", "history", everything=True))


@commands.form("history/character")
def history_of(
    ctx: AnyContext,
    hero: Annotated[AnyCharacter, one_of(everyone_known, optional=True)],
    page: PageNumber = 1,
) -> None:
    page = page or 1
    shown, has_earlier = _page_about(ctx, hero, page)
    rows = []
    for entry, is_undone in shown:
        theirs = entries.narrowed_to(entry, {hero.id})
        text = entries.line(ctx, theirs, _LONGEST_ROW) + ("" if theirs == entry else " · …")
        if is_undone:
            rows.append(Row(ctx.t("history.undone", roll=text), style="muted"))
            continue
        rows += [Row(text), *entries.change_rows(entry, {hero.id})]
    if not rows:
        raise Refusal("history.nothing_of" if page == 1 else "recap.no_earlier", name=hero.name)
    ctx.show(Card(ctx.t("history.of", name=hero.name), cards.latest_in_view(rows)))
    if has_earlier:
        ctx.offer(ctx.button("button.earlier", "history/character", hero=hero, page=page + 1))
    if ctx.is_gm and not ctx.remote and _to_undo(shown):
        ctx.offer(ctx.button("button.undo_one", "undo_which", hero=hero, page=page))


@commands.add("undo_which", gm=True)
def undo_which(ctx: AnyContext, hero: AnyCharacter, page: int) -> Question:
    shown = _to_undo(_page_about(ctx, hero, page)[0])
    choices = [
        Choice(
            f"#{each.label} {gist(ctx.t, outcomes(each.facts)[-1:], _LONGEST_LABEL)}",
            action("undo", entry=each.number, roll=next(iter(each.numbers), 0)),
            ctx.user,
        )
        for each in (entries.narrowed_to(entry, {hero.id}) for entry in shown)
    ]
    return Question("undo.which" if choices else "undo.nothing_of", choices, name=hero.name)


def _to_undo(shown: list[tuple[Entry, bool]]) -> list[Entry]:
    return [entry for entry, is_undone in shown if entry.label and not is_undone]


def _page_about(
    ctx: AnyContext, hero: AnyCharacter, page: int
) -> tuple[list[tuple[Entry, bool]], bool]:
    """Oldest first, each with whether it has been undone. Also whether there are earlier ones."""
    theirs = (each for each in ctx.view.ledger() if hero.id in each[0].characters)
    found = list(islice(theirs, (page - 1) * _ROLLS_A_PAGE, page * _ROLLS_A_PAGE + 1))
    return found[:_ROLLS_A_PAGE][::-1], len(found) > _ROLLS_A_PAGE


def _rolls(ctx: AnyContext, numbers: range) -> list[Row]:
    rows: dict[int, Row] = {}
    undone: set[int] = set()
    revealing: dict[int, Entry] = {}
    for entry in ctx.view.journal():
        undone.update(entry.undone)
        revealing[entry.reveals] = entry
        for number in set(numbers).intersection(entry.numbers).difference(rows):
            text = _roll(ctx, entry, number, revealing.get(number))
            taken_back = Row(ctx.t("history.undone", roll=text), style="muted")
            rows[number] = taken_back if number in undone else Row(text)
        if len(rows) == len(numbers) or (entry.numbers and entry.numbers[-1] < numbers.start):
            break
    return [
        rows.get(n) or Row(ctx.t("history.no_record", number=n), style="muted") for n in numbers
    ]


def _roll(ctx: AnyContext, entry: Entry, number: int, revealing: Entry | None) -> str:
    if not (revealing or ctx.view.may_read(entry)):
        return entries.unread(ctx, entry, number)
    facts = revealing.facts[1:] if revealing else entry.facts
    text = gist(ctx.t, facts_of_roll(facts, number), _LONGEST_ROW)
    lock = ("🔓 " if revealing else "🔒 ") if entry.secret else ""
    return lock + (text or ctx.t("history.erased", number=number))


def _tally(ctx: AnyContext, among: Iterable[Entry], sizes: int) -> list[Row]:
    return [row for each in fairness.tallies(among)[:sizes] for row in _against_chance(ctx, each)]


def _against_chance(ctx: AnyContext, tally: fairness.Tally) -> list[Row]:
    sides, counts = tally
    summary = ctx.t("history.mean", sides=sides, dice=tally.dice, mean=tally.mean, fair=tally.fair)
    rows = [Row(f"{summary} · {ctx.t(tally.verdict)}")]
    if sides <= _MOST_FACES_LISTED:
        faces = " ".join(f"[{face}]×{counts[face]}" for face in range(1, sides + 1))
        rows.append(Row(faces, style="muted"))
    return rows
