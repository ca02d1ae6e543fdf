"""Whether a loose line is acted on, asked about, answered with a hint, or let pass in silence."""

from itertools import pairwise

from luktao.reading.exact import Attempt, Reading, readings_of
from luktao.reading.loose.certainty import sure_guess
from luktao.reading.loose.guess import Guess
from luktao.reading.loose.line import Line
from luktao.reading.loose.model import EVEN, LIKELY, PLAUSIBLE, POSSIBLE, SLIGHT
from luktao.reading.loose.pieces import senses_of
from luktao.reading.loose.senses import NOT, STOP
from luktao.table.actions import Action
from luktao.table.codec import encode
from luktao_rules.refusal import Refusal

MOST_OFFERS = 3
_OUT_OF_THE_RUNNING = 4
"""A guess that is this many times less likely than the best gets no button."""


def verdict(line: Line) -> list[Reading]:
    """For a line that does not begin with a command's word. No readings means silence."""
    if sure := sure_guess(line):
        return readings_of(sure.attempt)
    if not line.guesses:
        return []
    is_denied = any(_is_denied(line, each) for each in line.guesses if each.parts)
    worthy = [] if is_denied else [each for each in line.usable if _is_worth_a_button(line, each)]
    return as_buttons([each.attempt for each in worthy]) or _hint(line)


def _is_denied(line: Line, guess: Guess) -> bool:
    """As in `don't run` and `except Ann`, where a button would do just what is not wanted."""
    denied = (b for a, b in pairwise(line.pieces) if NOT in a.senses and a in guess.unused)
    return any(each.is_value or each.is_a_word_for(guess.meaning) for each in denied)


def _is_worth_a_button(line: Line, guess: Guess) -> bool:
    best = line.guesses[0]
    if guess.is_wild:
        return False
    is_anothers_command = line.is_english and line.pieces[0] in guess.unused
    if line.quiet > EVEN and (is_anothers_command or not line.is_plain_for(guess.meaning)):
        return False
    if guess.text and not (guess.parts and guess.text.is_framed):
        return False
    if not guess.parts and (guess.odds < 2 * PLAUSIBLE or line.quiet > PLAUSIBLE):
        return False
    if best.is_idle and best.odds > LIKELY:
        # The best guess cannot run. With no fight, an attack may stand for a roll, so offer a
        # near one. If the best is another game's command, ask more of the near one.
        if STOP in senses_of(guess.unused):
            return False
        is_near = guess.odds > (POSSIBLE if best.attempt.command else SLIGHT)
        return is_near or (guess.parts > 1 and bool(best.attempt.command or not guess.unused))
    return guess.is_whole or guess.odds * _OUT_OF_THE_RUNNING > max(best.odds, line.quiet)


def as_buttons(attempts: list[Attempt]) -> list[Reading]:
    """Each is labelled as its command would be typed, which is how people learn the short form."""
    offers: dict[bytes, Reading] = {}
    for attempt in attempts:
        for reading in readings_of(attempt):
            if attempt.command and not reading.refusal and not reading.then:
                if not reading.doubt:
                    reading.label = reading.action.typed.partition("\n")[0]
                key = encode([attempt.command.run.__name__, reading.action.slots])
                offers.setdefault(key, reading)
    return list(offers.values())[:MOST_OFFERS]


def _hint(line: Line) -> list[Reading]:
    """The command's own refusal says most, if it is plain which command was meant."""
    best, t = line.guesses[0], line.view.t
    command = best.attempt.command
    if line.is_english and line.pieces[0].is_unknown and not best.parts:
        return []
    if line.quiet > PLAUSIBLE or (best.is_idle and not _is_for_the_game(line, best)):
        return []
    is_plain = best.odds > 2 * PLAUSIBLE and not any(NOT in each.senses for each in best.unused)
    if is_plain and best not in line.usable:
        readings = readings_of(best.attempt)
        is_barred = command and (command.only_refuses or not line.view.may_use(command))
        if is_barred or any(each.refusal for each in readings):
            return readings
    is_theirs = command and line.view.may_use(command)
    topic = t.word("command", best.meaning.word) if is_theirs else ""
    refusal = Refusal("command.puzzled", command=t.command("help", topic))
    return [Reading(Action("help"), refusal=refusal)]


def _is_for_the_game(line: Line, idle: Guess) -> bool:
    """A Thai verb with nothing to act on, such as หลบ, is more likely an emote."""
    if idle.attempt.command is None and idle.unused and line.quiet > POSSIBLE:
        return False
    is_a_phrase = line.is_a_phrase_for(idle.meaning)
    return is_a_phrase or line.is_english or line.has_evidence or line.view.is_playing
