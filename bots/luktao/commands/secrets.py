"""Rolls that only the roller and the GM can read, until one of them reveals it."""

from msgspec.structs import replace

from luktao.chat.lengths import utf16_units
from luktao.play import dispatch
from luktao.play.context import AnyContext
from luktao.play.pauses import Pause, Question
from luktao.reading.commands import Commands
from luktao.slots.inner import AnyRoll, HintedRoll
from luktao.slots.roll_numbers import RollNumber
from luktao.table.actions import Choice, action
from luktao.table.facts import Entry
from luktao.table.view import without_veiled
from luktao.telling.wording import gist, worded
from luktao_rules.refusal import Refusal

commands = Commands()

_LONGEST_WHISPER = 190


@commands.add("secret", "dice", private=True)
def secret(ctx: AnyContext, roll: AnyRoll) -> Pause | None:
    step, roller = ctx.step, ctx.person(ctx.me.id)
    step.secretly = True
    pause = dispatch.run_inner(ctx, roll)
    # From here on the step is public: its announcement, and whatever the roll sets off.
    step.secretly = False
    if isinstance(pause, Question):
        return _kept_secret(pause)
    number = step.rolls[0]
    if ctx.place.private:
        ctx.say("secret.in_private", number=number, line=ctx.t.command("reveal", number))
    else:
        ctx.tell("secret.rolled", name=roller, number=number)
        ctx.offer(peek_button(ctx, number), ctx.button("button.reveal", "reveal", number=number))
    return None


def peek_button(ctx: AnyContext, number: int) -> Choice:
    return Choice(ctx.t("button.peek"), action("peek", number=number), discreet=True)


@commands.form("roll/secret", rank=-1)
def roll_in_secret(ctx: AnyContext, roll: HintedRoll) -> Pause | None:
    return secret(ctx, roll)


def _kept_secret(question: Question) -> Question:
    """Wrap each of a question's buttons, which would roll openly, in `/secret`."""
    rolls = [each for each in question.choices if each.action.word == "roll"]
    if not rolls:
        raise Refusal("secret.needs_dice")
    question.choices = [replace(each, action=action("secret", roll=each.action)) for each in rolls]
    return question


@commands.add("peek", "dice", private=True)
def peek(ctx: AnyContext, number: RollNumber) -> None:
    entry, _ = _secret_roll(ctx, number)
    if ctx.view.may_read(entry):
        ctx.page.lines += worded(ctx.t, entry.facts)
        return
    ctx.say("secret.read_in_private", line=ctx.t.command("peek", entry.numbers[0]))
    if ctx.tapped and entry.is_a_whisper:
        words = "\n".join(worded(ctx.t, entry.facts[1:]))
        is_whole = 0 < utf16_units(words) <= _LONGEST_WHISPER
        ctx.page.whisper = words if is_whole else ctx.page.lines[-1]
    elif ctx.tapped:
        ctx.page.whisper = gist(ctx.t, entry.facts, _LONGEST_WHISPER)


@commands.add("reveal", "dice", private=True)
def reveal(ctx: AnyContext, number: RollNumber) -> None:
    entry, revealed = _secret_roll(ctx, number)
    number, present = entry.numbers[0], ctx.game.characters
    if revealed:
        raise Refusal("secret.already_revealed", number=number)
    if any(present[who].hidden for who in entry.characters & present.keys()):
        raise Refusal("secret.not_yet", number=number)
    if ctx.remote:
        ctx.say("secret.revealed_in_group", number=number)
    public = without_veiled(entry).facts
    with ctx.visiting(entry.scene if ctx.remote else ctx.scene_id):
        ctx.tell("secret.revealed", name=ctx.person(ctx.user), number=number)
        ctx.page.reveals = number
        ctx.page.facts += public
        ctx.page.lines += worded(ctx.t, public)


def _secret_roll(ctx: AnyContext, number: int) -> tuple[Entry, bool]:
    """Its entry, if the speaker may know it, and whether it has been revealed."""
    view, revealed = ctx.view.known, set()
    for entry in view.journal():
        revealed.add(entry.reveals)
        if entry.secret and number in entry.numbers:
            if not view.may_read(entry):
                code = "whisper.not_yours" if entry.is_a_whisper else "secret.not_yours"
                raise Refusal(code, number=entry.numbers[0])
            return entry, entry.numbers[0] in revealed
        if entry.numbers and entry.numbers[-1] < number:
            break
    raise Refusal("secret.no_such", number=number)
