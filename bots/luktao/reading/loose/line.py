"""A loose line: its pieces, what they show of who it is for, and what it might mean."""

from itertools import takewhile
from typing import Any

from luktao.reading.exact import Attempt, Speaker
from luktao.reading.loose import model
from luktao.reading.loose.guess import Guess
from luktao.reading.loose.guessing import guess
from luktao.reading.loose.lexicon import Meaning, lexicon
from luktao.reading.loose.mending import mended
from luktao.reading.loose.pieces import Named, Piece, are_one_word, senses_of
from luktao.reading.loose.senses import (
    ABILITY,
    COMMAND,
    DICE,
    FILLER,
    HOW,
    MENDED,
    NAME,
    NPC,
    NUMBER,
    STAT,
)
from luktao.reading.typed import Typed

_EVIDENCE = frozenset({DICE, NUMBER, ABILITY, NPC})
"""What commands hold and emotes seldom do. A friend's name is not among them."""
_MOST_GUESSES = 5
_WORTH_TRYING = 0.08
"""For a meaning that only the model proposes."""
_FAR_BEHIND = 50
"""How many times less likely than a guess that fits."""
_NO_EMOTE = 0.05
_INVITED = 5
"""How many times likelier a command is when the table is waiting for it."""


class Line:
    def __init__(self, typed: Typed[Any], named: Named) -> None:
        self.view: Speaker = typed.view
        self.text, self.pieces = typed.text, mended(typed.text, named)
        self._senses = senses_of(self.pieces)
        self._met = model.ways_met(self.pieces)
        self.odds = model.likelihoods(self.pieces, self._met)
        for label in filter(self.view.invites, self._met):
            self.odds[label] *= _INVITED
        for label in filter(self.view.must_answer_with, self._met):
            self.odds[label] = max(self.odds[label], model.PLAUSIBLE)
            self.odds[model.QUIET] = min(self.odds[model.QUIET], model.EVEN)
        self.quiet = self.odds[model.QUIET]
        """How likely it is to want no reply."""
        self.guesses: list[Guess] = []
        """The likeliest first. Empty for what is surely an emote."""
        self.usable: list[Guess] = []
        """Those that this speaker could carry out now."""
        for label in self._worth_trying()[:_MOST_GUESSES]:
            is_far_behind = self.usable and self.odds[label] < self.usable[0].odds / _FAR_BEHIND
            if is_far_behind and not self._explains_all(lexicon().meanings[label]):
                continue
            pieces = self._with_its_topic() if label == "help" else self.pieces
            found = guess(lexicon().meanings[label], pieces, typed)
            found.odds, found.parts = self.odds[label], self._met.get(label, 0)
            self.guesses.append(found)
            self.usable += filter(self._is_usable, [found])

    def _worth_trying(self) -> list[str]:
        meanings, met = lexicon().meanings, self._met
        plain = {label for label in met if self.is_plain_for(meanings[label])}
        if self.quiet > self._quiet_limit(has_a_plain_meaning=bool(plain)):
            return []
        likely = {
            label
            for label in meanings
            if self.odds[label] > (model.POSSIBLE if label in met else _WORTH_TRYING)
        }
        return sorted(plain | likely, key=lambda label: (-self.odds[label], label))

    def _quiet_limit(self, *, has_a_plain_meaning: bool) -> float:
        """The `quiet` above which the line is ignored. Plainer words need a higher one."""
        is_spaced = any(self._is_spaced_for(lexicon().meanings[label]) for label in self._met)
        if is_spaced or (self.has_evidence and any(map(self.view.invites, self._met))):
            return 1 - _NO_EMOTE
        return model.NEARLY_CERTAIN if has_a_plain_meaning or self.has_evidence else model.EVEN

    def _with_its_topic(self) -> list[Piece]:
        """The pieces, with a synonym replaced by its command's word: ตีมอนยังไง is /help attack."""
        meanings, asking = lexicon().meanings, lexicon().meanings["help"]
        own = [each for each in self.pieces if each.is_a_word_for(asking)]
        others = model.ways_met([e for e in self.pieces if e not in own and FILLER not in e.senses])
        known = (label for label in others if self.view.command(meanings[label].word))
        topic = max(known, key=lambda label: (others[label], self.odds[label]), default=None)
        if topic is None or HOW not in self._senses:
            return self.pieces
        word = self.view.t.word("command", meanings[topic].word)
        return [*own, Piece(f" {word}", frozenset([COMMAND]))]

    def is_plain_for(self, meaning: Meaning) -> bool:
        """Whether the line's words fit a meaning well, whatever the model makes of it."""
        parts = self._met.get(meaning.label, 0)
        is_whole = self._explains_all(meaning)
        return parts > 1 or bool(
            parts and (is_whole or self.has_evidence or self._is_spaced_for(meaning))
        )

    def _explains_all(self, meaning: Meaning) -> bool:
        return all(each.fits(meaning) for each in self.pieces)

    def _is_spaced_for(self, meaning: Meaning) -> bool:
        """A Thai emote runs on from its verb, where a command has a space."""
        return not self.is_english and self.opens_as_a_command(meaning)

    def opens_as_a_command(self, meaning: Meaning) -> bool:
        first, *rest = self.pieces
        is_its_verb = not first.senses.isdisjoint(meaning.cues)
        return is_its_verb and any(each.starts_chunk for each in rest[:1])

    def _is_usable(self, each: Guess) -> bool:
        command = each.attempt.command
        if command is None or each.is_idle or not (each.fits or each.attempt.is_unclear):
            return False
        return self.view.may_use(command)

    @property
    def has_evidence(self) -> bool:
        stats = (each.word for each in self.pieces if STAT in each.senses)
        has_a_stat = any(each.isascii() and len(each) <= len("Str") for each in stats)
        return has_a_stat or not self._senses.isdisjoint(_EVIDENCE)

    @property
    def is_english(self) -> bool:
        return self.pieces[0].word.isascii()

    @property
    def is_one_thai_word(self) -> bool:
        """The line is one dictionary word that was cut into two of ours, as กัดฟัน is."""
        return len(self.pieces) == 2 and are_one_word(*self.pieces)

    @property
    def is_mended(self) -> bool:
        return MENDED in self._senses

    @property
    def guesses_a_name(self) -> bool:
        return any({MENDED, NAME} <= each.senses for each in self.pieces)

    def opens_with_more_words_than(self, exact: Attempt) -> bool:
        """Whether known words are joined on to the command's own, as in สร้างตัวละครใหม่."""
        joined = takewhile(lambda each: not each.starts_chunk, self.pieces[1:])
        is_all_known = not any(each.is_unknown or each.is_value for each in joined)
        return is_all_known and not self.has_a_space_before(exact.typed.text)

    def has_a_space_before(self, rest: str) -> bool:
        return self.text.rstrip().endswith(f" {rest}")

    def takes_up(self, meaning: Meaning) -> bool:
        """The table is waiting for a command, and the line has that command's own word."""
        has_its_word = any(COMMAND in e.senses and e.is_a_word_for(meaning) for e in self.pieces)
        return has_its_word and self.view.invites(meaning.word) and self.quiet < _NO_EMOTE

    def is_a_phrase_for(self, meaning: Meaning) -> bool:
        """Two of its words mean it together, as a verb and its noun do."""
        words = [each.senses for each in self.pieces if not each.is_value]
        return any(
            way <= self._senses and len({way & each for each in words} - {frozenset()}) > 1
            for way in meaning.ways
        )
