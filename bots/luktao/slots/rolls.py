"""Gives the dice grammar the catalogs' words and the speaker's names, and asks its questions."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from luktao.play.game_view import AnyView
from luktao.reading.terms import Unclear
from luktao.reading.typed import Typed
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.numerals import number_words
from luktao_rules.dice.cursor import Ambiguous
from luktao_rules.dice.request import Request, read
from luktao_rules.dice.symbols import MEANINGS, Vocabulary
from luktao_rules.refusal import Refusal

_SHARED = {"polite": "particle", "or": "option", "tn": "option", "vs": "option", "cc": "command"}
"""The kind of each word that the rest of the bot knows too. A later meaning of a spelling wins."""
_TERM_LABEL = re.compile(r"\[[^\]]*\]")
_SHORTEST_MENDED = 8


@cache
def _vocabulary() -> Vocabulary:
    meanings: dict[str, str | int] = {
        slip: edge
        for edge in ("advantage", "disadvantage")
        for word in spellings("dice", edge)
        for slip in _slips(word)
    }
    for meaning in dict.fromkeys([*_SHARED, *MEANINGS]):
        meanings |= dict.fromkeys(spellings(_SHARED.get(meaning, "dice"), meaning), meaning)
    meanings |= dict.fromkeys(spellings("dice", "against"), "vs")
    meanings |= number_words()
    return Vocabulary(meanings | {word.replace("แ", "เเ"): each for word, each in meanings.items()})


def _slips(word: str) -> Iterator[str]:
    """A long word's likely typos.

    Unread, `advantge` would be a label, and the roll lose its die.
    """
    for at in range(2, len(word) - 1) if len(word) >= _SHORTEST_MENDED else ():
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def is_a_roll(saved: str) -> bool:
    """Lists are saved with commas, and tables on several lines."""
    return "," not in saved and "\n" not in saved


def names_for(view: AnyView) -> dict[str, str]:
    """The speaker's own saved rolls come before their sheet, and that before the GM's."""
    on_sheet = view.system.dice_names(view.known)
    taken = set(map(name_key, on_sheet)) if view.shared_saved else ()
    saved = (e for e in view.saved.items() if e[0] in view.own_saved or name_key(e[0]) not in taken)
    return {**on_sheet, **{name: text for name, text in saved if is_a_roll(text)}}


def rolls_in(
    text: str, names: Mapping[str, str] | None = None, *, words_first: bool = True
) -> Request | None:
    return read(text, _vocabulary(), names, words_first=words_first)


def settled(
    typed: Typed[AnyView], text: str, names: Mapping[str, str], *, words_first: bool = True
) -> Request | None:
    """Where the text could mean several things, the reader offers each on a button."""
    try:
        return rolls_in(text, names, words_first=words_first)
    except Ambiguous as doubt:
        ways = _ways(typed.view, doubt, names)
        if (chosen := typed.meanings.get(doubt.typed)) in ways:
            return ways[chosen]
        if typed.meanings or not ways or _would_show_a_secret(typed.view, text, names):
            raise
        raise Unclear(doubt.typed, list(ways)) from None


def _would_show_a_secret(view: AnyView, text: str, names: Mapping[str, str]) -> bool:
    """The buttons spell out what a name stands for, and the group can read them."""
    in_the_open = view.secretly and not view.alone
    return in_the_open and any(name_key(name) in name_key(text) for name in names)


def _ways(view: AnyView, doubt: Ambiguous, names: Mapping[str, str]) -> dict[str, Request]:
    """Each meaning's request, by its button's label.

    None at all if one of them is ambiguous too.
    """
    ways = {}
    for meaning in doubt.meanings:
        try:
            request = rolls_in(meaning.text, names)
        except Ambiguous:
            return {}
        except Refusal:
            continue
        if request:
            ways[view.t(meaning.hint) if meaning.hint else _in_short(request)] = request
    return ways


def _in_short(request: Request) -> str:
    texts = (f"{each.repeats}x " * (each.repeats > 1) + each.text for each in request.rolls)
    return _TERM_LABEL.sub("", "; ".join(texts))
