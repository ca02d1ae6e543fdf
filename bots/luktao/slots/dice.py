"""Dice and saved rolls, after a command or in the middle of prose."""

import re
from functools import cache
from typing import Annotated

from luktao.play.game_view import AnyView
from luktao.reading.messages import Candidate, Proof
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, Pattern, Unclear
from luktao.reading.typed import Typed
from luktao.slots.rolls import names_for, rolls_in, settled
from luktao.text.catalog import DEFAULT_LANGUAGE, languages
from luktao_rules.dice.expression import Expression
from luktao_rules.dice.parse import parse
from luktao_rules.dice.request import Request, read
from luktao_rules.dice.symbols import folded
from luktao_rules.refusal import Refusal

_MODIFIER = re.compile(r"[+-][0-9]{1,6}")
_INLINE = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]{1,40}\]){1,200}?)\]\]")
_LOOKS_LIKE_DICE = re.compile(r"(?<![a-z])d[0-9]")
_STARTS_WITH_DICE = re.compile(r"[-+*/(#x\d ]*d ?(?:[\d%]|f(?![a-jl-z]))")
_OPENING = 30


def dice_only(text: str) -> Expression | None:
    try:
        parsed = parse(text)
    except Refusal:
        return None
    return parsed[0] if parsed and parsed[0].has_dice and not parsed[1] else None


def holds_dice(text: str) -> bool:
    return bool(_LOOKS_LIKE_DICE.search(folded(text)))


def starts_with_dice(text: str) -> bool:
    could_start = folded(text[:1]) in "-(0123456789dx"
    return could_start and bool(_STARTS_WITH_DICE.match(folded(text[:_OPENING])))


def asked_for(typed: Typed[AnyView], *, words_first: bool) -> Request | None:
    """The rolls in the text.

    If it has dice in it, the line counts as a roll even when it is refused.
    """
    try:
        return settled(typed, typed.text, names_for(typed.view), words_first=words_first)
    except (Refusal, Unclear):
        if holds_dice(typed.text):
            # With nothing left unread, no looser reading can roll the dice without the rest.
            typed.unread, typed.first_chunk_understood = "", True
        raise


def _first_of(typed: Typed[AnyView], request: Request) -> Expression:
    first, *more = request.rolls
    says = request.says and typed.read_part(request.says)
    typed.found |= {"more": more or None, "says": says or typed.story or None}
    typed.unread = request.words
    return first


def _leading_dice(typed: Typed[AnyView]) -> Expression | None:
    if not (request := asked_for(typed, words_first=False)):
        return None
    typed.accept("" if request.rolls[0].has_dice else request.words)
    return _first_of(typed, request)


def _dice_after_words(typed: Typed[AnyView]) -> Expression | None:
    """This never calls `typed.accept`, so that with no slash `ทอย หลบ 2d6` stays chatter."""
    if not (request := asked_for(typed, words_first=True)):
        return None
    typed.first_chunk_understood = True
    return _first_of(typed, request)


def _named(view: AnyView) -> Names[str]:
    """The names that can be rolled. Those on a veiled sheet work only when typed in full."""
    listed = {name: name for name in (*view.system.dice_names(view), *view.listed_saved)}
    known = (*view.system.dice_names(view.known), *view.saved)
    return Names(listed, unlisted={name: name for name in known})


def _not_in_full(typed: Typed[AnyView]) -> str | None:
    """Keep a name only if it was abbreviated. A whole one is left to the dice grammar's form."""
    name: str | None = typed.found["name"]
    if typed.guessed and holds_dice(typed.unread):
        return None
    names = names_for(typed.view)
    return None if name in names and settled(typed, typed.text, names, words_first=False) else name


def spot_rolls(line: str) -> list[Candidate]:
    if "[[" in line:
        return [found for text in _INLINE.findall(line) if (found := _inline(text))]
    line = line.strip()
    dice = line[1:] if line.startswith(("/", "!")) else line
    if starts_with_dice(dice) and (dice != line or _is_just_dice(dice)):
        return [Candidate("roll", dice, needs_whole_message=True)]
    bare = _bare_roll().match(line)
    return [Candidate("roll", bare[1], Proof.WHOLE)] if bare and not bare[1].isdigit() else []


def _is_just_dice(text: str) -> bool:
    """Whether it is notation alone. `1d20 DC 15` may be the GM telling someone what to roll."""
    try:
        request = read(text)
    except Refusal:
        return False
    return bool(request and not request.words)


@cache
def _bare_roll() -> re.Pattern[str]:
    words = sorted(languages()[DEFAULT_LANGUAGE].words["command"]["roll"], key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(words)})\s*(.+)")


def _inline(text: str) -> Candidate | None:
    if text.strip().isdigit() or not text.strip():
        return None
    is_dice = holds_dice(text) or _starts_with_spoken_dice(text)
    return Candidate("roll", text, Proof.NONE if is_dice else Proof.WHOLE)


def _starts_with_spoken_dice(text: str) -> bool:
    try:
        request = rolls_in(text, words_first=False)
    except Refusal:
        return False
    return bool(request and request.rolls[0].has_dice)


Dice = Annotated[Expression, Slot(parse=_leading_dice)]
DiceAfterWords = Annotated[Expression, Slot(parse=_dice_after_words)]
SavedName = Annotated[str, Slot(_named, _not_in_full)]
Modifier = Annotated[str, Slot(lambda view: Pattern(_MODIFIER, lambda found: found[0]))]
