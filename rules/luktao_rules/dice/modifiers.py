"""Reads what is done to a group of dice: rerolls, explosions, limits, selections and counting.

Each reader gives the changed dice, or None if its modifier is not at the cursor.
"""

import re

from msgspec.structs import replace

from luktao_rules.dice.cursor import ONLY_WORDS, Cursor, Meaning
from luktao_rules.dice.expression import Comparison, Dice, Note, could_be_a_face
from luktao_rules.dice.symbols import SYMBOLS, pattern

WORD_ENDS = r"(?![<any>]*+[<thai>])"
"""The symbol before this was a word, and not the start of one, as ลูก is of ลูกธนู."""

_SIGN = r"[<>]=?|[=≤≥]"
_FACE = r"(?P<face>\d{1,9}+(?!\d))"
_FACES = rf"(?P<sign>{_SIGN})?<n>?+{_FACE}"
_SIGN_SPELLINGS = {"≥": ">=", "≤": "<=", "==": "=", None: "="}
_NO_WORD_FOLLOWS = r"(?! *+[a-z<thai>])"

_REROLL = pattern(rf" *+(?P<kind>r[or]?|<reroll> *+){_FACES}(?:'?s\b)?")
_REROLL_LOW = pattern(r" *+(?P<kind><reroll>) *+1(?:'?s)? *+[-,&<and><or><to>] *+2(?:'?s)?\b")
_FURTHER_FACE = pattern(r" *+[,&<and><or><to>] *+\d++(?!d|x)")
# After a space a modifier must stand alone, or it is the start of a label: `1d20 keep quiet`.
_BANG = pattern(r"!| ++!(?=$|[-+*/<>=≤≥) ]|k[hl\d]|d[hl])")
_AFTER_BANG = pattern(rf" *+(?P<sign>{_SIGN}) *+{_FACE}(?![-+*/\d])")
_EXPLODE_ON = pattern(rf"(?:!(?=\d)| *+e|(?P<x>x)| *+<with>? *+<explode> *+(?:<on> *+)?){_FACES}")
_EXPLODING = pattern(rf" *+(?P<with><with>)? *+<explode>{WORD_ENDS}{_NO_WORD_FOLLOWS}")
_LIMIT = pattern(rf" *+(?:(?P<min>min?)|max?)(?: (?=\d++{_NO_WORD_FOLLOWS}))?{_FACE}")
_SELECT = pattern(
    r"(?: ++(?=(?:k[hl]?|[dp][hl])(?:$|[^a-z.'])))?(k[hl]|k(?![<>=])|[dp][hl])"
    r"(?: *+(\d++)(?![a-z])|(\d*+))"
)
_DROP = pattern(r"d(\d++)| ++d(1)(?!\d)| *+- ?(?:l|(?P<highest>h))(?![a-z\d.'])")
_DROP_OR_DIE = pattern(r" ++d([23])(?!\d)")
_FILLER = r"(?: *+[<die><the><polite>])*+"
_HOW_MANY = rf"(?: *+<n>?+(\d++)(?![\d<sided>]| *+(?:<times>|d\d)))?+{_FILLER}"
_HIGH = "".join(SYMBOLS[each] for each in ("highest", "high", "over"))
_EXTREMES = SYMBOLS["highest"], SYMBOLS["lowest"]
_SPOKEN_SELECT = pattern(
    rf" *+(<not> *+<keep>|[<keep><drop>]|<minus>(?={_FILLER} *+[<highest><lowest>]))"
    rf"{_FILLER}{_HOW_MANY} *+([<highest><lowest><high><low>]|[<over><under>](?! *+\d))?+"
    rf"{_HOW_MANY}(?: *+[<get><drop>](?! *+[\d<any>]))?{WORD_ENDS}"
)
_BARE_EXTREME = pattern(rf" *+([<highest><lowest><high><low>]){WORD_ENDS}(?= *+(?:$|[-+\d<n>]))")
_SUCCESS = pattern(
    rf" *+(?:cs(?=[<>=≤≥])|(?P<at_least>t)(?=\d)|(?=>=\d++ ?f[<=\d])){_FACES}"
    r"| *+<count> *+(?:>=|<at_least>)? *+<n>?+(?P<spoken>\d++)(?:\+(?! *+\d)| *+<or_more>)?"
)
_POOL_TARGET = pattern(rf" *+(?P<sign>{_SIGN}) *+{_FACE}")
_FAILURE = pattern(rf" *+f{_FACES}")
_TENS = pattern(r" *+([bp])d(\d++)")


def read(cursor: Cursor, dice: Dice) -> Dice:
    """Other tools apply modifiers in the order typed, so any order but ours is left unread."""
    if dice.d66:
        return dice
    readers = _reroll, _explode, _limit, _select, _successes, _failures, _tens
    first, start = 0, cursor.at
    while True:
        cursor.check_length(start)
        for at, reader in enumerate(readers[first:], first):
            if changed := reader(cursor, dice):
                dice, first = changed, at
                break
        else:
            # The one exception: `4d6kh3!` is read as `4d6!kh3`.
            if not dice.selections or dice.explodes or not cursor.take(_BANG):
                return dice
            dice = replace(dice, explodes=True)


def comparison_sign(typed: str | None) -> str:
    return _SIGN_SPELLINGS.get(typed) or str(typed)


def faces_passing(dice: Dice, faces: Comparison) -> tuple[int, int] | None:
    """The lowest and the highest of the dice's faces that pass, or None if none does."""
    low, high = dice.faces[0], dice.faces[-1]
    edges = low, high, *range(faces.target - 1, faces.target + 2)
    passing = [face for face in edges if low <= face <= high and faces.holds(face)]
    return (min(passing), max(passing)) if passing else None


