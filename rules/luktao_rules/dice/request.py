"""Reads all that someone asks to have rolled: one roll or several, with options and words.

Whatever looks like notation is understood, asked about or refused. It is never taken for words,
unless it is in quotes or follows `#` or `//`.
"""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from luktao_rules.dice import limits, shorthand
from luktao_rules.dice.cursor import ONLY_WORDS, Ambiguous, Cursor
from luktao_rules.dice.expression import Dice, Expression, Operation
from luktao_rules.dice.groups import COUNTED, SIDED
from luktao_rules.dice.heads import Heads
from luktao_rules.dice.modifiers import WORD_ENDS
from luktao_rules.dice.names import Names
from luktao_rules.dice.options import Options
from luktao_rules.dice.plan import Plan
from luktao_rules.dice.roll import dice_named
from luktao_rules.dice.symbols import NO_WORDS, Vocabulary, pattern
from luktao_rules.refusal import Refusal

# Three short cuts, for speed: most requests are like `2d6+1`, and most words are only words.
_COMMONEST = pattern(r"([1-9]\d?)?d(?!66)([1-9]\d{0,2})(?:([-+])(\d{1,3}))?")
_PLAIN_WORD = pattern(r"(?!min|max|df)[a-z]{3,}+(?![\d(])|[<thai>]++(?!\d)")
_PLAIN_DICE = pattern(r"\d*+d\d")

_SPACES = pattern(r"[ \n]*+")
_POLITE_END = pattern(r"(?:[ ,.ๆ]*+<polite>)++[ ,.!~ๆ]*+$")
_COMMENT = pattern(r"#|//")
_QUOTED = pattern(r'"[^"]*+"|(?<![a-z\d])\'[^\']*+\'(?![a-z])')
_SEPARATOR = pattern(rf"(?:[;,&|]|<and>(?![<thai>])|<and>(?=[^ ]{{0,30}}? ?{SIDED}))[ ,<and>]*+")
_DICE_IN_THIS_PART = pattern(rf'[^;,&|"#]{{0,60}}?(?:(?<![a-z\d]){SIDED}|<cc>)|{COUNTED}')
_VERSUS = pattern(
    rf'<vs>\.?(?=[^;,&|"#\d]{{0,30}}?(?<![a-z]){SIDED})|[<vs><over>](?= *+(?:{SIDED}|{COUNTED}))'
)
_ARITHMETIC = pattern(
    r"(?:[(\[] *+(?=[-+*]\d++ *+[)\]]))?(?:[-+*/<plus><minus>]|(?<![<thai>])[<multiply><divide>])"
)
_ON_ITS_OWN = pattern(rf"(?<= ). |. *+{SIDED}|[(\[]|(?<= ).\d++ *+(?:$|[-+;,<any>])")
"""A sign after words that surely goes on with the sum: `+ 2`, `+2d6`, `(+2)`, or a last `+2`."""
_WORD = pattern(
    rf"(?s)[a-z]++\d*+|<n>?\d++(?:[a-z]++|\+{WORD_ENDS}|[-*/]\d++(?![a-z]))?|[<thai>]++|."
)
"""`2nd`, `555+`, `30-60` and `1/2` are each one word."""
_PUNCTUATION = ' :=,;&|"'


class Request(Struct, frozen=True):
    rolls: list[Expression]
    says: str = ""
    """The words that are no roll's own label."""
    words: str = ""
    """All that is not notation."""
    text: str = ""
    """What was read."""


def read(
    text: str,
    vocabulary: Vocabulary = NO_WORDS,
    names: Mapping[str, str] | None = None,
    *,
    words_first: bool = True,
) -> Request | None:
    """None if the text asks for no roll. `names` gives what each stands for: `+3`, `2d6+1`.

    Without `words_first`, it is also None if words come before the dice.
    """
    if common := _COMMONEST.fullmatch(text):
        count, sides, sign, added = common.groups()
        dice = Dice(int(count or 1), int(sides))
        term = Operation(dice, sign, int(added)) if sign else dice
        return Request([Expression(term, None, 1, has_dice=True)], text=text)

    def rolls_in(inner: str) -> list[Expression]:
        request = _Reader(inner, vocabulary, known).request()
        if request is None:
            return []
        first, *others = request.rolls
        return [replace(first, label=f"{first.label} {request.says}".strip()), *others]

    known = Names(names or {}, rolls_in)
    return _Reader(text.strip(), vocabulary, known).request(words_first=words_first)


