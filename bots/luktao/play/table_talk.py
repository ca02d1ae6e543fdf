"""Tells a post that plays a part from friends talking about the game."""

import re
from functools import cache

from msgspec import Raw

from luktao.play.game_view import AnyView
from luktao.play.naming import by_name, short_names
from luktao.table.codec import figures_in
from luktao.text.catalog import spellings
from luktao.text.fold import fold
from luktao.text.word_patterns import whole_word

_SPEECH = re.compile(r"[\"“][^\"“”]+[\"”]")
_MORE_THAN_PLAIN_TALK = re.compile(r"[(\[@\n/]|^\s|\s$")
"""A text that may hold an aside, a mention or a command, and so needs the full test."""
_LONGEST_REMARK, _LONGEST_BANTER = 30, 100


@cache
def _banter() -> re.Pattern[str]:
    # Only at the start of a phrase, since บอท also ends the word for a robot.
    words = rf"(?<![ก-๎]){whole_word('voice', 'banter')}"
    return re.compile(rf"5{{3}}(?![\d,]*[0-46-9])|{words}", re.IGNORECASE)


@cache
def _deed() -> re.Pattern[str]:
    return re.compile(whole_word("voice", "deed"), re.IGNORECASE)


def is_banter(words: str) -> bool:
    """It is short, and laughs or speaks of the bot, and not in a character's voice."""
    return len(words) <= _LONGEST_BANTER and bool(_banter().search(_SPEECH.sub(" ", words)))


def tells_a_story(view: AnyView, words: str) -> bool:
    if is_banter(words):
        return False
    return _is_told(words) or any(fold(name) in fold(words) for name in by_name(view))


def _is_told(words: str) -> bool:
    return bool(len(words) > _LONGEST_REMARK or _SPEECH.search(words) or _deed().search(words))


def _asks(words: str) -> bool:
    return fold(words).endswith(spellings("voice", "asks"))


def may_tell_a_move(game: Raw, words: str) -> bool:
    """True wherever `tells_a_move` is, and cheaper, since it reads only the names in the game."""
    if _MORE_THAN_PLAIN_TALK.search(words):
        return True
    is_talk = is_banter(words) or _asks(words)
    if not is_talk and _is_told(words):
        return True
    said, openings = fold(words), _openings_of_names(game)
    return said.startswith(openings) if is_talk else any(each in said for each in openings)


def _openings_of_names(game: Raw) -> tuple[str, ...]:
    """Whatever a character is called for short begins as some word of its name does."""
    names = " ".join(each.name for each in figures_in(game))
    return tuple({word[:2] for word in fold(names).split()})


def tells_a_move(view: AnyView, words: str) -> bool:
    """Whether a post describes a move. A question does only if it opens with their character."""
    names = [view.own.name, *short_names(view.own.name)] if view.own else []
    if fold(words).startswith(tuple(map(fold, names))):
        return True
    return not _asks(words) and tells_a_story(view, words)
