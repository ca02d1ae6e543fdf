"""The numbers of the journal's entries, and how an entry is put in one line."""

from collections.abc import Iterable, Set

from msgspec.structs import replace

from luktao.chat.replies import Row
from luktao.play import changes
from luktao.play.context import AnyContext
from luktao.table.facts import Entry, Fact, Text
from luktao.table.undo import PRIVATE_MARK, UndoStep
from luktao.telling.phrases import inside, shown
from luktao.telling.wording import gist, outcomes, worded
from luktao.text.fold import one_line

_LONGEST_CHANGES = 170


def next_number(ctx: AnyContext, entries: list[Entry]) -> str:
    """The number of a change with no roll: 12.1 is the first after roll 12.

    What a GM does in private is counted apart, so that players see no gap in the numbers.
    """
    table = ctx.table
    if ctx.is_gm and all(each.secret for each in entries):
        table.private_since_roll += 1
        return f"{table.rolls}.{table.private_since_roll}{PRIVATE_MARK}"
    table.since_roll += 1
    return f"{table.rolls}.{table.since_roll}"


def count_on_from(ctx: AnyContext, imported: Entry) -> None:
    """Move the table's numbering past an imported entry's number, so that none is used twice."""
    table = ctx.table
    roll, _, tail = imported.number.partition(".")
    if roll != str(table.rolls):
        return
    if tail.endswith(PRIVATE_MARK):
        table.private_since_roll = max(table.private_since_roll, int(tail[:-1]))
    else:
        table.since_roll = max(table.since_roll, int(tail))


def undone(entries: Iterable[Entry]) -> set[str]:
    return {number for each in entries for number in each.took_back}


def narrowed_to(entry: Entry, heroes: Set[int]) -> Entry:
    """If an entry has a line for each character, as an EXP award does, keep only these heroes'."""
    concerned = list(map(named_in, entry.facts))
    if entry.rolls or not names_any(entry, heroes) or any(len(e) > 1 for e in concerned):
        return entry
    lines = zip(entry.facts, concerned, strict=True)
    return replace(entry, facts=[fact for fact, whom in lines if whom <= heroes])


def line(ctx: AnyContext, entry: Entry, most: int) -> str:
    """An entry on one line, with its number in front unless its heading shows that."""
    text = gist(ctx.t, outcomes(entry.facts), most) or untold(ctx, entry)
    is_shown = not entry.label or (entry.numbers and f"#{entry.label}" in text)
    return text if is_shown else f"#{entry.label} {text}"


def gists(ctx: AnyContext, steps: list[UndoStep], most: int) -> list[str]:
    """A line for each undo step: its journal entry if it may be read here, or who did what."""
    wanted = {each.label for each in steps if each.label and not each.secret}
    found: dict[str, str] = {}
    for entry in ctx.view.journal() if wanted else ():
        if entry.label in wanted and entry.facts:
            found[entry.label] = line(ctx, entry, most)
        elif len(found) == len(wanted):
            break
    return [found.get(each.label) or shown(describe(ctx, each)) for each in steps]


def describe(ctx: AnyContext, step: UndoStep) -> Text:
    numbers = "".join(f" #{number}" for number in step.rolls)
    if not (step.user or step.command):
        return ctx.t("undo.automatic") + numbers
    named = step.command in ctx.t.words["command"] and not step.secret
    what = ctx.t.command(step.command) if named else ctx.t("undo.a_change")
    return inside(
        lambda name: ctx.t("undo.by", what=what + numbers, name=name), ctx.person(step.user)
    )


def as_it_befell(ctx: AnyContext, entry: Entry, heroes: Set[int], most: int) -> str:
    """An entry on one line for these heroes. If it is too long, the facts about others go first."""
    facts = outcomes(narrowed_to(entry, heroes).facts)
    if len(" · ".join(worded(ctx.t, facts))) > most:
        facts[1:] = [each for each in facts[1:] if named_in(each) & heroes]
    text = gist(ctx.t, facts, most) or untold(ctx, entry)
    rows = [] if names_any(entry, heroes) else change_rows(entry, heroes)
    return " · ".join([text, *(each.text for each in rows)])


def names_any(entry: Entry, heroes: Set[int]) -> bool:
    return any(named_in(each) & heroes for each in entry.facts)


def change_rows(entry: Entry, heroes: Set[int]) -> list[Row]:
    text = changes.text(each for each in entry.changes if each.character in heroes)
    return [Row(one_line(text, _LONGEST_CHANGES), style="muted")] if text else []


def unread(ctx: AnyContext, secret: Entry, number: int) -> str:
    """What anyone may know of a secret roll or a whisper."""
    message = "whisper.unread" if secret.is_a_whisper else "secret.rolled"
    return ctx.t(message, name=ctx.person(secret.user).text, number=number)


def untold(ctx: AnyContext, entry: Entry) -> str:
    """Stands for an entry that has no facts which the reader may see."""
    return ctx.t("history.in_private") if entry.secret else "…"


def named_in(fact: Fact) -> set[int]:
    return Entry(0, [fact]).characters
