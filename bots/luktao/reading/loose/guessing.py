"""Rephrases a loose line as one meaning's command, and has that command's slots read it."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from luktao.reading.exact import Attempt, best_attempt
from luktao.reading.loose import senses
from luktao.reading.loose.guess import Guess
from luktao.reading.loose.lexicon import Meaning
from luktao.reading.loose.middle import Middle, middle_of
from luktao.reading.loose.pieces import Piece, as_typed, senses_of, takes_a_number
from luktao.reading.loose.roles import Roles, names_two_roles, roles_in, story_in
from luktao.reading.loose.senses import ABILITY, DICE, FILLER, NOTATION, NUMBER, OWN, PC, WHO
from luktao.reading.typed import Typed
from luktao.text.fold import name_key

_MOST_TERMS_DROPPED = 3
_LONGEST_PART_OF_A_NAME = 3
"""In pieces. More words than this are a story."""


def guess(meaning: Meaning, pieces: list[Piece], line: Typed[Any]) -> Guess:
    """The rephrasing of the line, as this meaning's command, that leaves least unexplained."""
    found = []
    for each in _Rephraser(meaning, line).each_way(pieces):
        if each.only_shows:
            each.unused = [piece for piece in each.unused if senses.ASKING not in piece.senses]
        each.is_wild = DICE in meaning.cues and _loses_an_option(each, pieces)
        each.is_wild |= bool(each.unused) and _could_be_any_number(each, pieces)
        each.is_doubtful |= each.is_wild
        if not any(each.flaws):
            return each
        found.append(each)
    return min(found, key=lambda each: each.flaws)


def _loses_an_option(guess: Guess, pieces: list[Piece]) -> bool:
    options = (each for each in pieces if each.is_a_word_for(guess.meaning))
    return any(
        takes_a_number(e, pieces) and e.word not in guess.attempt.typed.text for e in options
    )


def _could_be_any_number(guess: Guess, pieces: list[Piece]) -> bool:
    """Among other words, a bare number need not be so many dice, or a page."""
    found = senses_of(each for each in pieces if each not in guess.unused)
    is_bare = NUMBER in found and found.isdisjoint({DICE, senses.WORD_FOR_DICE, NOTATION, ABILITY})
    return is_bare and (DICE in guess.meaning.cues or bool(guess.attempt.values.get("page")))


