"""Reads what a roll starts with: dice, a name, a range, a bare number or a check's skill."""

from msgspec.structs import replace

from luktao_rules.dice.cursor import ONLY_WORDS, Ambiguous, Cursor, Meaning
from luktao_rules.dice.expression import (
    AGAINST_SKILL,
    Comparison,
    Dice,
    Expression,
    Labelled,
    Note,
    Operation,
    Term,
    dice_in,
)
from luktao_rules.dice.groups import COUNTED, NOUN, SIDED, checked
from luktao_rules.dice.names import Names
from luktao_rules.dice.parse import Terms, constant
from luktao_rules.dice.plan import Plan
from luktao_rules.dice.symbols import pattern

DICE_AHEAD = rf"(?:[( ]*+\d++ *+[-+*/] *+){{0,9}}[( ]*+{SIDED}"
_DICE = pattern(DICE_AHEAD)
_COUNTED = pattern(COUNTED)
_LATER_DICE = pattern(rf'[^"#]{{0,120}}?(?<![a-z]){SIDED}')
_INSIDE_SOMETHING = pattern(r"(?<=[{\[*/^%@$\\])|(?<=[a-z])\(")
"""Dice in notation that we lack: `{4d6,3d8}`, `max(1d4,2)`."""
_REPEAT = pattern(r"(\d{1,9}+)(?: *+([x#]) *+| ++)")
_ARITHMETIC = pattern(rf"[-( ]*+(?:\d++(?![a-z])|{SIDED})")
_NOUN = pattern(rf"{NOUN} *+(?=[\d<n>])")
_RANGE = pattern(
    r"(?:<on> *+)?<n>?+(\d{1,9}+) *+(?:[-~<to>]|\.\.++) *+<n>?+(\d{1,9}+)"
    r"(?![a-z\d]| *+(?:[-+*/\[<sided><die>]|d\d))"
)
_MAYBE_SIDES = pattern(r"<n>?+(\d{1,9}+) *+<sided>")
_SIGNED_D20 = pattern(r"([-+]) *+1?d20(?![\dk])")
_MODIFIER = pattern(r"[+<plus>] *+\d")
_CHECK = pattern(r"<cc>")
_SKILL_FOLLOWS = pattern(r"<cc>[ <=]*+\d")
_D100 = pattern(r"1?d(?:100|%)(?![a-z\d])")
_SANITY_LOSS = pattern(r"\d++(?:d\d++)? *+/ *+\d*+d\d|\d++/\d++(?!\d)")
_ONE_GROUP_ENDS = pattern(r" *+\d*+d\d++ *+$")
_SIGN = pattern(r" *+[-+*/<plus><minus>]")
_SKILL = pattern(r"<n>?+\d")
_WHOLE_SKILL = pattern(r"(\d{1,9}+)(?: ?%|(?= *+<die>)| ?/ ?\d++ ?/ ?\d++| ?/ ?\d\d++)")
"""A sheet may have a skill's half and fifth beside it: `55/27/11`."""
_BONUS_OR_SUM = pattern(r"\d++( *+([-+])([12]))(?!\d)")
_SIZES_OF_DICE = (20, 100)


