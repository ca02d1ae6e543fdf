"""Rolling any dice, and saving a roll or a list under a name."""

import re
from functools import cache
from typing import Annotated

from msgspec import Struct

from luktao.chat.replies import Card, Row
from luktao.commands.picking import options_in, pick_from
from luktao.play import cast
from luktao.play.pauses import Question
from luktao.play.system import AnyContext, AnyView
from luktao.reading.commands import Commands
from luktao.reading.messages import Candidate, Proof
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Says, Slot, Typed
from luktao.reading.terms import Names, Number, Pattern
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.facts import About
from luktao.telling.phrases import joined
from luktao.text.catalog import DEFAULT_LANGUAGE, languages
from luktao.text.fold import fold, name_key, one_line
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.parse import parse
from luktao_rules.dice.roll import roll as roll_dice
from luktao_rules.dice.show import working
from luktao_rules.refusal import Refusal

commands = Commands()

_COMMON_DICE = ("1d6", "2d6", "3d6", "1d20", "d%")
_ROOM_FOR_DICE = 400
_LONGEST_LABEL_IN_WORDS = 8
_MODIFIER = re.compile(r"[+-][0-9]{1,6}")
_INLINE = re.compile(r"\[\[([^\[\]]{1,200})\]\]")
_LOOKS_LIKE_DICE = re.compile(r"[0-9]d[0-9]")


def dice_only(text: str) -> Expression | None:
    try:
        parsed = parse(text)
    except Refusal:
        return None
    return parsed[0] if parsed and parsed[0].has_dice and not parsed[1] else None


def leading_dice(typed: Typed[AnyView]) -> Expression | None:
    if parsed := parse(typed.text):
        typed.accept(parsed[1])
    return parsed and parsed[0]


def _stated_target(typed: Typed[AnyView]) -> int | None:
    if typed.unread:
        typed.read(target := Number(after="tn"))
        return target.value
    return None


Target = Annotated[int, Slot(parse=_stated_target)]


@commands.form("roll/dice")
def roll_dice_typed(
    ctx: AnyContext,
    dice: Annotated[Expression, Slot(parse=leading_dice)],
    target: Target = 0,
    says: Says = "",
    name: str = "",
) -> None:
    target = target or ctx.system.target_for(ctx.view, dice.text) or 0
    results = roll_dice(dice, ctx.die)
    ctx.tell_heading("roll.header", name=cast.speaker_name(ctx))
    ctx.narrate(says)
    notation = joined(" ", [name and About(name, user=ctx.user), dice.text])
    for result in results:
        if result.success is not None:
            message = "roll.success" if result.success else "roll.failure"
        else:
            message = "roll.result"
        faces = working(result, _ROOM_FOR_DICE // len(results))
        ctx.tell_throw(message, notation, faces, result.total)
        if target and len(results) == 1:
            ctx.tell("check.passed" if result.total >= target else "check.failed", target=target)


def _saved_names(view: AnyView, *, exact: bool = False) -> Names[str]:
    return Names({name: name for name in view.saved}, exact=exact)


def _has_saved(view: AnyView) -> None:
    if not view.saved:
        raise Refusal("save.usage")


@commands.form("roll/saved", needs=_has_saved)
def roll_saved(
    ctx: AnyContext,
    name: Annotated[str, Slot(_saved_names)],
    modifier: Annotated[str, Slot(lambda view: Pattern(_MODIFIER, lambda found: found[0]))] = "",
    target: Target = 0,
    says: Says = "",
) -> None:
    if (saved := ctx.me.saved.get(name)) is None:
        raise Refusal("tap.stale")
    if (dice := dice_only(saved)) is None:
        pick_from(ctx, options_in(saved))
    elif modifier and dice.comparison:
        raise Refusal("save.no_modifier", name=name)
    else:
        roll_dice_typed(ctx, dice_only(saved + modifier) or dice, target, says, name)


class _Labelled(Struct):
    label: str
    dice: Expression


def _dice_after_a_label(typed: Typed[AnyView]) -> _Labelled | None:
    """The label stays unread, so that without a prefix `ทอย หลบ 2d6` is only talk."""
    chunks = without_particles(typed.text).split()
    for cut in range(1, min(len(chunks), _LONGEST_LABEL_IN_WORDS)):
        if dice := dice_only(" ".join(chunks[cut:])):
            return _Labelled(" ".join(chunks[:cut]), dice)
    return None


@commands.form("roll/labelled", rank=1)
def roll_labelled(
    ctx: AnyContext, roll: Annotated[_Labelled, Slot(parse=_dice_after_a_label)]
) -> None:
    roll_dice_typed(ctx, roll.dice, says=roll.label)


@commands.add("roll", "dice", private=True)
def ask_what_to_roll(ctx: AnyContext, unknown: Says = "") -> Question:
    view = ctx.view
    hero = view.with_sheet(view.own) if view.own else None
    on_sheet = ctx.system.roll_choices(hero) if hero else []
    for choice in on_sheet:
        choice.action = choice.action.filled(says=unknown)
    others = {name: action("roll/saved", name=name) for name in list(view.saved)[:4]}
    for text in _COMMON_DICE[: 2 if on_sheet else None]:
        others[text] = action("roll/dice", dice=dice_only(text))
    choices = on_sheet + [Choice(label, each, ctx.user) for label, each in others.items()]
    message = "roll.what" if not unknown else "roll.not_on_sheet" if on_sheet else "roll.unknown"
    return Question(message, choices, name=cast.speaker_name(ctx), typed=one_line(unknown, 40))


@commands.spotter
def _spot_rolls(line: str) -> list[Candidate]:
    if "[[" in line:
        return [found for text in _INLINE.findall(line) if (found := _inline(text))]
    line = line.strip()
    if dice_only(dice := line[1:] if line.startswith(("/", "!")) else line):
        return [Candidate("roll", dice, needs_whole_message=True)]
    bare = _bare_roll().match(line)
    return [Candidate("roll", bare[1], Proof.WHOLE)] if bare and not bare[1].isdigit() else []


@cache
def _bare_roll() -> re.Pattern[str]:
    words = sorted(languages()[DEFAULT_LANGUAGE].words["command"]["roll"], key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(words)})\s*(.+)")


