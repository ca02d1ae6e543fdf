"""When a loose reading takes the place of an exact one. A command's own word counts for much."""

from luktao.reading.exact import Attempt, Reading, readings_of
from luktao.reading.loose.certainty import sure_guess
from luktao.reading.loose.guess import Guess
from luktao.reading.loose.line import Line
from luktao.reading.loose.model import NEARLY_CERTAIN, POSSIBLE
from luktao.reading.loose.senses import NAME
from luktao.reading.loose.verdict import MOST_OFFERS, as_buttons


def better_than(exact: Attempt, line: Line) -> list[Reading] | None:
    """None if the exact reading is to stand."""
    return None if NAME in line.pieces[0].senses else _Contest(exact, line).result()


class _Contest:
    def __init__(self, exact: Attempt, line: Line) -> None:
        self.exact, self.line, self.word = exact, line, exact.typed.word
        is_barred = not (exact.command and line.view.may_use(exact.command))
        is_refused = bool(exact.trouble) and not exact.is_unclear
        self.is_weak = is_barred or is_refused or exact.ignores_its_text
        """The exact reading would fail, or would ignore what follows the command's word."""
        self.sure = sure_guess(line)

    def result(self) -> list[Reading] | None:
        sure, exact = self.sure, self.exact
        if sure and self._outdoes(sure) and not self._must_be_asked(sure):
            return readings_of(sure.attempt)
        others = [e.attempt for e in self.line.usable if e.odds > POSSIBLE and self._outdoes(e)]
        if others:
            both = [*others[: MOST_OFFERS - 1], exact]
            return as_buttons(others if self.is_weak else both) or None
        is_talk = exact.typed.unread and self.line.quiet > NEARLY_CERTAIN
        return self._as_talk() if is_talk else None

    def _outdoes(self, guess: Guess) -> bool:
        """Whether a guess explains the line better than the exact reading does."""
        line = self.line
        if guess.is_doubtful or guess.drops_something or line.is_mended:
            return False
        if not line.pieces[0].fits(guess.meaning):
            return False
        # Dice or a sheet that were read exactly give way only to such as `/create enemy …`.
        is_also_notation = guess.text or (guess.parts > 2 and not guess.only_shows)
        if self.exact.typed.has_notation and not is_also_notation:
            return False
        if guess.meaning.label == self.word:
            return self._reads_its_text_better(guess) if guess.text else self._finds_more(guess)
        if self.is_weak:
            return guess.parts > 0
        return line.is_a_phrase_for(guess.meaning) and 3 * guess.odds > line.odds[self.word]

    def _reads_its_text_better(self, guess: Guess) -> bool:
        """The exact reading took for a name what is only more of the command's words."""
        exact, line = self.exact, self.line
        is_all_words = guess.is_whole and line.is_a_phrase_for(guess.meaning)
        is_apart = guess.text is not None and guess.text.stands_apart
        is_compound = is_apart and line.opens_with_more_words_than(exact)
        return not exact.names_all and (
            is_compound or (is_all_words and not exact.typed.has_notation)
        )

    def _finds_more(self, guess: Guess) -> bool:
        exact = self.exact
        if exact.may_be_talk:
            return guess is self.sure
        differs = self.is_weak or exact.trouble or guess.attempt.values != exact.values
        return bool(exact.typed.unread and differs) and guess.is_whole

    def _must_be_asked(self, sure: Guess) -> bool:
        if sure.destroys and not self.line.pieces[1:]:
            return True
        # With no GM, `/new Boss …` may be a player called Boss.
        takes_the_seat = sure.needs_the_gm and not self.line.view.is_gm
        has_a_rival = sure.meaning.label != self.word and not self.is_weak
        return has_a_rival and (bool(sure.unused) or takes_the_seat)

    def _as_talk(self) -> list[Reading] | None:
        """For what reads as an emote, such as `/skip song`, though it begins as a command does."""
        exact, line = self.exact, self.line
        if exact.is_idle:
            return None if exact.typed.names_something or line.is_english else []
        if exact.trouble or (exact.may_be_talk and not line.is_english):
            return None
        if exact.ignores_its_text:
            return []
        if not line.view.is_everyday(self.word):
            return None
        return as_buttons([exact]) if line.has_a_space_before(exact.typed.text) else []
