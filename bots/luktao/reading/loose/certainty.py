"""When a guess is sure enough to act on."""

from itertools import pairwise

from luktao.reading.loose import senses
from luktao.reading.loose.guess import Guess
from luktao.reading.loose.line import Line
from luktao.reading.loose.model import EVEN, LIKELY, NEARLY_CERTAIN, PLAUSIBLE, POSSIBLE, SLIGHT
from luktao.reading.loose.roles import is_stealth
from luktao.reading.loose.senses import ASKING, NOT, SECRET

_CLEAR_LEAD = 3
"""A sure guess is this many times likelier than any rival."""
_LONGEST_JOINED_NAME = 2
"""In pieces. More than this, joined on to the verb, are likelier an emote than a new name."""


def sure_guess(line: Line) -> Guess | None:
    if not line.usable or line.quiet > EVEN:
        return None
    best = next((each for each in line.usable if each.is_whole), line.usable[0])
    if best.is_doubtful or best.drops_something:
        return None
    # The GM's commands are rivals too: a player's `/hp +1` may be asking to be healed.
    live = (e for e in line.guesses if e.fits and not e.is_idle and (e.parts or not e.is_doubtful))
    rivals = list(filter(best.is_rivalled_by, live))
    is_close = any(e.odds * _CLEAR_LEAD > best.odds or e.parts > best.parts + 1 for e in rivals)
    if is_close and not all(each.only_shows for each in (best, *rivals)):
        return None
    # What the table rules out, such as another game's command, does not count against it.
    share = best.odds / (line.quiet + best.odds + sum(each.odds for each in rivals))
    if best.is_harmless:
        is_sure = _is_enough_to_show(line, best, share)
    elif _is_hedged(line, best):
        is_sure = False
    elif best.is_whole:
        is_sure = share > PLAUSIBLE and not _could_be_something_else(line, best)
    else:
        is_sure = not best.destroys and share > _needed_among_other_words(line, best)
    return best if is_sure else None


def _is_enough_to_show(line: Line, best: Guess, share: float) -> bool:
    if best.is_whole:
        return share > SLIGHT
    return best.odds > (2 * PLAUSIBLE if best.parts and line.quiet < PLAUSIBLE else LIKELY)


def _is_hedged(line: Line, best: Guess) -> bool:
    """Whether the line has a misspelt name, a question, a denial or words at odds."""
    if line.guesses_a_name and not best.text:
        return True
    if best.meaning.word == "item" and any("SKILL" in each.senses for each in line.pieces):
        return True
    if SECRET in best.meaning.cues and is_stealth(line.pieces):
        return True
    return _has_another_object(line, best) or any(
        each.has_any(ASKING, NOT, SECRET) for each in best.unused
    )


def _has_another_object(line: Line, best: Guess) -> bool:
    """An unknown word follows the verb: หักคะแนนภูมิ 100 takes away points, and not HP."""
    verbs = best.meaning.cues & senses.MOVES_AN_AMOUNT
    pairs = pairwise(each for each in line.pieces if senses.FILLER not in each.senses)
    return any(verbs & verb.senses and after in best.unused for verb, after in pairs)


def _could_be_something_else(line: Line, whole: Guess) -> bool:
    """Though every word is known, one may have been mended wrongly, or all may be an emote."""
    if line.is_mended and (whole.destroys or whole.odds < LIKELY):
        return True
    has_evidence = line.has_evidence or whole.attempt.typed.has_notation
    return not has_evidence and (line.quiet > PLAUSIBLE or line.is_one_thai_word)


def _needed_among_other_words(line: Line, best: Guess) -> float:
    """How likely a guess must be to act, taking unknown words for a story or a name. 1 is never."""
    if best.parts > 2 and line.has_evidence and not best.text:
        return LIKELY
    has_its_word = best.parts and any(each.is_a_word_for(best.meaning) for each in line.pieces)
    if not has_its_word or best.odds < 2 * PLAUSIBLE:
        return 1
    if not best.text:
        is_worded = line.is_a_phrase_for(best.meaning) or line.opens_as_a_command(best.meaning)
        is_plain = is_worded and line.quiet < 2 * POSSIBLE
        is_shown = is_plain or line.has_evidence or line.takes_up(best.meaning)
        return NEARLY_CERTAIN if is_shown else 1
    is_short = len(best.text.pieces) <= _LONGEST_JOINED_NAME
    is_a_name = best.text.stands_apart or is_short or line.has_evidence
    if best.attempt.typed.has_notation or (is_a_name and line.is_a_phrase_for(best.meaning)):
        return LIKELY
    return NEARLY_CERTAIN if best.text.stands_apart else 1
