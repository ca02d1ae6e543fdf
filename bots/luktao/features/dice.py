"""Rolling any dice, picking from a list, and saving either under a name."""

import re
from functools import cache

from luktao.chat.replies import Card, Row
from luktao.engine import cast
from luktao.engine.command import Feature, Fit, Reading
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.table import limits
from luktao.table.records import Choice
from luktao.text.args import Args, split_at, without_particles
from luktao.text.catalog import DEFAULT_LANGUAGE, languages
from luktao.text.fold import fold, name_key, one_line
from luktao.text.terms import Flag, Names, Number, Pattern
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.parse import parse
from luktao_rules.dice.roll import roll as roll_dice
from luktao_rules.dice.show import working
from luktao_rules.refusal import Refusal

feature = Feature()

_COMMON_DICE = ("1d6", "2d6", "3d6", "1d20", "d%")
_ROOM_FOR_DICE = 400
_LONGEST_LABEL_IN_WORDS = 8
_MODIFIER = re.compile(r"[+-][0-9]{1,6}")
_INLINE = re.compile(r"\[\[([^\[\]]{1,200})\]\]")
_LOOKS_LIKE_DICE = re.compile(r"[0-9]d[0-9]")
_PERCENT = re.compile(r"([0-9]{1,6}) ?%")
_RANGE = re.compile(r"(?:([0-9]{1,6}) ?[-–] ?|(?=[1-9]))([0-9]{1,6})")
_LIST_SEPARATOR = re.compile(r"[,，、|\n]")


@feature.command("roll", "dice", private=True)
def roll(ctx: AnyContext) -> None:
    args = ctx.args
    parsed = parse(args.text)
    if parsed and (parsed[0].has_dice or not parsed[1]):
        _roll_expression(ctx, *parsed)
        return
    character = cast.own(ctx)
    on_sheet = ctx.system.roll_names(character) if character else []
    if _roll_saved(ctx, on_sheet, exact=True) or ctx.system.roll(ctx):
        return
    if parsed:
        _roll_expression(ctx, *parsed)
    elif not _roll_saved(ctx, on_sheet, exact=False) and not _roll_after_label(ctx):
        raise _what_to_roll(ctx, on_sheet)


def _roll_after_label(ctx: AnyContext) -> bool:
    """`/roll dodge 2d6`. The label stays unread, so that without a prefix this is only talk."""
    chunks = without_particles(ctx.args.text).split()
    for cut in range(1, min(len(chunks), _LONGEST_LABEL_IN_WORDS)):
        if expression := _dice_only(" ".join(chunks[cut:])):
            typed, ctx.args = ctx.args, Args(ctx.args.text)
            _roll_expression(ctx, expression, " ".join(chunks[:cut]))
            ctx.args = typed
            return True
    return False


def _saved(ctx: AnyContext) -> dict[str, str]:
    return ctx.me.saved if ctx.user else {}


def _roll_saved(ctx: AnyContext, on_sheet: list[str], *, exact: bool) -> bool:
    if not (saved := _saved(ctx)):
        return False
    named, modifier = Names({name: name for name in saved}, exact=exact), Pattern(_MODIFIER)
    rival = Names(dict.fromkeys(on_sheet), exact=True)
    label = Args(ctx.args.text).read(named, rival, modifier)
    if not named.value:
        return False
    ctx.args.accept(label)
    if parsed := _dice_only(saved[named.value]):
        if modifier.value and not parsed.comparison:
            parsed = _dice_only(saved[named.value] + modifier.value[0]) or parsed
        elif modifier.value:
            raise Refusal("save.no_modifier", name=named.value)
        _roll_expression(ctx, parsed, label, named.value)
    else:
        _pick_from(ctx, _options(saved[named.value]))
    return True


def _dice_only(text: str) -> Expression | None:
    try:
        parsed = parse(text)
    except Refusal:
        return None
    return parsed[0] if parsed and parsed[0].has_dice and not parsed[1] else None


def _what_to_roll(ctx: AnyContext, on_sheet: list[str]) -> Ask:
    character = cast.own(ctx)
    if character and not cast.may_read(ctx, character):
        on_sheet = []
    args, command = ctx.args, ctx.step.command
    whose = (character.id,) if character else ()
    # Options typed without a name, such as `pump 2`, still count once a name is tapped.
    choices = [
        Choice(name, ctx.t.command(command, name, args.text), characters=whose) for name in on_sheet
    ]
    names = [*list(_saved(ctx))[:4], *_COMMON_DICE[: 2 if on_sheet else None]]
    choices += [Choice(name, ctx.t.command(command, name), ctx.user) for name in names]
    message = "roll.what" if args.empty else "roll.not_on_sheet" if on_sheet else "roll.unknown"
    return Ask(message, choices, name=cast.speaker_name(ctx), typed=one_line(args.text, 40))


