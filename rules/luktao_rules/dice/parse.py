"""Find the dice expression at the start of what someone typed."""

import re
import string

from luktao_rules.dice import limits
from luktao_rules.dice.expression import (
    Bracketed,
    Comparison,
    Dice,
    Expression,
    Negated,
    Operation,
    Term,
    dice_in,
    evaluate,
)
from luktao_rules.refusal import Refusal

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
# Every character maps to one character or to none, so a position can be traced back.
_FOLD = {
    **{code + _FULL_WIDTH_OFFSET: chr(code).lower() for code in range(ord("!"), ord("~") + 1)},
    **str.maketrans(string.ascii_uppercase, string.ascii_lowercase),
    **str.maketrans("๐๑๒๓๔๕๖๗๘๙×÷−–\t\u00a0\u202f\u3000", "0123456789*/--    ", _INVISIBLE),
}
_FIRST_CHARACTERS = "0123456789d(-"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


_SIDES = r"d(?: *+(\d++|%)|(f)(?=k|d[hl]|[^a-z]|$))"
_OPERAND = rf"[-( ]*+(?:\d|{_SIDES})"
# Digits that only begin a word, as in `3d` or `2nd`, start nothing.
_START = _pattern(rf"[-( ]*+(?:\d*+ *+{_SIDES}|\d++(?![a-z]))")
_REPEAT = _pattern(rf"(\d++) *+x *+(?={_OPERAND})")
_DICE = _pattern(rf" *+(\d*+) *+{_SIDES}")
_NUMBER = _pattern(r" *+(\d++)")
_MINUS = _pattern(r" *+-")
_OPEN = _pattern(r" *+\(")
_CLOSE = _pattern(r" *+\)")
_ADD = _pattern(rf" *+([-+])(?={_OPERAND})")
_MULTIPLY = _pattern(rf" *+([*/])(?={_OPERAND})")
_COMPARE = _pattern(rf" *+([<>=]=?|[≤≥])(?={_OPERAND})")
_COMPARISON_SPELLINGS = {"≥": ">=", "≤": "<=", "==": "="}
# After a space a modifier must stand alone, or it is the start of a label: `1d20 keep quiet`.
_EXPLODE = _pattern(r"!| ++!(?=$|[-+*/<>=≤≥) ]|k[hl\d]|d[hl])")
_SELECT = _pattern(
    r"(?: ++(?=(?:k[hl]?|d[hl])(?:$|[^a-z.'])))?(k[hl]?|d[hl])(?: *+(\d++)(?![a-z])|(\d*+))"
)
# What cannot begin a label, since it looks like more of the expression. ก is on the D key.
_BROKEN = _pattern(
    r"[-+*/<>=≤≥!%^)a-z\d]|[.,(ก]\d"
    r"| ++(?:[+≤≥]|[<>]=|[-*/<>=]++ *+(?:$|[-+\d])|x *+\d|d[hl]?\d++ *+$)"
)


def parse(text: str) -> tuple[Expression, str] | None:
    """The expression that `text` starts with and the label after it, or None if there is none."""
    text = text.lstrip()
    if text[:1].translate(_FOLD) not in _FIRST_CHARACTERS:
        return None
    reader = _Reader(text)
    expression = reader.expression()
    return None if expression is None else (expression, reader.rest())


