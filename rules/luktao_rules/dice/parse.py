"""Reads arithmetic on dice, numbers and names."""

import re

from luktao_rules.dice import limits
from luktao_rules.dice.cursor import Cursor
from luktao_rules.dice.expression import (
    Bracketed,
    Comparison,
    Dice,
    Expression,
    Labelled,
    Negated,
    Operation,
    Term,
    dice_in,
    evaluate,
    size,
)
from luktao_rules.dice.groups import COUNTED, SIDED, checked, read_group
from luktao_rules.dice.modifiers import WORD_ENDS, comparison_sign
from luktao_rules.dice.names import Names
from luktao_rules.dice.symbols import NO_WORDS, SYMBOLS, pattern
from luktao_rules.refusal import Refusal

_OPENERS = r"[-( ]*+"
_NUMBER_SOURCE = rf"\d++|<n>\d++{WORD_ENDS}"
# Digits that only begin a word, as in `3d` or `2nd`, start nothing.
_START = pattern(rf"{_OPENERS}(?:{SIDED}|\d++(?![a-z]))")
_OPERAND = pattern(rf"{_NUMBER_SOURCE}|{SIDED}|{COUNTED}")
_BEFORE_OPERAND = pattern(r"[-+( ]*+")
_REPEAT = pattern(rf" *+(\d++) *+x *+(?={_OPENERS}(?:\d|{SIDED}))")
_NUMBER = pattern(rf" *+(?={_NUMBER_SOURCE})<n>?(\d++)")
_COUNT_OR_BONUS = pattern(r"(?<=[^ ][-+])(\d++) ++(?=d\d)")
_UNARY = pattern(r" *+([-+])")
_SPACES = pattern(r" *+")
_OPEN = pattern(r" *+\(")
_CLOSE = pattern(r" *+\)")
_LABEL = pattern(r" *+\[ *+((?:(?![-+]\d|(?<![a-z])d\d)[^\[\]<advantage><disadvantage>]){1,40})\]")
_GOES_ON = pattern(r" *+[-+(\[<plus><minus><multiply><divide>]")
_ADD = pattern(r" *+([-+<plus><minus>])")
_ASIDE = pattern(r" *+[(\[] *+([-+*])(\d++) *+[)\]]")
_MULTIPLY = pattern(r" *+([*/])")
_MULTIPLY_ALL = pattern(r" *+([<multiply><divide>])")
_OVER_DICE = pattern(rf" *+/(?= *+{SIDED})")
_COMPARE = pattern(r" *+([<>=]=?|[≤≥])")
_NO_BRACKETS = str.maketrans("[]", "()")
_SIGNS = dict(zip(map(SYMBOLS.get, ("plus", "minus", "multiply", "divide")), "+-*/", strict=True))
# What cannot begin a label, since it looks like more of the expression. ก is on the D key.
_BROKEN = pattern(
    rf"(?!//|x ?\d)(?:[-+*/<>=≤≥!%^)a-z\d]|[.(ก]\d|,(?!{SIDED}|{COUNTED}|\d++x)\d)"
    r"| ++(?:[+≤≥]|[<>]=|-[a-z]|(?:[-*<>=]++|/++(?<!//)) *+(?:$|[-+\d]))| *+// *+\d++ *+$"
    rf"| *+[<plus><minus>]{WORD_ENDS}"
)


def parse(text: str) -> tuple[Expression, str] | None:
    """The expression in plain notation that `text` starts with, and the rest. None if it has none.

    The rest is not looked at. `request.read` is for all that people type.
    """
    cursor = Cursor(text.lstrip(), NO_WORDS)
    repeat = cursor.take(_REPEAT)
    if not cursor.sees(_START):
        return None
    terms = Terms(cursor, Names({}, lambda _: []))
    term = terms.sum()
    comparison = terms.comparison()
    terms.require_an_end()
    repeats, has_dice = int(repeat[1]) if repeat else 1, bool(dice_in(term))
    term = checked(Dice(term, 6)) if isinstance(term, int) else term
    expression = Expression(term, comparison, repeats, has_dice, notes=tuple(cursor.notes))
    return within_limits(expression), cursor.typed(cursor.at)


def within_limits(expression: Expression) -> Expression:
    if not 1 <= expression.repeats <= limits.MOST_REPEATS:
        raise Refusal("dice.repeats", limit=limits.MOST_REPEATS)
    _check_size(expression.term)
    return expression