class _Rephraser:
    def __init__(self, meaning: Meaning, line: Typed[Any]) -> None:
        self.meaning, self.line, self.view = meaning, line, line.view
        self.command = line.view.command(meaning.word)
        slots = self.command.parameters if self.command else {}
        self.takes_a_character = "hero" in slots or "targets" in slots
        self.takes_a_group = "heroes" in slots

    def each_way(self, pieces: list[Piece]) -> Iterator[Guess]:
        """The likeliest first."""
        if self.meaning.takes_text:
            yield self._with_its_text(pieces)
        elif (dice := self._where_dice_begin(pieces)) is not None:
            yield self._as_it_stands(pieces)
            if dice:
                yield self._after_a_story(pieces[:dice], pieces[dice:])
        else:
            roles = roles_in(pieces, self.meaning)
            yield from self._by_its_terms(pieces, roles)
            is_a_sentence = roles.subject or any(senses.WITH in each.senses for each in pieces)
            if is_a_sentence and 0 < len(roles.others) <= 2 * _LONGEST_PART_OF_A_NAME:
                yield from self._with_part_of_a_name(pieces, roles)
            # Beside a counter's name, other words would be taken for a new counter's.
            is_named = roles.subject or senses.COUNTER in senses_of(pieces)
            if not is_named and pieces[1:] and len(roles.others) <= _LONGEST_PART_OF_A_NAME:
                yield self._as_it_stands(pieces)

    def _attempt(
        self, words: list[str], story: str = "", *, whose: str = "", actor: str = ""
    ) -> Attempt:
        t, word = self.view.t, self.meaning.word
        opening = [actor, t.word("command", word)] if actor else [whose]
        for each in self.meaning.label.split()[1:]:
            kinds = "option", "setting", "dice", "sheet"
            kind = next(kind for kind in kinds if each in t.words[kind])
            opening.append(t.word(kind, each) + (":" if kind == "sheet" else ""))
        # Rephrasing would alter someone's speech, so run the bare command, which shows its usage.
        words = [] if self.command and self.command.verbatim else words
        text = " ".join(filter(None, opening + words))
        typed = self.line.anew(self.view, "as" if actor else word, text)
        typed.story = story
        return best_attempt(typed)

    def _with_its_text(self, pieces: list[Piece]) -> Guess:
        """If a story comes first, the command begins with the chunk that has its word."""
        middle = middle_of(pieces, self.meaning, takes_a_character=self.takes_a_character)
        later = (at for at, e in enumerate(pieces) if at and e.starts_chunk)
        start = next((at for at in later if self._is_its_verb(pieces[at])), 0)
        if skips_a_story := bool(start) and not middle.is_framed:
            middle = middle_of(
                pieces[start:], self.meaning, takes_a_character=self.takes_a_character
            )
        attempt = self._attempt([middle.text], whose="".join(each.word for each in middle.who))
        is_doubtful = skips_a_story or not middle.is_framed or self._names_the_old(middle, attempt)
        return Guess(self.meaning, attempt, middle.asking, is_doubtful, middle)

    def _is_its_verb(self, piece: Piece) -> bool:
        return piece.is_a_word_for(self.meaning) and FILLER not in piece.senses

    def _names_the_old(self, middle: Middle, attempt: Attempt) -> bool:
        """Whether the supposed new name is that of an item already held, or of an enemy."""
        if self.meaning.word == "fight":
            return senses.NPC in senses_of(middle.pieces) and bool(attempt.typed.unread)
        return self.meaning.word in ("item", "skill") and middle.is_all_known

    def _where_dice_begin(self, pieces: list[Piece]) -> int | None:
        """The index of the first dice, which may be said in words, as in 20 หน้า."""
        found = senses_of(pieces)
        in_words = NOTATION in found and DICE in self.meaning.cues and ABILITY not in found
        kinds = (DICE, NUMBER) if in_words else (DICE,)
        return next((at for at, each in enumerate(pieces) if each.has_any(*kinds)), None)

    def _as_it_stands(self, pieces: list[Piece], story: str = "") -> Guess:
        """Pass on all but the command's words, since only slots can read dice and partial names."""
        middle = middle_of(pieces, self.meaning, takes_a_character=False)
        attempt = self._attempt([middle.text], story)
        # A roll takes any words before its dice as a label, so those still count as unused.
        label = [] if attempt.typed.guessed else takewhile(lambda e: not e.is_value, middle.pieces)
        unused = [e for e in label if not (e.is_a_term or e.is_a_word_for(self.meaning))]
        unread = name_key(attempt.typed.unread)
        unused += [e for e in middle.pieces if name_key(e.text) in unread and e not in unused]
        unused = [each for each in unused if FILLER not in each.senses]
        return Guess(self.meaning, attempt, unused + middle.asking)

    def _after_a_story(self, before: list[Piece], dice: list[Piece]) -> Guess:
        """Take what comes before the dice as narration, and hand the rest to the dice grammar."""
        roles = roles_in(before, self.meaning)
        found = self._as_it_stands(dice, story_in(before, self.meaning, roles))
        found.unused += [each for each in roles.terms if OWN not in each.senses] + roles.others
        return found

    def _by_its_terms(self, pieces: list[Piece], roles: Roles) -> Iterator[Guess]:
        command, story = self.command, story_in(pieces, self.meaning, roles)
        if command and command.gm and names_two_roles(pieces):
            # `Ann hits the Ogre for 3 damage` hurts only one, so the command is left to ask whom.
            roles = roles.without(*(each for each in roles.terms if WHO in each.senses))
        if (
            roles.subject
            and command
            and not (command.gm or command.only_shows or command.id == "gm")
        ):
            yield from self._done_by(roles.subject, roles, story)
            return
        # The GM's `next` may be any fighter's pass.
        is_anyones = self.view.is_gm and self.meaning.word == "pass" and not roles.terms
        is_anyones = is_anyones and not self.view.has_the_only_turn
        yield self._dropping_misfits(roles, story, is_doubtful=is_anyones)

    def _with_part_of_a_name(self, pieces: list[Piece], roles: Roles) -> Iterator[Guess]:
        """Try the unknown words as part of a name, as หลวงพี่ is of หลวงพี่เท่ง."""
        runs = groupby(pieces, lambda each: any(each is other for other in roles.others))
        terms = [*(Piece(as_typed(list(run))) for is_other, run in runs if is_other), *roles.terms]
        ways = self._by_its_terms(pieces, roles._replace(terms=terms, others=[]))
        return (each for each in ways if not each.unused and each.attempt.names_all)

    def _done_by(self, subject: Piece, roles: Roles, story: str) -> Iterator[Guess]:
        if OWN in subject.senses:
            yield self._dropping_misfits(roles.without(subject), story)
        elif self.view.is_gm:
            is_a_players = PC in subject.senses
            # An NPC's name may be a whole group's, and `/as` would take only one of them.
            if self.takes_a_character if is_a_players else self.takes_a_group:
                yield self._dropping_misfits(roles, story)
            # The GM who says that a player's character rolls may only be asking its player to.
            rest = roles.without(subject)
            yield self._dropping_misfits(rest, story, actor=subject.word, is_doubtful=is_a_players)
        yield self._dropping_misfits(roles, story, is_doubtful=True)

    def _dropping_misfits(
        self, roles: Roles, story: str, *, actor: str = "", is_doubtful: bool = False
    ) -> Guess:
        """A term that stops the slots from reading on is dropped, and the rest are read again."""
        terms, unused = roles.terms.copy(), roles.others.copy()
        for _ in range(_MOST_TERMS_DROPPED + 1):
            attempt = self._attempt([each.word for each in terms], story, actor=actor)
            is_a_list = bool(attempt.as_a_list())
            if is_a_list or attempt.is_idle or not (terms and attempt.typed.unread):
                break
            at = _in_the_way(terms, attempt)
            if attempt.is_unclear and terms[at].is_a_name and senses.NPC in terms[at].senses:
                # It begins the names of several foes, so the speaker is asked which.
                break
            piece = terms.pop(at)
            if senses.UNIT in piece.senses and at and NUMBER in terms[at - 1].senses:
                # The 1 of `1 night` goes with its unit, and is no amount to heal.
                unused.append(Piece(terms.pop(at - 1).text + piece.text))
            elif not self._adds_nothing(piece):
                unused.append(piece)
        else:
            unused += terms
        if not story and (abilities := [each for each in unused if ABILITY in each.senses]):
            # It says what a check is for, as in ภูมิทอยช่างไฟให้ได้ 15.
            attempt = self._attempt([each.word for each in terms], abilities[0].word, actor=actor)
        is_doubtful |= is_a_list and bool(unused)
        return Guess(self.meaning, attempt, unused, is_doubtful, is_a_list=is_a_list)

    def _adds_nothing(self, piece: Piece) -> bool:
        if piece.has_any(FILLER, OWN) or piece.word == "1":
            return True
        if piece.is_value:
            return senses.NAME not in piece.senses and piece.is_a_word_for(self.meaning)
        return not self.meaning.cues.isdisjoint(piece.senses)


def _in_the_way(terms: list[Piece], attempt: Attempt) -> int:
    """The index of the first term left unread. After a refusal, a word before any value."""
    unread = f"{attempt.typed.unread} "
    heads = (at for at, each in enumerate(terms) if unread.startswith(f"{each.word} "))
    first = max(heads, default=len(terms) - 1)
    words = (at for at in range(first, len(terms)) if not terms[at].is_value)
    return max(words, default=first) if attempt.trouble else first