class _Reader:
    def __init__(self, text: str, vocabulary: Vocabulary, names: Names) -> None:
        self._cursor, self._names = Cursor(text, vocabulary), names
        self._plans = [Plan()]
        self._heads = Heads(self._cursor, names)
        self._plan = self._plans[0]
        self._head_at = 0
        self._words_from: int | None = None
        self._last_word_end = 0
        self._comment = self._courtesy = ""
        self._trouble: Refusal | None = None
        """Notation that was not understood, before any dice."""

    def request(self, *, words_first: bool = True) -> Request | None:
        cursor, steps = self._cursor, 0
        while cursor.skip(_SPACES) and cursor.at < len(cursor.text):
            steps += 1
            if cursor.at > limits.MOST_CHARACTERS_READ or steps > limits.MOST_STEPS:
                self._only_words_remain()
            else:
                self._step()
            if self._among_words and not words_first and self._plans[0].term is None:
                return None
        self._end_words()
        if (first := self._plans[0]).term is None:
            # `/roll advantage` is a d20. This comes last, in case the word began a name.
            if not (words_first and first.edges) or first.words:
                return None
            first.term = Dice(1, 20)
        return self._finished()

    def _step(self) -> None:
        cursor, start = self._cursor, self._cursor.at
        if not self._among_words and cursor.skip(_POLITE_END):
            self._courtesy = cursor.typed(start)
            return
        if (not self._names.ahead(cursor) and cursor.skip(_PLAIN_WORD)) or cursor.skip(_QUOTED):
            self._add_words(start)
        elif cursor.skip(_COMMENT):
            self._comment, cursor.at = cursor.typed(cursor.at), len(cursor.text)
        elif self._notation():
            self._plan.notes += cursor.notes
            cursor.notes.clear()
        else:
            self._refuse_shorthand()
            cursor.skip(_WORD)
            self._add_words(start)

    def _add_words(self, start: int) -> None:
        self._words_from = start if self._words_from is None else self._words_from
        self._last_word_end = self._cursor.at

    @property
    def _among_words(self) -> bool:
        return self._words_from is not None

    def _end_words(self, into: list[str] | None = None) -> None:
        if self._words_from is None:
            return
        if into is None:
            into = self._plan.before if self._plan.term is None else self._plan.after
        words = self._cursor.typed(self._words_from, self._last_word_end)
        into += [words] if words.strip('" ') else []
        self._words_from = None

    def _notation(self) -> bool:
        cursor, plan = self._cursor, self._plan
        if plan.term is not None and (self._separator() or self._arithmetic()):
            return True
        if plan.term is None and not self._among_words and self._names.ahead(cursor):
            return self._head()
        return self._option() or self._head()

    def _option(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if cursor.sees(_PLAIN_DICE):
            return False
        options = Options(cursor, self._heads.terms, self._plans, self._plan)
        try:
            if not options.read(among_words=self._among_words):
                return False
        except Refusal:
            cursor.at = start
            if self._plans[0].term is not None or self._heads.dice_follow():
                raise
            return False
        self._end_words()
        return True

    def _head(self) -> bool:
        """The dice or the name that a roll starts with, or a check's skill."""
        plan, start = self._plan, self._cursor.at
        is_whole = plan.term is not None and not (plan.is_check and not plan.comparison)
        started = Plan() if is_whole else plan
        words = plan.before if plan.term is None else plan.after
        more = self._heads.read(started, plan if is_whole else None, among_words=self._among_words)
        if more is None:
            return False
        if self._trouble:
            raise self._trouble
        self._end_words(words)
        self._plans += [started, *more] if is_whole else more
        self._plan, self._head_at = started, start
        return True

    def _separator(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        opposes = cursor.skip(_VERSUS)
        if not opposes and not (
            cursor.skip(_SEPARATOR)
            and (cursor.sees(_DICE_IN_THIS_PART) or self._names.ahead(cursor))
        ):
            cursor.at = start
            return False
        self._end_words()
        self._plan = Plan(opposes=opposes, parted=True)
        self._plans.append(self._plan)
        return True

    def _arithmetic(self) -> bool:
        """`1d8 slashing + 2d6 fire`. But the 1 of `hit with my +1 sword` may be counted already."""
        cursor, plan, start = self._cursor, self._plan, self._cursor.at
        if plan.term is None or not cursor.sees(_ARITHMETIC):
            return False
        is_sure = bool(cursor.sees(_ON_ITS_OWN)) or not self._among_words
        if self._heads.terms.continued(plan.term) is plan.term:
            return False
        end, cursor.at = cursor.at, start
        self._end_words()
        if of_the_same_name := self._plans[self._plans.index(plan) + 1 :]:
            raise self._which_roll([plan, *of_the_same_name], end, is_sure=is_sure)
        if not is_sure and (cursor.text[start - 1] != " " or " " in " ".join(plan.after)):
            spaced = f" {cursor.typed(start, start + 1)} {cursor.typed(start + 1, end)}"
            raise cursor.ambiguous(start, end, spaced, ONLY_WORDS)
        if plan.is_check:
            raise cursor.broken()
        plan.label_last_term()
        plan.term = self._heads.terms.continued(plan.term)
        self._heads.end_of_terms(plan)
        return True

    def _which_roll(self, named: list[Plan], end: int, *, is_sure: bool) -> Ambiguous:
        """`Sword at the ogre + 1d6`, where Sword is an attack and its damage."""
        cursor, start = self._cursor, self._cursor.at
        rolls = [each.finished(each.name) for each in named]
        cursor.at, words = end, " ".join(named[0].after).replace('"', "")
        doubt = self._heads.which_roll(self._head_at, rolls, cursor.typed(start, end), words)
        if not is_sure:
            doubt.meanings += cursor.ambiguous(start, end, ONLY_WORDS).meanings
        return doubt

    def _refuse_shorthand(self) -> None:
        cursor = self._cursor
        beside = self._plan.term is not None and not self._among_words
        if shorthand.starts_here(cursor, beside_dice=beside):
            self._trouble = self._trouble or cursor.broken("dice.not_a_label")
            if self._plans[0].term is not None:
                raise self._trouble

    def _only_words_remain(self) -> None:
        cursor = self._cursor
        if self._plans[0].term is not None and shorthand.stands_further_on(cursor):
            raise Refusal("dice.too_wordy")
        start, cursor.at = cursor.at, len(cursor.text)
        self._add_words(start)

    def _finished(self) -> Request:
        plans = self._plans
        if plans[-1].term is None:
            raise Refusal("dice.broken", text=plans[-1].words[:20])
        words = " ".join(filter(None, [*(each.words for each in plans), self._comment]))
        if words:
            _share_out_words(plans)
        rolls, says = [], []
        are_several = not all(each.from_a_name for each in plans[1:])
        for each in plans:
            is_label = are_several and len(each.words) <= limits.LONGEST_LABEL
            label = f"{each.name} {each.words}".strip(_PUNCTUATION) if is_label else each.name
            rolls.append(each.finished(label))
            says.append("" if is_label else each.words)
        if sum(each.repeats for each in rolls) > limits.MOST_REPEATS:
            raise Refusal("dice.repeats", limit=limits.MOST_REPEATS)
        if sum(map(dice_named, rolls)) > limits.MOST_DICE:
            raise Refusal("dice.too_many", limit=limits.MOST_DICE)
        said = " ".join(filter(None, [*says, self._comment])).strip(" :=,;")
        return Request(rolls, said, words or self._courtesy, self._cursor.typed(0))


def _share_out_words(plans: list[Plan]) -> None:
    """Words come before their dice in `hit 1d20 damage 1d8`, and after in `1d20 hit 1d8 damage`."""
    for plan in plans:
        if plan.labels_terms:
            plan.label_last_term()
    if plans[0].before or not plans[-1].after:
        for plan, following in pairwise(plans):
            if not following.parted:
                following.before, plan.after = plan.after, []