def _inline(text: str) -> Candidate | None:
    if text.strip().isdigit() or not text.strip():
        return None
    return Candidate(
        "roll", text, Proof.NONE if _LOOKS_LIKE_DICE.search(fold(text)) else Proof.WHOLE
    )


class _ToSave(Struct):
    name: str
    content: str


def _name_and_content(typed: Typed[AnyView]) -> _ToSave | None:
    if typed.empty:
        return None
    chunks = typed.text.split()
    if not chunks or dice_only(chunks[0]):
        raise Refusal("save.usage")
    for cut in range(1, min(len(chunks), _LONGEST_LABEL_IN_WORDS) if "," not in typed.text else 0):
        parsed = parse(" ".join(chunks[cut:]))
        if parsed and parsed[0].has_dice:
            typed.accept()
            dice = " ".join(chunks[cut:]).removesuffix(parsed[1]).strip()
            return _ToSave(" ".join(chunks[:cut]).rstrip(":= "), dice)
    in_lines = len(chunks) == 1 or len(options_in(" ".join(chunks[1:]))) < 2
    name, options = (typed.text, typed.body) if in_lines else (chunks[0], " ".join(chunks[1:]))
    if len(options_in(options)) < 2:
        raise Refusal("save.usage")
    return _ToSave(name.rstrip(":= "), ", ".join(options_in(options)))


@commands.add("save", "dice", private=True, takes_lines=True)
def save(
    ctx: AnyContext, new: Annotated[_ToSave | None, Slot(parse=_name_and_content)] = None
) -> None:
    saved = ctx.me.saved
    if new is None:
        _has_saved(ctx.view)
        rows = (Row(f"{name}: {one_line(text, 40)}") for name, text in saved.items())
        ctx.show(Card(ctx.t("save.title", name=ctx.person(ctx.user).text), tuple(rows)))
        return
    if len(new.name) > limits.NAME or len(new.content) > limits.SAVED_ROLL:
        raise Refusal("save.too_long", name=limits.NAME, most=limits.SAVED_ROLL)
    for twin in [each for each in saved if name_key(each) == name_key(new.name)]:
        del saved[twin]
    if len(saved) >= limits.SAVED_ROLLS:
        raise Refusal("save.too_many", most=limits.SAVED_ROLLS)
    saved[new.name] = new.content
    line = ctx.t.command("roll" if dice_only(new.content) else "pick", new.name)
    ctx.say("save.done", name=new.name, text=one_line(new.content, 80), line=line)


@commands.form("save/drop", keywords=("drop", "off"), whole=True)
def drop_saved(
    ctx: AnyContext, name: Annotated[str, Slot(lambda view: _saved_names(view, exact=True))]
) -> None:
    del ctx.me.saved[name]
    ctx.say("save.dropped", name=name)
