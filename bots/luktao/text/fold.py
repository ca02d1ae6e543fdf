"""One form for all the ways that the same text can be typed."""

import re
import unicodedata
from functools import lru_cache

THAI_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_INVISIBLE = dict.fromkeys(
    [0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]
)
_DIGITS = {0x0E50 + digit: 0x30 + digit for digit in range(10)}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _INVISIBLE | _DIGITS | _FULL_WIDTH
_FOLDED = _PLAIN | {0xFE0F: None, ord("’"): ord("'")}
_TONE_AFTER_AM = re.compile("\u0e4d\u0e32([\u0e48-\u0e4b]+)")
_STACKED_MARKS = re.compile(f"[{THAI_MARKS}]{{2,}}")


def fold(text: str) -> str:
    """For comparing only: people are always shown the text as it was written."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text.translate(_FOLDED)).casefold()
    # NFKC splits ำ in two, which lets its ring sort among the other marks before we rejoin it.
    if "\u0e4d" in text:
        text = _TONE_AFTER_AM.sub("\\1\u0e4d\u0e32", text)
    text = _STACKED_MARKS.sub(lambda marks: "".join(sorted(set(marks[0]))), text)
    return text.replace("\u0e4d\u0e32", "ำ").replace("เเ", "แ")


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    return "".join(fold(name).split())


def plain(text: str) -> str:
    """With ASCII digits and signs, and nothing invisible. Unlike `fold`'s, it is fit to show."""
    return text.translate(_PLAIN)


def unbracketed(text: str) -> str:
    """Less a pair of brackets around the whole, or a closing one that has lost its pair."""
    if text.startswith("(") and text.find(")") == len(text) - 1:
        return text[1:-1]
    return text.replace(")", "", 1) if text.count(")") > text.count("(") else text


def one_line(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
