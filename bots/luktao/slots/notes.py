"""What `/note` reads: words to keep or to look for, or a note's number."""

import re
from typing import Annotated

from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, OneOf, Pattern
from luktao.reading.typed import Typed
from luktao.table.notes import HIDDEN, Note
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.thai import dictionary
from luktao_rules.refusal import Refusal

_MOST_NAMES = 5
_LABEL = re.compile(rf"#?({HIDDEN}?\d{{1,6}})")
_MORE_NUMBERS = re.compile(rf"[-#,\d {HIDDEN}]+")


def labelled(view: AnyView) -> dict[str, Note]:
    notes = {str(each.number): each for each in view.notes}
    return notes | {f"{HIDDEN}{each.number}": each for each in view.secret_notes}


def matching(view: AnyView, text: str) -> dict[str, Note]:
    notes = labelled(view)
    if (label := _LABEL.fullmatch(name_key(text))) and label[1] in notes:
        return {label[1]: notes[label[1]]}
    words = list(map(name_key, text.split()))
    return {k: each for k, each in notes.items() if all(e in name_key(each.text) for e in words)}


def _words(typed: Typed[AnyView]) -> str | None:
    typed.accept()
    return typed.whole.strip().lstrip(": ") or None


def _sought(typed: Typed[AnyView]) -> str | None:
    """The text. Sets `is_new`, unless it is a search: one word, names, or words in some note."""
    text = typed.whole.strip().lstrip(": ")
    if typed.empty:
        return None
    verb, _, rest = text.partition(" ")
    if rest and verb in spellings("option", "add"):
        typed.accept()
        typed.found["is_new"] = True
        return rest
    is_labelled = ":" in typed.whole or "\n" in text
    is_found = not is_labelled and bool(matching(typed.view, text))
    is_one_word = text.isalnum() if text.isascii() else text in dictionary()
    only_names = not typed.read_part(text, Names(by_name(typed.view), _MOST_NAMES, exact=True))
    typed.accept()
    # Joined on to its verb, other text is likelier an emote's, as in จดจ่อ.
    typed.first_chunk_understood = is_found or ":" in typed.text or not typed.text
    typed.found["is_new"] = not (is_found or is_one_word or only_names)
    return text


def _numbered(verb: str) -> Slot:
    """A verb and a number. The verb alone gives 0, so that the command can ask which."""

    def parse(typed: Typed[AnyView]) -> int | None:
        word, label = OneOf([verb], kind="things"), Pattern(_LABEL, lambda found: found[1])
        rest = typed.read_part(typed.whole, word, label)
        if not word or (rest and not _MORE_NUMBERS.fullmatch(rest)):
            return None
        typed.accept()
        if rest:
            raise Refusal("note.one_at_a_time")
        return _id_of(typed.view, label.value, is_hidden=verb == "reveal")

    return Slot(parse=parse)


def _hidden_note(typed: Typed[AnyView]) -> int | None:
    """After `/reveal`, which takes a bare number for a secret roll's."""
    word = OneOf(["note"], kind="things")
    rest = typed.read_part(typed.text, word, label := Pattern(_LABEL, lambda found: found[1]))
    if rest or not (word or (label.value or "").startswith(HIDDEN)):
        return None
    typed.accept()
    return _id_of(typed.view, label.value, is_hidden=True)


def _id_of(view: AnyView, label: str | None, *, is_hidden: bool) -> int:
    if not label:
        return 0
    if note := labelled(view.known).get(HIDDEN + label.lstrip(HIDDEN) if is_hidden else label):
        return note.id
    raise Refusal("note.no_such", typed=label)


HiddenNote = Annotated[int, Slot(parse=_hidden_note)]
NoteText = Annotated[str, Slot(parse=_words)]
Sought = Annotated[str, Slot(parse=_sought)]
ToErase = Annotated[int, _numbered("erase")]
ToReveal = Annotated[int, _numbered("reveal")]