class Terms:
    def __init__(self, cursor: Cursor, names: Names) -> None:
        self._cursor, self._names = cursor, names
        self._start = 0

    def sum(self) -> Term:
        self._start = self._cursor.at
        return self._sum(self._operand(0), 0)

    def continued(self, term: Term) -> Term:
        """With whatever is added to it or multiplies it at the cursor."""
        cursor = self._cursor
        self._start = cursor.at
        if self._sign(_MULTIPLY):
            term, cursor.at = as_operand(term), self._start
        return self._sum(term, 0)

    def comparison(self) -> Comparison | None:
        sign = self._sign(_COMPARE)
        return Comparison(comparison_sign(sign), constant(self.sum())) if sign else None

    def require_an_end(self) -> None:
        if self._cursor.sees(_BROKEN):
            raise self._cursor.broken()

    def has_operand(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        cursor.skip(_BEFORE_OPERAND)
        found = cursor.sees(_OPERAND) or self._names.ahead(cursor)
        cursor.at = start
        return bool(found)

    def _sign(self, signs: re.Pattern[str]) -> str | None:
        """Take one of the signs at the cursor, but only if an operand follows it."""
        cursor, start = self._cursor, self._cursor.at
        if (found := cursor.take(signs)) and self.has_operand():
            return _SIGNS.get(found[1], found[1])
        cursor.at = start
        return None

    def _sum(self, first: Term, depth: int) -> Term:
        term = self._product(first, depth)
        while self._cursor.sees(_GOES_ON):
            if aside := self._cursor.take(_ASIDE):
                left = as_operand(term) if aside[1] == "*" else term
                term = Operation(left, aside[1], int(aside[2]))
            elif sign := self._sign(_ADD):
                term = _added(term, sign, self._product(self._operand(depth), depth))
            elif sign := self._sign(_MULTIPLY_ALL):
                term = self._multiplied(as_operand(term), sign, depth)
            else:
                break
            self._cursor.check_length(self._start)
        return term

    def _product(self, term: Term, depth: int) -> Term:
        cursor = self._cursor
        while cursor.sees(_MULTIPLY):
            # `1d20+5/1d8+3` is likelier an attack and its damage.
            if (slash := cursor.sees(_OVER_DICE)) and "d20" in cursor.text[self._start : cursor.at]:
                raise cursor.ambiguous(*slash.span(), "; ", "/+")
            if not (sign := self._sign(_MULTIPLY)):
                break
            term = self._multiplied(term, sign, depth)
        return term

    def _multiplied(self, term: Term, sign: str, depth: int) -> Term:
        by = self._operand(depth)
        if sign == "/" and not dice_in(by) and constant(by) == 0:
            raise Refusal("dice.divide_by_zero")
        return Operation(term, sign, by)

    def _operand(self, depth: int) -> Term:
        cursor = self._cursor
        if depth > limits.MOST_NESTING:
            raise Refusal("dice.too_deep", limit=limits.MOST_NESTING)
        if found := cursor.sees(_COUNT_OR_BONUS):
            raise cursor.ambiguous(*found.span(), found[1], f"{found[1]}; ")
        term: Term | None = read_group(cursor)
        if term is None:
            if found := cursor.take(_NUMBER):
                term = int(found[1])
            elif found := cursor.take(_UNARY):
                inner = self._operand(depth + 1)
                return Negated(inner) if found[1] == "-" else inner
            else:
                term = self._bracketed(depth) if cursor.take(_OPEN) else self._name()
        if label := cursor.take(_LABEL):
            term = Labelled(term, cursor.typed(*label.span(1)))
        self._cursor.check_length(self._start)
        return term

    def _bracketed(self, depth: int) -> Term:
        cursor = self._cursor
        inner = self._sum(self._operand(depth + 1), depth + 1)
        if not cursor.take(_CLOSE):
            raise cursor.broken() if ")" in cursor.text[cursor.at :] else Refusal("dice.unclosed")
        return Bracketed(inner)

    def _name(self) -> Term:
        self._cursor.skip(_SPACES)
        if not (found := self._names.take(self._cursor)):
            raise self._cursor.broken()
        name, (roll, *others) = found
        if others or roll.comparison or roll.repeats > 1:
            raise Refusal("dice.name_first", name=name)
        return Labelled(as_operand(roll.term), name.translate(_NO_BRACKETS))


def as_operand(term: Term) -> Term:
    return Bracketed(term) if isinstance(term, Operation) else term


def _added(left: Term, sign: str, right: Term) -> Term:
    """A name that stands for -1 is shown as taken away."""
    if isinstance(right, Labelled) and isinstance(right.inner, Negated):
        return Operation(left, "+-"[sign == "+"], Labelled(right.inner.inner, right.label))
    return Operation(left, sign, right)


def constant(term: Term) -> int:
    if dice_in(term):
        raise Refusal("dice.compare_with_dice")
    _check_size(term)
    return evaluate(term, lambda _: 0)


def _check_size(term: Term) -> None:
    if size(term) > limits.LARGEST_NUMBER:
        raise Refusal("dice.too_big", limit=limits.LARGEST_NUMBER)
