"""Takes a meaning's words from both ends of a line, and leaves the middle as it was typed."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from luktao.reading.loose import senses
from luktao.reading.loose.lexicon import Meaning
from luktao.reading.loose.pieces import Piece, are_one_word, as_typed, senses_of, takes_a_number
from luktao.reading.loose.senses import ASKING, FILLER, NUMBER, POLITE, RATING, WORD_FOR_DICE
from luktao.text.catalog import spellings
from luktao.text.fold import name_key


class Middle(NamedTuple):
    pieces: list[Piece]
    who: list[Piece]
    """The character named at either end, if the command takes one."""
    is_framed: bool
    """Whether the words at the ends are enough to mean it."""
    stands_apart: bool
    """A space follows the command's words. In a Thai emote, none does."""
    asking: list[Piece]
    """The words that made a question of it."""

    @property
    def is_all_known(self) -> bool:
        named = takewhile(lambda each: senses.ARRIVES not in each.senses, self.pieces)
        return all(each.is_a_name for each in named)

    @property
    def text(self) -> str:
        return " ".join("".join(self._spaced()).split()).strip(",:; ")

    def _spaced(self) -> Iterator[str]:
        """Put spaces around `or`, `and` and `vs`, which Thai omits and the slots need."""
        for piece in self.pieces:
            if piece.is_a_name:
                yield " " * piece.starts_chunk + piece.word
            else:
                yield f" {piece.text} " if piece.senses & senses.PARTING else piece.text


def middle_of(pieces: list[Piece], meaning: Meaning, *, takes_a_character: bool) -> Middle:
    if quoted := _quoted(pieces, meaning):
        return quoted
    who: list[Piece] = []

    def is_frame(piece: Piece) -> bool:
        is_a_character = takes_a_character and piece.is_a_name and senses.WHO in piece.senses
        is_a_character &= senses.PART not in piece.senses
        if is_a_character and not (who or _is_part_of_a_new_name(pieces, piece)):
            who.append(piece)
            return True
        if not piece.senses.isdisjoint(meaning.options):
            return True
        if not meaning.takes_text and takes_a_number(piece, pieces):
            return False
        # After dice, `!` is notation.
        is_a_word = len(piece.word) > 1 or piece.word.isalpha()
        is_spare = FILLER in piece.senses and (
            is_a_word or (piece.word == "!" and meaning.takes_text)
        )
        return not piece.is_value and (is_spare or piece.is_a_word_for(meaning))

    start = len(list(takewhile(is_frame, pieces)))
    start = _past_the_word_for_name(meaning, pieces, _with_the_names_head(meaning, pieces, start))
    closing = takewhile(lambda each: is_frame(each) or ASKING in each.senses, pieces[start:][::-1])
    end = len(pieces) - len(list(closing))
    apart = any(each.starts_chunk for each in pieces[1 : start + 1])
    while start < end < len(pieces) and _goes_on(pieces[end - 1], pieces[end:], apart=apart):
        end += 1
    inner = pieces[start:end]
    if takes_a_character and not who and (named := _before_an_amount(inner)):
        who.append(named)
        inner.remove(named)
    if meaning.takes_text:
        inner = _without_a_link_to_the_amount(_after_the_arrival(meaning, inner))
    else:
        inner = [each for each in inner if not _is_only_a_verb(meaning, each, pieces)]
    within = [e for e in pieces if e.is_value or e.has_any(senses.STAT, senses.ARRIVES)]
    within += [unit for number, unit in pairwise(pieces) if NUMBER in number.senses]
    subject = [each for each in pieces[:1] if each.is_a_name and senses.PART not in each.senses]
    framing = [*subject, *pieces[:start], *pieces[end:], *within]
    asking = [each for each in pieces[end:] if ASKING in each.senses and FILLER not in each.senses]
    return Middle(inner, who, meaning.is_met_by(senses_of(framing)), apart, asking)


def _quoted(pieces: list[Piece], meaning: Meaning) -> Middle | None:
    quotes = (at for at, each in enumerate(pieces) if senses.QUOTE in each.senses & meaning.cues)
    if not (at := next(quotes, 0)):
        return None
    opening, words = pieces[: at + 1], pieces[at + 1 :]
    is_framed = meaning.is_met_by(senses_of(opening)) and all(e.fits(meaning) for e in opening)
    return Middle([Piece(as_typed(words))], [], is_framed, stands_apart=True, asking=[])


def _after_the_arrival(meaning: Meaning, pieces: list[Piece]) -> list[Piece]:
    """Drop the words that tell of an arrival: of มีผีโผล่มาอีกตัว ผี(2), only ผี(2) is left."""
    is_of_the_known = senses.NPC in senses_of(pieces[:1]) and not any(e.is_unknown for e in pieces)
    if is_of_the_known and senses.ARRIVES in meaning.cues & senses_of(pieces):
        return [each for each in pieces if each.is_value or each.starts_chunk]
    for at, piece in enumerate(pieces):
        before = senses_of(pieces[:at])
        if piece.starts_chunk and piece.is_unknown and senses.ARRIVES in before & meaning.cues:
            return pieces if NUMBER in before else pieces[at:]
    return pieces