def _roll_expression(ctx: AnyContext, expression: Expression, label: str, name: str = "") -> None:
    ctx.args.accept(label)
    stated = Number(after="tn")
    label = ctx.args.read(stated)
    target = stated.value or ctx.system.difficulty(ctx, expression.text)
    results = roll_dice(expression, ctx.die)
    ctx.tell("roll.header", name=cast.speaker_name(ctx), number=ctx.next_roll())
    ctx.echo(label)
    notation = f"{name} {expression.text}".strip()
    for result in results:
        dice = working(result, _ROOM_FOR_DICE // len(results))
        if result.success is not None:
            message = "roll.success" if result.success else "roll.failure"
        else:
            message = "roll.result"
        ctx.tell(message, dice=notation, faces=dice, total=result.total)
        if target and len(results) == 1:
            ctx.tell("check.passed" if result.total >= target else "check.failed", target=target)


@feature.spotter
def _spot_rolls(line: str) -> list[Reading]:
    if "[[" in line:
        inner = _INLINE.findall(line)
        return [reading for text in inner if (reading := _inline(text))]
    line = line.strip()
    if _dice_only(dice := line[1:] if line.startswith(("/", "!")) else line):
        return [Reading("roll", dice, needs_whole_post=True)]
    bare = _bare_roll().match(line)
    return [Reading("roll", bare[1], Fit.WHOLE)] if bare and not bare[1].isdigit() else []


@cache
def _bare_roll() -> re.Pattern[str]:
    words = sorted(languages()[DEFAULT_LANGUAGE].words["command"]["roll"], key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(words)})\s*(.+)")


def _inline(text: str) -> Reading | None:
    if text.strip().isdigit() or not text.strip():
        return None
    return Reading("roll", text, Fit.CERTAIN if _LOOKS_LIKE_DICE.search(fold(text)) else Fit.WHOLE)


@feature.command("pick", "dice", private=True, takes_sheet=True)
def pick(ctx: AnyContext) -> None:
    args = ctx.args
    saved, chance, span = Names(_saved(ctx), optional=True), Pattern(_PERCENT), Pattern(_RANGE)
    listed = _options(args.text or args.body)
    label = Args(args.text).read(saved, chance, span) if "," not in args.text else ""
    if chance.value:
        args.accept(label)
        _try_chance(ctx, int(chance.value[1]), label)
    elif span.value and not label:
        args.accept()
        low, high = sorted(map(int, span.value.groups("1")))
        _announce_pick(ctx, str(low - 1 + ctx.die(high - low + 1)), high - low + 1)
    elif saved.value and not label:
        args.accept()
        _pick_from(ctx, _options(saved.value))
    else:
        if "," in args.text:
            args.accept()
        _pick_from(ctx, listed)


def _options(text: str) -> list[str]:
    parts = [each for part in _LIST_SEPARATOR.split(text) for each in split_at(part, "or")]
    options = [part for part in parts if part]
    options = options if len(options) > 1 else text.split()
    options = options if len(options) > 1 else list(filter(None, text.split("/")))
    if len(options) > 2 and Args(options[-1]).empty and "," not in text:
        options.pop()
    return options


def _pick_from(ctx: AnyContext, options: list[str]) -> None:
    if len(options) < 2:
        raise Refusal("pick.usage")
    _announce_pick(ctx, options[ctx.die(len(options)) - 1], len(options))


def _announce_pick(ctx: AnyContext, picked: str, among: int) -> None:
    ctx.tell("pick.header", name=cast.speaker_name(ctx), among=among, number=ctx.next_roll())
    ctx.tell("pick.result", picked=one_line(picked, 200))


def _try_chance(ctx: AnyContext, percent: int, label: str) -> None:
    if percent > 100:
        raise Refusal("pick.over_100")
    face = ctx.die(100)
    ctx.tell("roll.header", name=cast.speaker_name(ctx), number=ctx.next_roll())
    ctx.echo(label)
    ctx.tell("pick.hit" if face <= percent else "pick.miss", percent=percent, face=face)


@feature.command("save", "dice", private=True, takes_sheet=True)
def save(ctx: AnyContext) -> None:
    saved, args = ctx.me.saved, ctx.args
    if args.empty:
        if not saved:
            raise Refusal("save.usage")
        rows = (Row(f"{name}: {one_line(text, 40)}") for name, text in saved.items())
        ctx.show(Card(ctx.t("save.title", name=ctx.person(ctx.user)), tuple(rows)))
        return
    old, drop, off = Names({name: name for name in saved}, exact=True), Flag("drop"), Flag("off")
    if not Args(args.text).read(old, drop, off) and old.value and (drop or off):
        args.accept()
        del saved[old.value]
        ctx.say("save.dropped", name=old.value)
        return
    name, text, is_dice = _name_and_content(args)
    if len(name) > limits.NAME or len(text) > limits.SAVED_ROLL:
        raise Refusal("save.too_long", name=limits.NAME, most=limits.SAVED_ROLL)
    for twin in [each for each in saved if name_key(each) == name_key(name)]:
        del saved[twin]
    if len(saved) >= limits.SAVED_ROLLS:
        raise Refusal("save.too_many", most=limits.SAVED_ROLLS)
    saved[name] = text
    command = "roll" if is_dice else "pick"
    ctx.say("save.done", name=name, text=one_line(text, 80), line=ctx.t.command(command, name))


def _name_and_content(args: Args) -> tuple[str, str, bool]:
    chunks = args.text.split()
    if not chunks or _dice_only(chunks[0]):
        raise Refusal("save.usage")
    for cut in range(1, min(len(chunks), 8) if "," not in args.text else 0):
        parsed = parse(" ".join(chunks[cut:]))
        if parsed and parsed[0].has_dice:
            args.accept()
            text = " ".join(chunks[cut:]).removesuffix(parsed[1]).strip()
            return " ".join(chunks[:cut]).rstrip(":= "), text, True
    in_lines = len(chunks) == 1 or len(_options(" ".join(chunks[1:]))) < 2
    name, options = (args.text, args.body) if in_lines else (chunks[0], " ".join(chunks[1:]))
    if len(_options(options)) < 2:
        raise Refusal("save.usage")
    return name.rstrip(":= "), ", ".join(_options(options)), False
