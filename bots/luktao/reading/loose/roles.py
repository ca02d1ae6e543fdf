"""Sorts a line's pieces for one meaning: its words, its terms, its subject and its story."""

from itertools import pairwise
from typing import NamedTuple

from luktao.reading.loose import senses
from luktao.reading.loose.lexicon import Meaning
from luktao.reading.loose.pieces import Piece, as_typed, senses_of, takes_a_number
from luktao.reading.loose.senses import ABILITY, FILLER, NAME, NUMBER, OPTION, STAT, WHO

_SHORTEST_STORY = 5
"""In pieces, where all of them are known."""


class Roles(NamedTuple):
    """The meaning's own words, and the fillers, are in none of these."""

    terms: list[Piece]
    """For the command's slots."""
    others: list[Piece]
    """Words that it has no use for."""
    subject: Piece | None
    """A character named before any of its words."""

    def without(self, *pieces: Piece) -> "Roles":
        return self._replace(terms=[each for each in self.terms if each not in pieces])


def roles_in(pieces: list[Piece], meaning: Meaning) -> Roles:
    terms: list[Piece] = []
    others = []
    for at, piece in enumerate(pieces):
        if _is_a_term(meaning, pieces, at):
            is_repeated = WHO in piece.senses and any(each.word == piece.word for each in terms)
            # Money has several names, as in มีตังกี่บาท.
            is_repeated |= senses.COUNTER in piece.senses & senses_of(terms)
            terms += [] if is_repeated else [piece]
        elif not (FILLER in piece.senses or piece.is_a_word_for(meaning)):
            others.append(piece)
    return Roles(_in_the_slots_order(terms), others, _subject(meaning, pieces))


def _is_a_term(meaning: Meaning, pieces: list[Piece], at: int) -> bool:
    piece, is_told = pieces[at], _is_part_of_a_story(pieces, at)
    is_counted = at > 0 and NUMBER in pieces[at - 1].senses
    if (is_counted and senses.UNIT in piece.senses) or (piece.is_value and not is_told):
        return True
    its_terms = {each for each in meaning.cues & piece.senses if each.startswith("<")}
    is_in_a_way = bool(its_terms) and FILLER not in piece.senses
    if piece.is_a_word_for(meaning):
        return is_in_a_way and (takes_a_number(piece, pieces) or piece.has_any(STAT, senses.RULE))
    # A word such as เต๋า or `for` is an option only where it has a number to count.
    is_an_option = piece.has_any(OPTION, STAT, senses.LANGUAGE) and not is_told
    return is_in_a_way or (is_an_option and (is_counted or FILLER not in piece.senses))


def _is_part_of_a_story(pieces: list[Piece], at: int) -> bool:
    """An option or a number that is joined to a word we do not know, as in ขาดครึ่ง."""
    piece, before, after = pieces[at], pieces[max(at - 1, 0)], pieces[at + 1 : at + 2]
    if NAME in piece.senses:
        return False
    if any(map(str.isdigit, piece.text)):
        return piece.text.isdigit() and before.is_unknown and not after
    if after and after[0].is_value and NAME not in after[0].senses:
        return False
    joined_before = before.is_unknown and not piece.starts_chunk
    return joined_before or any(each.is_unknown and not each.starts_chunk for each in after)


def _in_the_slots_order(terms: list[Piece]) -> list[Piece]:
    """Put characters first, and an option next to its number: ปั๊มนักสืบ 2 is นักสืบ ปั๊ม 2."""
    if NUMBER not in senses_of(terms):
        return sorted(terms, key=lambda each: WHO not in each.senses)
    for at in range(len(terms) - 2):
        option, name, number = (each.senses for each in terms[at : at + 3])
        if OPTION in option and NAME not in option and ABILITY in name and NUMBER in number:
            terms[at : at + 2] = terms[at + 1], terms[at]
    return terms


def _subject(meaning: Meaning, pieces: list[Piece]) -> Piece | None:
    for word, name in pairwise(pieces):
        if senses.BEHALF in word.senses and WHO in name.senses:
            return name
    first, *rest = [each for each in pieces if FILLER not in each.senses] or pieces
    has_a_verb = any(each.is_a_word_for(meaning) or ABILITY in each.senses for each in rest)
    opening, after = pieces[: pieces.index(first)], pieces[pieces.index(first) + 1 :]
    # Straight after a name, even ให้ is a verb.
    has_a_verb |= any(each.is_a_word_for(meaning) for each in after[:1])
    is_object = any(each.is_a_word_for(meaning) or each.senses & senses.PARTING for each in opening)
    return first if WHO in first.senses and has_a_verb and not is_object else None


def names_two_roles(pieces: list[Piece]) -> bool:
    """Two characters with a verb between them, and not a list."""
    named = [at for at, each in enumerate(pieces) if WHO in each.senses]
    between = pieces[named[0] : named[-1]] if named else []
    is_a_list = all(e.has_any(FILLER, WHO, STAT, ABILITY, "<option:all>") for e in between)
    return not is_a_list and NUMBER not in senses_of(between)


def is_stealth(pieces: list[Piece]) -> bool:
    """The แอบ of แอบล้วงกุญแจ is the character's, and no wish for a secret roll."""
    secret = (at for at, each in enumerate(pieces) if senses.SECRET in each.senses)
    return any(_is_part_of_a_story(pieces, at) for at in secret)


def _follows_a_command(pieces: list[Piece], at: int, meaning: Meaning) -> bool:
    """A Thai verb and names with spaces between them are a command, and no part of a sentence."""
    verbs = [each for each in pieces[:at] if NAME not in each.senses]
    is_spaced = all(each.starts_chunk for each in pieces[1 : at + 1])
    is_thai = len(verbs) == 1 and not verbs[0].word.isascii()
    return is_spaced and is_thai and verbs[0].is_a_word_for(meaning)


def story_in(pieces: list[Piece], meaning: Meaning, roles: Roles) -> str:
    """The narration: the unused words, widened to their sentence but not into the notation."""
    told = [at for at, each in enumerate(pieces) if any(each is other for other in roles.others)]
    if not told:
        is_a_command = any(each.has_any(senses.COMMAND, NUMBER) for each in pieces)
        return "" if is_a_command or len(pieces) < _SHORTEST_STORY else as_typed(pieces)
    # Why something is being corrected is no part of the story.
    is_a_correction = {senses.CHANGE, senses.LAST} <= senses_of(pieces)
    if is_a_correction or all(senses.ASKING in each.senses for each in roles.others):
        return ""

    def is_a_bare_term(piece: Piece) -> bool:
        return NAME not in piece.senses and any(piece is each for each in roles.terms)

    def is_notation(at: int) -> bool:
        piece = pieces[at]
        is_its_word = senses.COMMAND in piece.senses and piece.is_a_word_for(meaning)
        opens = all(FILLER in each.senses or is_a_bare_term(each) for each in pieces[:at])
        return (is_its_word and (opens or senses.ROLL in piece.senses)) or is_a_bare_term(piece)

    start, end = told[0], told[-1] + 1
    while start > 0 and not (is_notation(start - 1) or _follows_a_command(pieces, start, meaning)):
        start -= 1
    while end < len(pieces) and not is_notation(end):
        end += 1
    while end < len(pieces) and end > told[-1] + 1 and not pieces[end - 1].is_value:
        end -= 1
    while senses.POLITE in pieces[start].senses and start < told[0]:
        start += 1
    return as_typed(pieces[start:end]).strip(",:; ")
