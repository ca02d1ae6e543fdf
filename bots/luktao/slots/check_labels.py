"""A check's label: what it is when the check is set, and how people name the check by it."""

import re
from collections import Counter
from typing import Annotated

from luktao.play.checks import Setup
from luktao.play.game_view import AnyView
from luktao.reading.scanner import only_particles, without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import MARK, Folded, Names
from luktao.reading.typed import Typed
from luktao.table import limits
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line

_SHORTEST_PART = 3
_SHORTEST_ENDING = 5
_OPENING = 6
_WORDS_OF_A_LABEL = limits.LABEL // 2
_CLAUSE_ENDS = r"[,;()]|[.!?](?!\S)"
_AROUND_A_LABEL = ' :-–—#"“”'


def _label(typed: Typed[AnyView]) -> Setup | None:
    """The first clause of the narration that says what is to be done."""
    stakes = typed.view.system.checks.stakes_pattern()
    clauses = re.split(f"{stakes}|{_CLAUSE_ENDS}", typed.found["says"] or "", flags=re.IGNORECASE)
    words = (each.strip(_AROUND_A_LABEL) for each in clauses)
    label = next((each for each in words if name_key(each) and not only_particles(each)), "")
    return Setup(one_line(without_particles(label), limits.LABEL)) if label else None


def _is_telling(word: str) -> bool:
    return len(word) >= _SHORTEST_PART and name_key(word) not in spellings("sense", "filler")


def _words(label: str) -> set[str]:
    """Thai has no spaces, and a label ends with its thing: ประตู is the door of งัดประตู."""
    words = label.lower().split()
    endings = (
        word[at:]
        for word in words
        for at in range(1, len(word) - _SHORTEST_ENDING + 1)
        if not (word[at:].isascii() or MARK.match(word, at))
    )
    return {*words, *endings}


class _Labels(Names[int]):
    """A whole label, a word that only one has, or in Thai a part of one."""

    gives_way = True

    def __init__(self, view: AnyView) -> None:
        own = view.own.id if view.own else 0
        # Of two with one label, the one that is open to the speaker.
        ordered = sorted(view.scene.checks, key=lambda each: each.is_open_to(own))
        labels = {each.label: each.id for each in ordered if each.label}
        words = [(word, check) for label, check in labels.items() for word in _words(label)]
        uses = Counter(word for word, _ in words)
        telling = {word: check for word, check in words if uses[word] == 1 and _is_telling(word)}
        super().__init__(labels, optional=True, unlisted=telling)

    def parts(self, folded: Folded, at: int) -> list[tuple[int, list[str]]]:
        pieces = ((folded.text[at:end], end, names) for end, names in super().parts(folded, at))
        return [
            (end, names)
            for piece, end, names in pieces
            if not piece.isascii() and _is_telling(piece) and len(names) == 1
        ]


def _in_the_narration(typed: Typed[AnyView]) -> int | None:
    """The check whose label the narration mentions. The narration itself is not changed."""
    if not (typed.view.scene.checks and (words := typed.unread or typed.story)):
        return None
    typed.read_part(words, labels := _labels_anywhere(typed.view))
    return labels.value or _begun_in(typed.view, name_key(words))


def _begun_in(view: AnyView, narration: str) -> int | None:
    """Thai has no spaces to mark a label's words, so งัดตู้ stands for งัดตู้บริจาค."""
    keys = ((name_key(each.label), each.id) for each in view.scene.checks)
    begun = [check for key, check in keys if not key.isascii() and key[:_OPENING] in narration]
    return begun[0] if len(begun) == 1 else None


def _picked(typed: Typed[AnyView]) -> int | None:
    """The check that is named. A line that opens with a label is accepted whole, as narration."""
    head = Folded(typed.text.split()[:_WORDS_OF_A_LABEL])
    is_named = typed.found["check"] or _Labels(typed.view).matches(head, 0)
    if typed.unread == typed.text and is_named:
        typed.story = typed.story or typed.text
        typed.accept()
    picked: int | None = typed.found["check"]
    return picked or (_in_the_narration(typed) if typed.story else None)


def _labels_anywhere(view: AnyView) -> _Labels:
    return _Labels(view).anywhere(within_words=True)


def _prepared(view: AnyView) -> Names[str]:
    return Names({each.label: each.label for each in view.prepared}, exact=True)


Labelled = Annotated[Setup, Slot(parse=_label)]
"""Stands after the command's `says`."""
NamedCheck = Annotated[int, Slot(_Labels)]
PickedCheck = Annotated[int | None, Slot(_labels_anywhere, _picked)]
MentionedCheck = Annotated[int | None, Slot(parse=_in_the_narration)]
PreparedLabel = Annotated[str, Slot(_prepared)]
