"""A dice expression as a tree, and what each part of it means."""

import operator
from collections.abc import Callable, Mapping

from msgspec import Struct

from luktao_rules.refusal import Refusal


class Dice(Struct, frozen=True, tag=True):
    count: int
    sides: int
    fudge: bool = False
    explodes: bool = False
    selections: tuple[tuple[str, int], ...] = ()
    """`kh`, `kl`, `dh` or `dl`, each with its number, applied in order."""

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fudge else range(1, self.sides + 1)

    @property
    def text(self) -> str:
        sides = "F" if self.fudge else self.sides
        selections = "".join(f"{kind}{number}" for kind, number in self.selections)
        return f"{self.count}d{sides}{'!' * self.explodes}{selections}"

    def kept_ranks(self, fallen: int) -> range:
        """Which of `fallen` dice count, once they are lined up from the highest."""
        ranks = range(fallen)
        for kind, number in self.selections:
            if kind == "kh":
                ranks = ranks[:number]
            elif kind == "kl":
                ranks = ranks[-number:]
            elif kind == "dh":
                ranks = ranks[number:]
            else:
                ranks = ranks[:-number]
        return ranks


class Negated(Struct, frozen=True, tag=True):
    inner: "Term"


class Bracketed(Struct, frozen=True, tag=True):
    inner: "Term"


class Operation(Struct, frozen=True, tag=True):
    left: "Term"
    sign: str
    right: "Term"


Term = int | Dice | Negated | Bracketed | Operation


def _divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise Refusal("dice.divide_by_zero")
    return dividend // divisor


ARITHMETIC: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
}
_COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
}


class Comparison(Struct, frozen=True):
    sign: str
    target: int

    @property
    def text(self) -> str:
        return f"{self.sign}{self.target}"

    def holds(self, total: int) -> bool:
        return _COMPARISONS[self.sign](total, self.target)


class Expression(Struct, frozen=True):
    term: Term
    comparison: Comparison | None
    repeats: int
    has_dice: bool
    """Whether dice were written out: not so for `2+3*4`, nor for the `3` that means 3d6."""

    @property
    def text(self) -> str:
        """The notation in its normal form, without the repeat."""
        text = write(self.term, lambda dice: dice.text, str)
        return text + self.comparison.text if self.comparison else text


def dice_in(term: Term) -> list[Dice]:
    match term:
        case int():
            return []
        case Dice():
            return [term]
        case Operation():
            return dice_in(term.left) + dice_in(term.right)
        case _:
            return dice_in(term.inner)


def evaluate(term: Term, total_of: Callable[[Dice], int]) -> int:
    """The term's value, asking `total_of` about each group of dice from left to right."""
    match term:
        case int():
            return term
        case Dice():
            return total_of(term)
        case Operation():
            left = evaluate(term.left, total_of)
            return ARITHMETIC[term.sign](left, evaluate(term.right, total_of))
        case Negated():
            return -evaluate(term.inner, total_of)
        case Bracketed():
            return evaluate(term.inner, total_of)


def write(term: Term, write_dice: Callable[[Dice], str], write_sign: Callable[[str], str]) -> str:
    """The term as text, asking `write_dice` about each group of dice from left to right."""
    match term:
        case int():
            return str(term)
        case Dice():
            return write_dice(term)
        case Operation():
            left = write(term.left, write_dice, write_sign)
            return left + write_sign(term.sign) + write(term.right, write_dice, write_sign)
        case Negated():
            return f"-{write(term.inner, write_dice, write_sign)}"
        case Bracketed():
            return f"({write(term.inner, write_dice, write_sign)})"
