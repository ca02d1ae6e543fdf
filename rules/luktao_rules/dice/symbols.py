"""Turns the words of any language into symbols, so that the grammar needs none of its own.

`2 ลูก บวก หนึ่ง` and `two dice plus 1` both become a number, `<die>`, `<plus>` and a number. A
symbol is one private-use character, which patterns write as `<die>`. A spelled number becomes
`<n>` and its digits.
"""

import re
import string
from collections.abc import Iterator, Mapping, Sequence

from luktao_rules.dice.limits import MOST_CHARACTERS_READ

MEANINGS = (
    *("die", "sided", "d", "a", "the", "with", "on", "to", "and", "or", "not", "polite"),
    *("plus", "minus", "multiply", "divide", "times", "twice"),
    *("keep", "drop", "highest", "lowest", "high", "low", "reroll", "explode", "count", "crit"),
    *("advantage", "disadvantage", "cc", "bonus", "penalty", "vs", "tn", "dc"),
    *("get", "at_least", "at_most", "over", "under", "exactly", "or_more", "or_less"),
)
SYMBOLS = {meaning: chr(0xE000 + at) for at, meaning in enumerate(("n", *MEANINGS))}
_CLASSES = {"any": "\ue001-\ue0ff", "thai": "ก-ฮะ-ฺเ-ๅ็-๎"}

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f"
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
# Every character maps to one character or to none, so a position can be traced back.
_FOLD = {
    **{code + _FULL_WIDTH_OFFSET: chr(code).lower() for code in range(ord("!"), ord("~") + 1)},
    **dict.fromkeys(range(0xE000, 0xE100), "\ufffd"),
    **str.maketrans(string.ascii_uppercase, string.ascii_lowercase),
    **str.maketrans("“”‘’—➕➖", "\"\"''-+-"),
    **str.maketrans("๐๑๒๓๔๕๖๗๘๙×÷−–\t\u00a0\u202f\u3000", "0123456789*/--    ", _INVISIBLE),
}


def pattern(source: str) -> re.Pattern[str]:
    """`<any>` and `<thai>` are ranges, for use between square brackets."""
    meant = SYMBOLS | _CLASSES
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda name: meant[name[1]], source), re.ASCII)


def folded(text: str) -> str:
    return text.translate(_FOLD)


_RUN = pattern(r"[<thai>]+|[a-z]+")
_LATIN_PHRASE = re.compile(r"([a-z]+)(?:[ -]([a-z]+)(?:[ -]([a-z]+))?)?")
_INSIDE_A_SYLLABLE = pattern(r"(?<=[เ-ไ])|[ะ-ฺ็-๎]")
_SHORT = 2


class Vocabulary:
    """From each lower-case spelling, without spaces, to one of `MEANINGS` or to a number."""

    def __init__(self, meanings: Mapping[str, str | int]) -> None:
        self._symbols = {
            word: SYMBOLS[each] if isinstance(each, str) else f"{SYMBOLS['n']}{each}"
            for word, each in meanings.items()
        }
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(meanings, key=len, reverse=True):
            self._by_initial.setdefault(word[:_SHORT], []).append(word)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Where each word starts and ends, and its symbol."""
        at = 0
        while run := _RUN.search(text, at, MOST_CHARACTERS_READ):
            if run[0].isascii():
                found = self._spaced(text, run.start())
                at = found[0][1] if found else run.end()
            else:
                found, at = self._unspaced(text, *run.span()), run.end()
            yield from found

    def _spaced(self, text: str, start: int) -> list[tuple[int, int, str]]:
        phrase = _LATIN_PHRASE.match(text, start)
        assert phrase
        for words in range(phrase.lastindex or 0, 0, -1):
            word, end = "".join(phrase.groups()[:words]), phrase.end(words)
            if word in self._symbols and (len(word) > 1 or text[end : end + 1] == " "):
                return [(start, end, self._symbols[word])]
        return []

    def _unspaced(self, text: str, start: int, end: int) -> list[tuple[int, int, str]]:
        found, at, after_word = [], start, start
        while at < end:
            for word in self._by_initial.get(text[at : at + _SHORT], ()):
                stop = at + len(word)
                # A short word is too often the end of another, as ลบ is of หลบ.
                if (
                    text.startswith(word, at)
                    and (at == after_word or len(word) > _SHORT)
                    and not any(_INSIDE_A_SYLLABLE.match(text, edge) for edge in (at, stop))
                ):
                    found.append((at, stop, self._symbols[word]))
                    at = after_word = stop
                    break
            else:
                at += 1
        return found


NO_WORDS = Vocabulary({"vs": "vs"})


def in_symbols(typed: str, vocabulary: Vocabulary) -> tuple[str, Sequence[int]]:
    """The text in symbols, and for each position in it, and its end, the position in `typed`."""
    text = folded(typed)
    places: Sequence[int] = range(len(typed) + 1)
    if len(text) < len(typed):
        places = [at for at, letter in enumerate(typed + " ") if letter not in _INVISIBLE]
    pieces, moved, done = [], list[int](), 0
    for start, end, symbol in vocabulary.find(text):
        pieces += [text[done:start], symbol]
        moved += [*places[done:start], *[places[start]] * len(symbol)]
        done = end
    return ("".join(pieces) + text[done:], [*moved, *places[done:]]) if pieces else (text, places)
