"""Tells a sheet's settings, as in `Sword damage 2`, from words that only describe."""

import re
from functools import cache

from luktao.text.word_patterns import whole_word

_REACH = 80
"""How far a verb may stand from the number that it governs."""
_VERBS = "costs", "lowers", "blocks", "restores", "deals", "outcome"
_CLAUSE_BEGINS = re.compile(r"[,;:(\[·\n]| [-–—] ")
_SHORTHAND = re.compile(r"\+|atk|\dsp", re.IGNORECASE)
_NO_PLAIN_NUMBER = re.compile(r" ?%|d\d", re.IGNORECASE)


@cache
def _word(*ids: str) -> re.Pattern[str]:
    return re.compile(whole_word("sheet", *ids), re.IGNORECASE)


def _verbs_against(kind: str, term: str) -> re.Pattern[str]:
    if kind == "cost":
        return _word("lowers", "restores")
    if kind == "points":
        return _word("lowers", "costs")
    is_harm = kind == "pierce" or _word("harm").search(term)
    return _word("lowers", "blocks") if is_harm else _word("lowers")


def is_a_remark(words: str, beside: str) -> bool:
    """Whether `words` only describe the NPC `beside` them, as `enraged below` does."""
    is_unlike = words.isascii() and words.islower() and beside[:1].isupper() and " " in words
    return is_unlike or bool(_word("outcome", "restores", "lowers").match(words))


def opens_with_a_verb(words: str) -> bool:
    return bool(_word(*_VERBS).match(words))


def ends_in_a_verb(words: str) -> bool:
    words = words.rstrip()
    return any(each.end() == len(words) for each in _word(*_VERBS).finditer(words))


def description_start(kind: str, term: re.Match[str]) -> int | None:
    """Where the description that holds a term begins, or None if the term is a setting."""
    text, start = term.string, max(0, term.start() - _REACH)
    for boundary in _CLAUSE_BEGINS.finditer(text, start, term.start()):
        start = boundary.end()
    before, verbs = text[start : term.start()].rstrip(), _verbs_against(kind, term[0])
    if _NO_PLAIN_NUMBER.match(text, term.end()):
        return term.start()
    if kind == "cost" and (priced := _word("costs").match(term[0])):
        # `ศัตรูเสีย 2 SP` is someone else's loss.
        said = list(verbs.finditer(text, start, term.start() + priced.end()))
        return said[-1].start() if said and said[-1].end() > term.start() else None
    shorthand = _SHORTHAND.search(term[0])
    if shorthand and not start and verbs.fullmatch(before):
        return None
    for verb in verbs.finditer(before):
        gap = before[verb.end() :]
        is_own_word = before[: verb.start()].endswith(" ") or (start and not verb.start())
        is_a_list = not shorthand and (kind == "bare_boost" or _word("restores").match(verb[0]))
        if not gap or (is_own_word and (is_a_list or not any(map(str.isdigit, gap)))):
            return start + verb.start()
    after = _CLAUSE_BEGINS.split(text[term.end() : term.end() + _REACH])[0].strip(" .)]")
    if verbs.fullmatch(after) or _word("regained").fullmatch(after):
        return term.start()
    is_loose = kind in ("cost", "bare_boost") or _word("harm").search(term[0])
    if is_loose and start and not shorthand and _is_a_sentence(before.strip(), kind):
        return start
    return None


def _is_a_sentence(before: str, kind: str) -> bool:
    """Past the name, `2 SP` is a setting only if no unknown words lead up to it."""
    if not before or before[-1].isdigit():
        return False
    return kind == "cost" or not _word("deals").fullmatch(before)
