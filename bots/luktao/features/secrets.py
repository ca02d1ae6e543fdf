"""Rolls that only the roller and the GM can read, until one of them reveals it."""

from collections.abc import Iterator
from contextlib import contextmanager

from luktao.engine import journal, steps
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.reading import read_command
from luktao.engine.signals import Ask
from luktao.table import limits
from luktao.table.records import JOURNAL, Entry
from luktao.text.terms import Number
from luktao_rules.refusal import NothingToActOn, Refusal

feature = Feature()

_LONGEST_WHISPER = 190


@feature.command("secret", "dice", private=True)
def secret(ctx: AnyContext) -> None:
    step, roller = ctx.step, ctx.me
    step.secret = True
    with _buttons_kept_secret(ctx):
        ctx.rulebook.shared.commands["roll"].run(ctx)
    if not step.rolls:
        return
    number = step.rolls[0]
    if ctx.place.private:
        ctx.say("secret.in_private", number=number, line=ctx.t.command("reveal", number))
        return
    for entry in steps.entries(ctx, step):
        ctx.logs.append(JOURNAL, entry, limits.JOURNAL)
    # From here on the step is public: its announcement, and whatever the roll sets off.
    step.pages.clear()
    step.secret = False
    ctx.tell("secret.rolled", name=ctx.person(roller.id), number=number)
    ctx.offer(
        ctx.button("button.peek", "peek", number), ctx.button("button.reveal", "reveal", number)
    )


@contextmanager
def _buttons_kept_secret(ctx: AnyContext) -> Iterator[None]:
    """A game's menus are written for an open roll, which is not what was asked for."""
    try:
        yield
    except Ask as ask:
        readings = [(choice, read_command(choice.line)) for choice in ask.choices]
        ask.choices = []
        for choice, reading in readings:
            if reading and reading.command in ("roll", "secret"):
                choice.line = ctx.t.command("secret", reading.text.strip())
                ask.choices.append(choice)
        if not ask.choices:
            raise Refusal("secret.needs_dice") from ask
        raise


@feature.command("peek", "dice", private=True)
def peek(ctx: AnyContext) -> None:
    entry, _ = _named_secret(ctx)
    number = entry.rolls[0]
    if journal.may_read(ctx, entry):
        ctx.page.lines += journal.worded(ctx.t, entry.lines)
        return
    ctx.say("secret.read_in_private", line=ctx.t.command("peek", number))
    if ctx.tapped:
        ctx.page.whisper = journal.gist(ctx.t, entry.lines, _LONGEST_WHISPER)


@feature.command("reveal", "dice", private=True)
def reveal(ctx: AnyContext) -> None:
    entry, revealed = _named_secret(ctx)
    number = entry.rolls[0]
    if revealed:
        raise Refusal("secret.already_revealed", number=number)
    hidden = {each.name for each in ctx.game.characters.values() if each.hidden}
    if any(line.values.get("name") in hidden for line in entry.lines):
        raise Refusal("secret.not_yet", number=number)
    if ctx.remote:
        ctx.say("secret.revealed_in_group", number=number)
    with ctx.visiting(entry.scene if ctx.remote else ctx.scene_id):
        ctx.tell(journal.REVEALED, name=ctx.person(ctx.user), number=number)
        ctx.page.told += entry.lines
        ctx.page.lines += journal.worded(ctx.t, entry.lines)


def _named_secret(ctx: AnyContext) -> tuple[Entry, bool]:
    """The one with the number given, or the speaker's latest, and whether it is revealed."""
    me, named = ctx.me.id, Number()
    ctx.args.unread = ctx.args.unread.lstrip("#")
    if ctx.args.read(named) and not named:
        raise NothingToActOn("secret.which", line=ctx.t.command(ctx.step.command, 12))
    revealed = set()
    for entry in journal.newest_first(ctx):
        revealed.add(journal.revealed_roll(entry))
        if not entry.rolls:
            continue
        if entry.secret and (named.value in entry.rolls if named else entry.user == me):
            if not journal.is_entitled(ctx, entry):
                raise Refusal("secret.not_yours", number=entry.rolls[0])
            return entry, entry.rolls[0] in revealed
        if named.value is not None and entry.rolls[-1] < named.value:
            break
    if named.value is None:
        raise NothingToActOn("secret.none_yours")
    raise Refusal("secret.no_such", number=named.value)
