"""Regular expressions for the catalogs' words."""

import re
from collections.abc import Iterable

from luktao.text.catalog import languages


def any_word(kind: str, word_ids: Iterable[str]) -> str:
    """A pattern for some of the catalogs' words, in any language."""
    words = {
        spelling
        for language in languages().values()
        for word_id in word_ids
        for spelling in language.words[kind][word_id]
    }
    ways = sorted(words, key=lambda each: (-len(each), each))
    return f"(?:{'|'.join(map(however_typed, ways))})"


def whole_word(kind: str, *word_ids: str) -> str:
    """As `any_word`, but not inside a longer Latin word. Thai has no spaces to test that by."""
    return rf"(?<![a-z]){any_word(kind, word_ids)}(?![a-z])"


def however_typed(word: str) -> str:
    """Thai keyboards can also give ำ and แ as two characters each."""
    return re.escape(word).replace("ำ", "(?:ำ|\u0e4d\u0e32)").replace("แ", "(?:แ|เเ)")