class Heads:
    def __init__(self, cursor: Cursor, names: Names) -> None:
        self._cursor, self._names = cursor, names
        self.terms = Terms(cursor, names)

    def dice_follow(self) -> bool:
        return bool(self._cursor.sees(_LATER_DICE))

    def read(self, plan: Plan, previous: Plan | None, *, among_words: bool) -> list[Plan] | None:
        """Fills `plan`, and gives any further rolls of the same name. None if nothing starts here.

        `previous` is the roll before it, if no separator has come since.
        """
        cursor, start = self._cursor, self._cursor.at
        if plan.is_check:
            return self._skill(plan)
        if previous and previous.is_percentile and cursor.sees(_SANITY_LOSS):
            raise cursor.broken("dice.sanity")
        repeat = None if cursor.sees(_DICE) else cursor.take(_REPEAT)
        if repeat and (repeat[2] or not among_words):
            starts = cursor.sees(_DICE) or cursor.sees(_CHECK) or self._names.ahead(cursor)
            if starts or (repeat[2] == "x" and not previous and cursor.sees(_ARITHMETIC)):
                plan.repeats = int(repeat[1]) * (plan.repeats or 1)
                return self._start(plan, None, among_words=False)
        cursor.at = start
        return self._start(plan, previous, among_words=among_words)

    def _start(self, plan: Plan, previous: Plan | None, *, among_words: bool) -> list[Plan] | None:
        cursor, is_first = self._cursor, not (previous or among_words)
        start = cursor.at
        if is_first and (named := self._names.take(cursor)):
            return self._named(plan, start, *named)
        if cursor.sees(_SKILL_FOLLOWS) or (is_first and cursor.sees(_CHECK)):
            cursor.skip(_CHECK)
            plan.term, plan.is_check = Dice(1, 100), True
            return []
        if cursor.sees(_DICE):
            if cursor.sees(_INSIDE_SOMETHING):
                cursor.at -= 1
                raise cursor.broken()
        elif previous:
            if not among_words:
                self._question_what_follows(previous)
            return None
        elif not cursor.sees(_COUNTED) or (among_words and self.dice_follow()):
            return self._without_dice(plan) if is_first and not plan.parted else None
        plan.term = self.terms.sum()
        self.end_of_terms(plan)
        return []

    def end_of_terms(self, plan: Plan) -> None:
        if not plan.comparison:
            plan.comparison = self.terms.comparison()
        self.terms.require_an_end()

    def _question_what_follows(self, previous: Plan) -> None:
        cursor = self._cursor
        if found := cursor.sees(_COUNTED):
            raise cursor.ambiguous(*found.span(), "; {}", ONLY_WORDS)
        if named := self._names.ahead(cursor):
            if not self._names.is_a_number(named[0]):
                if previous.name:
                    raise cursor.ambiguous(cursor.at, named[1], "; {}", ONLY_WORDS)
            elif isinstance(previous.term, Dice) and not previous.comparison:
                joining = " vs {}" if previous.is_percentile else " + {}"
                raise cursor.ambiguous(cursor.at, named[1], joining, ONLY_WORDS)

    def _without_dice(self, plan: Plan) -> list[Plan] | None:
        cursor, start = self._cursor, self._cursor.at
        if found := cursor.sees(_SIGNED_D20):
            rolls = f"2d20k{'h' if found[1] == '+' else 'l'}1", f"0{found[1]}1d20"
            raise cursor.ambiguous(*found.span(), *rolls)
        if cursor.sees(_MODIFIER) and not self.dice_follow():
            if plan.edges:
                plan.term = self.terms.continued(Dice(1, 20))
                self.end_of_terms(plan)
                return []
            raise cursor.ambiguous(start, len(cursor.text), "1d20{}", "2d6{}")
        cursor.skip(_NOUN)
        if found := cursor.sees(_MAYBE_SIDES):
            raise cursor.ambiguous(*found.span(), f"1d{found[1]} ", f'{found[1]}d6 "{{}}"')
        if (found := cursor.sees(_RANGE)) and int(found[1]) < int(found[2]):
            cursor.at, plan.term, plan.has_dice = found.end(), _between(*found.groups()), False
        elif cursor.sees(_ARITHMETIC):
            plan.term = self.terms.sum()
            plan.has_dice = bool(dice_in(plan.term))
        else:
            cursor.at = start
            return None
        if isinstance(count := plan.term, int):
            if self.dice_follow() and count > 0:
                raise cursor.ambiguous(start, cursor.at, f"{count}x ", f"{count}d6; ", ONLY_WORDS)
            plan.term = checked(Dice(count, 6))
            if count in _SIZES_OF_DICE:
                plan.notes.append(Note("dice.note.bare_number", str(count)))
        self.end_of_terms(plan)
        return []

    def _named(
        self, plan: Plan, start: int, name: str, rolls: list[Expression]
    ) -> list[Plan] | None:
        cursor, end = self._cursor, self._cursor.at
        first, *others = map(Plan.of, rolls)
        assert first.term is not None
        if first.dice and cursor.sees(_DICE):
            raise cursor.ambiguous(start, end, "{}; ", "{} + ", ONLY_WORDS)
        if not first.dice and not self._names.open:
            # A number first: `Str`, `Str 1d20`, or only a word, as in `Str save 1d20+5`.
            if not self.dice_follow():
                raise self._which_dice(start, name)
            if dice := cursor.sees(_ONE_GROUP_ENDS):
                joining = " vs " if "d100" in dice[0] else "+"
                joined = dice[0] + joining + cursor.typed(start, end)
                raise cursor.ambiguous(start, dice.end(), joined, dice[0])
            if not cursor.sees(_SIGN):
                cursor.at = start
                return None
        for each in (first, *others):
            each.repeats = (plan.repeats or 1) * (each.repeats or 1)
        plan.become(first, name if first.dice else "")
        term = first.term if first.dice else Labelled(first.term, name)
        if plan.is_check:
            assert rolls[0].comparison
            self._adjust_skill(plan, rolls[0].comparison.target)
        else:
            plan.term = self.terms.continued(term)
            plan.has_dice = bool(plan.dice)
        if others and cursor.at > end:
            rolls = [replace(rolls[0], label=plan.name), *rolls[1:]]
            raise self.which_roll(start, rolls, cursor.typed(end, cursor.at))
        self.end_of_terms(plan)
        return others

    def _which_dice(self, start: int, name: str) -> Exception:
        """A number from a sheet is added to dice, or is a skill to roll under."""
        cursor = self._cursor
        added, under = ["1d20+{}", "2d6+{}"], ["1d100 vs {}"]
        is_signed = self._names.texts[name].strip().startswith(("+", "-"))
        ways = added if is_signed else under + added[:1]
        return cursor.ambiguous(start, cursor.at, *ways)

    def which_roll(
        self, start: int, rolls: list[Expression], added: str, words: str = ""
    ) -> Ambiguous:
        """`Sword + 2`, where Sword is an attack and its damage."""
        cursor, meanings = self._cursor, list[Meaning]()
        for chosen, roll in enumerate(rolls):
            changed = replace(roll, comparison=None).text + added
            changed += roll.comparison.text if roll.comparison else ""
            texts = [changed if at == chosen else each.text for at, each in enumerate(rolls)]
            parts = (
                f'{e.repeats}x {text} "{e.label}"' for e, text in zip(rolls, texts, strict=True)
            )
            meanings.append(Meaning("; ".join(parts) + (words and f' "{words}"')))
        return cursor.ambiguous(start, cursor.at, *meanings)

    def _skill(self, plan: Plan) -> list[Plan] | None:
        cursor = self._cursor
        if cursor.skip(_D100):
            return []
        if found := cursor.sees(_BONUS_OR_SUM):
            # In some tools `55 +1` is a bonus die. `+01` can only be a sum.
            tens = f" {'b' if found[2] == '+' else 'p'}{found[3]} "
            raise cursor.ambiguous(*found.span(1), tens, f"{found[2]}0{found[3]}")
        if found := cursor.take(_WHOLE_SKILL):
            plan.comparison = Comparison(AGAINST_SKILL, int(found[1]))
        elif cursor.sees(_SKILL) and self.terms.has_operand():
            plan.comparison = Comparison(AGAINST_SKILL, constant(self.terms.sum()))
        elif named := self._names.take(cursor):
            plan.name, (roll, *others) = named
            if others or (roll.has_dice and not Plan.of(roll).is_check):
                raise cursor.broken("dice.needs_skill")
            skill = roll.comparison.target if roll.comparison else constant(roll.term)
            self._adjust_skill(plan, skill)
        else:
            return None
        self.terms.require_an_end()
        return []

    def _adjust_skill(self, plan: Plan, skill: int) -> None:
        """`Spot+10`, `Spot/2`."""
        plan.comparison = Comparison(AGAINST_SKILL, constant(self.terms.continued(skill)))


def _between(lowest: str, highest: str) -> Term:
    below = int(lowest) - 1
    dice = checked(Dice(1, int(highest) - below))
    return Operation(dice, "+" if below > 0 else "-", abs(below)) if below else dice
