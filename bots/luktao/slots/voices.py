"""Who speaks or is whispered to, and the words, which are kept exactly as they were typed."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, TypeVar

from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.messages import Candidate, Proof
from luktao.reading.slots import Menu, NothingToActOn, Slot
from luktao.reading.terms import OneOf
from luktao.reading.typed import Typed
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal

T = TypeVar("T")

TO_THE_GM = 0
_LONGEST_WALK_ON = 40
_AFTER_A_NAME = re.compile(r"""[\s:："“]|$""")
_WORD = r"""[^\s:："“]+"""
_WALK_ON = re.compile(rf"""(?s)({_WORD}(?: {_WORD}){{0,2}}) ?(?:[:：](?![\d/])|(?=["“]))\s*(.+)""")


def _after(text: str, kind: str) -> str | None:
    """What follows a word such as the ว่า of `พูดว่า`, if the text begins with one."""
    for word in sorted(spellings("voice", kind), key=len, reverse=True):
        rest = text[len(word) :]
        may_join = kind != "that" and not word.isascii()
        if text[: len(word)].lower() == word and (may_join or _AFTER_A_NAME.match(rest)):
            return rest.lstrip()
    return None


def _speech(text: str) -> str:
    """The words spoken, less a colon or a word such as ว่า that joins them to the name."""
    text = text.strip()
    return (_after(text, "that") or text).removeprefix(":").removeprefix("：").strip()


def _opening_name(text: str, named: Mapping[str, T]) -> tuple[T, str] | None:
    """Only a whole name that stands apart: บี is not who is meant in บีบคอมัน."""
    keyed = {name_key(name): each for name, each in named.items()}
    for end in range(min(len(text), limits.NAME), 0, -1):
        rest = text[end:]
        stands_apart = _AFTER_A_NAME.match(rest) or _after(rest, "that") is not None
        if stands_apart and (key := name_key(text[:end])) in keyed:
            return keyed[key], _speech(rest)
    return None


def _within_the_limit(words: str) -> str | None:
    if len(words) > limits.SPEECH:
        raise Refusal("say.too_long", most=limits.SPEECH)
    return words or None


def spot_speech(line: str) -> list[Candidate]:
    """Thai puts the speaker first, as in `/ยามพูดว่า หยุดนะ`."""
    found = line.startswith("/") and _told_speech().fullmatch(line)
    return [Candidate("say", f"{found[1]} {found[2]}", Proof.GLUED, True)] if found else []


@cache
def _told_speech() -> re.Pattern[str]:
    verb = "|".join(each for each in spellings("command", "say") if not each.isascii())
    return re.compile(
        rf"/(\S{{1,{limits.NAME}}}?) ?(?:{verb})(?:{any_word('voice', ['that'])})? (\w.*)"
    )


def has_a_voice(view: AnyView) -> None:
    if not (view.is_gm or view.own):
        raise NothingToActOn("say.no_character")


def _spoken(typed: Typed[AnyView]) -> str | None:
    """Fills `hero`, or else `name` for someone of the GM's who has no sheet."""
    view, text = typed.view, typed.whole.strip()
    if not typed.read_part(text, language := OneOf(["name"], kind="language")) and language:
        raise NothingToActOn("say.a_language", line=view.t.command("lang"))
    theirs = view.figures if view.is_gm else view.active_of(view.user)
    named = by_name(view, [each for each in theirs if not (each.hidden or view.actor)])
    words = _speech(text)
    opening = _opening_name(text, named) or _opening_name(_after(text, "as") or "", named)
    if opening and (opening[1] or view.is_gm):
        typed.found["hero"], words = opening
    elif view.is_gm and not view.actor and (walk_on := _walk_on(view, words)):
        typed.found["name"], words = walk_on
    typed.accept()
    # Joined on to its verb, other text is an emote's, as in พูดเสียงเบา.
    typed.first_chunk_understood = bool(opening) or _speech(text) != text
    return _within_the_limit(words)


def _walk_on(view: AnyView, text: str) -> tuple[str, str] | None:
    if (marked := _WALK_ON.fullmatch(text)) and len(marked[1]) <= _LONGEST_WALK_ON:
        return marked[1], marked[2]
    return None if view.playable else first_word_as_a_name(text)


def first_word_as_a_name(text: str) -> tuple[str, str] | None:
    match text.split(maxsplit=1):
        case [name, words] if len(name) <= _LONGEST_WALK_ON:
            return name, words
    return None


def _listeners(view: AnyView) -> list[Figure]:
    return [each for each in view.figures if not each.hidden]


def _whispered(typed: Typed[AnyView]) -> str | None:
    """Fills `to`. Only one name is taken, for `Ann Bo is lying` must not reach Bo."""
    view, text = typed.view, typed.whole.strip()
    named = dict.fromkeys(spellings("voice", "gm"), TO_THE_GM)
    named |= {name: each.id for name, each in by_name(view, _listeners(view)).items()}
    opening = _opening_name(text, named)
    if not view.remote:
        if opening and opening[1] and not view.alone:
            typed.accept()
            raise Refusal("whisper.not_in_the_group", line=view.t.command("whisper"))
        raise NothingToActOn("whisper.in_private", line=view.t.command("whisper"))
    if opening := opening or _opening_name(_after(text, "to") or "", named):
        typed.found["to"], text = opening
        typed.accept()
    # In a private chat, this cannot be an emote.
    typed.names_something = typed.first_chunk_understood = True
    return _within_the_limit(text)


def _ask_whom(view: AnyView) -> Menu:
    others = (each for each in _listeners(view) if each.owner not in ("", view.user))
    answers = [(each.name, each.id) for each in others if not each.retired]
    gm = [(view.t("story.gm"), TO_THE_GM)] if view.table.gm and not view.is_gm else []
    if not gm + answers:
        raise Refusal("character.nobody_else")
    return Menu("whisper.to_whom", gm + answers, personal=True)


Spoken = Annotated[str, Slot(parse=_spoken)]
Whispered = Annotated[str, Slot(parse=_whispered)]
Listener = Annotated[int, Slot(parse=lambda typed: typed.found.get("to"), ask=_ask_whom)]