def _is_part_of_a_new_name(pieces: list[Piece], piece: Piece) -> bool:
    """Whether a character's name is only part of a new one, as มะลิ is of มะลิวัลย์."""
    for before, each, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
        follows_the_label = each is piece and senses.WORD_FOR_NAME in before.senses
        if follows_the_label and senses.OWN in each.senses and after.word.istitle():
            return True
    for first, second in (pair for pair in pairwise(pieces) if not pair[1].starts_chunk):
        begins = first is piece and first.starts_chunk and second.is_unknown
        is_no_receiver = second.has_any(senses.OWN, senses.NPC) and senses.LINK not in first.senses
        if begins or (second is piece and is_no_receiver and first is not pieces[0]):
            return True
    return False


def _with_the_names_head(meaning: Meaning, pieces: list[Piece], start: int) -> int:
    """Move `start` back where a new name begins with one of our words, as ก็อบลิน does with ก็."""

    def can_spare_the_last() -> bool:
        return meaning.is_met_by(senses_of(pieces[: start - 1]))

    if start == len(pieces) or not meaning.takes_text:
        return start
    if RATING in pieces[start].senses and can_spare_the_last():
        start -= 1
    while start > 1 and not pieces[start].starts_chunk and can_spare_the_last():
        last = pieces[start - 1]
        leads_in = last.is_value or last.has_any(senses.LINK, senses.WORD_FOR_NAME, POLITE)
        is_spare = last.starts_chunk or not last.is_a_word_for(meaning)
        is_its_head = is_spare and not (leads_in or last.word.isascii())
        if not (is_its_head or are_one_word(last, pieces[start])):
            break
        start -= 1
    return start


def _past_the_word_for_name(meaning: Meaning, pieces: list[Piece], start: int) -> int:
    """In `a villain bursts in, named Shade`, the name is what follows `named`."""
    for at, piece in enumerate(takewhile(lambda each: not each.is_value, pieces[start:-1]), start):
        if senses.WORD_FOR_NAME in piece.senses & meaning.cues and piece.starts_chunk:
            return at + 1
    return start


def _goes_on(last: Piece, rest: list[Piece], *, apart: bool) -> bool:
    """Whether the first of the closing words belongs to the middle after all."""
    following = rest[0]
    if are_one_word(last, following):
        return True
    ends_it = following.has_any(POLITE, ASKING) or following.word.isascii()
    # What is set apart by spaces is a whole name, as ซ่อมด่วน is.
    is_one_chunk = apart and not any(each.starts_chunk or each.is_value for each in rest)
    if is_one_chunk and not last.is_value and not ends_it:
        return True
    is_counted = NUMBER in last.senses and not (following.is_value or RATING in last.senses)
    return is_counted and (following.is_a_term or WORD_FOR_DICE in following.senses or not ends_it)


def _before_an_amount(pieces: list[Piece]) -> Piece | None:
    """A character named between an item and its count, as ฝน is in มาม่าฝน 2 ซอง."""
    for each, after in pairwise(pieces[1:]):
        if each.is_a_name and senses.PC in each.senses and NUMBER in after.senses:
            return each
    return None


def _without_a_link_to_the_amount(pieces: list[Piece]) -> list[Piece]:
    """Drop the มา of ซื้อยามา 3 เม็ด, and the `with` of `Monk with 3 dice`."""
    for at in range(1, len(pieces) - 1):
        link, after = pieces[at : at + 2]
        is_joined_on = pieces[at - 1].is_unknown and not link.starts_chunk
        counted = pieces[at + 2 : at + 3]
        is_counted = after.word.isdigit() and any(map(_is_a_measure, counted))
        is_rated = NUMBER in after.senses and WORD_FOR_DICE in senses_of(counted)
        is_a_link = link.starts_chunk and link.has_any(FILLER, ASKING)
        if (is_joined_on and is_counted and senses.LINK in link.senses) or (is_a_link and is_rated):
            return pieces[:at] + pieces[at + 1 :]
    return pieces


def _is_a_measure(piece: Piece) -> bool:
    return senses.UNIT in piece.senses or name_key(piece.word) in spellings("things", "pieces")


def _is_only_a_verb(meaning: Meaning, piece: Piece, pieces: list[Piece]) -> bool:
    could_be_read = piece.is_value or piece.has_any(
        FILLER, WORD_FOR_DICE, senses.NOTATION, senses.STAT
    )
    return piece.is_a_word_for(meaning) and not (could_be_read or takes_a_number(piece, pieces))