def _faces(found: re.Match[str]) -> Comparison:
    return Comparison(comparison_sign(found["sign"]), int(found["face"]))


def _note(cursor: Cursor, code: str, dice: Dice, faces: Comparison) -> None:
    if passing := faces_passing(dice, faces):
        cursor.notes.append(Note(code, "–".join(map(str, dict.fromkeys(passing)))))


def _reroll(cursor: Cursor, dice: Dice) -> Dice | None:
    if dice.reroll or not (found := cursor.take(_REROLL_LOW) or cursor.take(_REROLL)):
        return None
    if cursor.sees(_FURTHER_FACE):
        raise cursor.broken()
    faces = _faces(found) if found.re is _REROLL else Comparison("<=", 2)
    if found["kind"] not in ("ro", "rr"):
        _note(cursor, "dice.note.reroll_once", dice, faces)
    return replace(dice, reroll=faces, keeps_rerolling=found["kind"] == "rr")


def _explode(cursor: Cursor, dice: Dice) -> Dice | None:
    if dice.explodes:
        return None
    if found := cursor.sees(_EXPLODE_ON):
        faces = _faces(found)
        if found["x"]:
            # `3d6x5` and `1d10x10` are likelier to multiply.
            if not found["sign"] and (faces.target != dice.sides or faces.target % 10 == 0):
                return None
            _note(cursor, "dice.note.explodes", dice, faces)
        cursor.take(_EXPLODE_ON)
        return replace(dice, explodes=True, explodes_on=faces)
    if bang := cursor.take(_BANG):
        if (after := cursor.take(_AFTER_BANG)) and could_be_a_face(dice, int(after["face"])):
            raise cursor.ambiguous(
                bang.start(),
                after.end(),
                Meaning(f"e{_faces(after).text}", "dice.hint.explode_on"),
                Meaning(f"e{dice.sides}{_faces(after).text}", "dice.hint.compare_total"),
                Meaning(f"!cs{_faces(after).text}", "dice.hint.count"),
            )
        cursor.at = bang.end()
    elif not (word := cursor.take(_EXPLODING)):
        return None
    elif not (word["with"] or cursor.typed(*word.span()).isascii()):
        raise cursor.ambiguous(*word.span(), Meaning("! ", "dice.hint.explode"), ONLY_WORDS)
    return replace(dice, explodes=True)


def _limit(cursor: Cursor, dice: Dice) -> Dice | None:
    found = cursor.sees(_LIMIT)
    if not found or (dice.least if found["min"] else dice.most) is not None:
        return None
    cursor.take(_LIMIT)
    face = int(found["face"])
    return replace(dice, least=face) if found["min"] else replace(dice, most=face)


def _select(cursor: Cursor, dice: Dice) -> Dice | None:
    if found := cursor.take(_SELECT):
        kind = "kh" if found[1] == "k" else found[1].replace("p", "d")
        selection = kind, int(found[2] or found[3] or 1)
    elif found := cursor.take(_DROP):
        selection = "dh" if found["highest"] else "dl", int(found[1] or found[2] or 1)
    elif (found := cursor.sees(_DROP_OR_DIE)) and int(found[1]) < dice.count:
        raise cursor.ambiguous(*found.span(), f"dl{found[1]}", "; {}")
    elif dice.count > 1 and (found := cursor.sees(_BARE_EXTREME)):
        end = "h" if found[1] in _HIGH else "l"
        raise cursor.ambiguous(*found.span(), f"k{end}", f"d{end}", ONLY_WORDS)
    elif spoken := _spoken_selection(cursor, dice):
        selection = spoken
    else:
        return None
    return replace(dice, selections=(*dice.selections, selection))


def _spoken_selection(cursor: Cursor, dice: Dice) -> tuple[str, int] | None:
    """`drop lowest`, `keep the best 3`, `keep 3`."""
    start = cursor.at
    if dice.count == 1 or not (found := cursor.take(_SPOKEN_SELECT)):
        return None
    verb, before, end, after = found.groups()
    # `take the high road` and `keep 2 coins` are stories.
    is_plain = end in _EXTREMES or not cursor.text[cursor.at :].lstrip()[:1].isalpha()
    if not is_plain or not (end or before) or (before and after):
        cursor.at = start
        return None
    keeps = verb == SYMBOLS["keep"]
    highest = end in _HIGH if end else keeps
    return "dk"[keeps] + "lh"[highest], int(before or after or 1)


def counting(cursor: Cursor, dice: Dice) -> Dice:
    """The target that must follow `5b10`."""
    if _is_one_d20(dice) or not (found := cursor.take(_POOL_TARGET)):
        raise cursor.broken()
    return replace(dice, success=_faces(found))


def _is_one_d20(dice: Dice) -> bool:
    """It counts no successes, since there `cs>19` is another tool's range of critical hits."""
    return (dice.count, dice.sides) == (1, 20)


def _successes(cursor: Cursor, dice: Dice) -> Dice | None:
    if dice.success or _is_one_d20(dice) or not (found := cursor.take(_SUCCESS)):
        return None
    if found["spoken"] or found["at_least"]:
        return replace(dice, success=Comparison(">=", int(found["spoken"] or found["face"])))
    return replace(dice, success=_faces(found))


def _failures(cursor: Cursor, dice: Dice) -> Dice | None:
    if not dice.success or dice.failure or not (found := cursor.take(_FAILURE)):
        return None
    faces = _faces(found)
    is_bare = not found["sign"] and faces.target > 1
    return replace(dice, failure=replace(faces, sign="<=") if is_bare else faces)


def _tens(cursor: Cursor, dice: Dice) -> Dice | None:
    if dice.bonus or not (found := cursor.take(_TENS)):
        return None
    return replace(dice, bonus=int(found[2]) * (1 if found[1] == "b" else -1))