class _Reader:
    def __init__(self, typed: str) -> None:
        self._typed = typed
        self._folded = typed.translate(_FOLD)
        self._at = len(self._folded) - len(self._folded.lstrip(" "))

    def expression(self) -> Expression | None:
        repeat = self._take(_REPEAT)
        if not _START.match(self._folded, self._at):
            return None
        repeats = int(repeat[1]) if repeat else 1
        if not 1 <= repeats <= limits.MOST_REPEATS:
            raise Refusal("dice.repeats", limit=limits.MOST_REPEATS)
        term = self._sum(depth=0)
        comparison = self._comparison()
        if _BROKEN.match(self._folded, self._at):
            raise self._broken()
        has_dice = bool(dice_in(term))
        if isinstance(term, int):
            term = _checked(Dice(term, 6))
        _check_size(term)
        return Expression(term, comparison, repeats, has_dice)

    def rest(self) -> str:
        """What has not been read, as it was typed."""
        start = self._at
        if len(self._folded) < len(self._typed):
            visible = [at for at, letter in enumerate(self._typed) if letter not in _INVISIBLE]
            start = visible[start] if start < len(visible) else len(self._typed)
        return self._typed[start:].strip()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._folded, self._at)
        if found:
            self._at = found.end()
            if self._at > limits.MOST_CHARACTERS:
                raise Refusal("dice.too_long", limit=limits.MOST_CHARACTERS)
        return found

    def _broken(self) -> Refusal:
        return Refusal("dice.broken", text=self.rest().partition("\n")[0][:20])

    def _comparison(self) -> Comparison | None:
        found = self._take(_COMPARE)
        if not found:
            return None
        term = self._sum(depth=0)
        _check_size(term)
        target = _constant(term)
        if target is None:
            raise Refusal("dice.compare_with_dice")
        return Comparison(_COMPARISON_SPELLINGS.get(found[1], found[1]), target)

    def _sum(self, depth: int) -> Term:
        term = self._product(depth)
        while sign := self._take(_ADD):
            term = Operation(term, sign[1], self._product(depth))
        return term

    def _product(self, depth: int) -> Term:
        term = self._operand(depth)
        while sign := self._take(_MULTIPLY):
            term = Operation(term, sign[1], self._operand(depth))
            if term.sign == "/" and _constant(term.right) == 0:
                raise Refusal("dice.divide_by_zero")
        return term

    def _operand(self, depth: int) -> Term:
        if depth > limits.MOST_NESTING:
            raise Refusal("dice.too_deep", limit=limits.MOST_NESTING)
        if found := self._take(_DICE):
            return self._dice(*found.groups())
        if found := self._take(_NUMBER):
            return int(found[1])
        if self._take(_MINUS):
            return Negated(self._operand(depth + 1))
        self._take(_OPEN)  # An operand was seen ahead, so nothing else can stand here.
        inner = self._sum(depth + 1)
        if not self._take(_CLOSE):
            raise self._broken() if ")" in self._folded[self._at :] else Refusal("dice.unclosed")
        return Bracketed(inner)

    def _dice(self, count: str, sides: str, fudge: str | None) -> Dice:
        explodes = False
        selections = []
        while True:
            if found := self._take(_SELECT):
                kind = "kh" if found[1] == "k" else found[1]
                selections.append((kind, int(found[2] or found[3] or 1)))
            elif not explodes and self._take(_EXPLODE):
                explodes = True
            else:
                break
        faces = 3 if fudge else 100 if sides == "%" else int(sides)
        return _checked(Dice(int(count or 1), faces, bool(fudge), explodes, tuple(selections)))


def _checked(dice: Dice) -> Dice:
    if dice.count > limits.MOST_DICE:
        raise Refusal("dice.too_many", limit=limits.MOST_DICE)
    if dice.count == 0:
        raise Refusal("dice.no_dice")
    if not 1 <= dice.sides <= limits.MOST_SIDES:
        raise Refusal("dice.sides", limit=limits.MOST_SIDES)
    if dice.explodes and dice.sides == 1:
        raise Refusal("dice.endless", limit=limits.MOST_DICE)
    if dice.selections and not (
        all(1 <= number <= dice.count for _, number in dice.selections)
        and dice.kept_ranks(dice.count)
    ):
        raise Refusal("dice.selection", dice=dice.count)
    return dice


def _constant(term: Term) -> int | None:
    return None if dice_in(term) else evaluate(term, lambda _: 0)


def _check_size(term: Term) -> None:
    if _size(term) > limits.LARGEST_NUMBER:
        raise Refusal("dice.too_big", limit=limits.LARGEST_NUMBER)


def _size(term: Term) -> int:
    """A bound on how far from zero any part of the term can be, explosions aside."""
    match term:
        case int():
            return max(term, 1)
        case Dice():
            return term.count * term.sides
        case Operation(left, "*", right):
            return _size(left) * _size(right)
        case Operation(left, "/", right):
            return max(_size(left), _size(right))
        case Operation():
            return _size(term.left) + _size(term.right)
        case _:
            return _size(term.inner)
