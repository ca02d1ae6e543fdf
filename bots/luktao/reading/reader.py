"""The one reader: from a line and the speaker's view to the actions that it could mean."""

from collections.abc import Callable

from luktao.reading.exact import Attempt, Reading, Speaker, best_attempt, read_exactly, readings_of
from luktao.reading.loose.displacing import better_than
from luktao.reading.loose.lexicon import (
    leading_words,
    lexicon,
    makes_a_phrase,
    words_that_take_text,
)
from luktao.reading.loose.line import Line
from luktao.reading.loose.mending import mended
from luktao.reading.loose.model import likelihoods, ways_met
from luktao.reading.loose.pieces import Named
from luktao.reading.loose.senses import COUNTER
from luktao.reading.loose.verdict import as_buttons, verdict
from luktao.reading.messages import CommandLine, Proof
from luktao.reading.scanner import only_particles
from luktao.reading.typed import Typed
from luktao.table.actions import Action
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, plain
from luktao_rules.refusal import Refusal

_LONGEST_LOOSE_LINE = 300


def read(view: Speaker, line: CommandLine, file: str, named: Callable[[], Named]) -> list[Reading]:
    """One sure reading, or the likely ones with the best first, or none for an emote."""
    if line.lead and _asks(line.said):
        return []
    exact, readings = read_exactly(view, line, file)
    if line.lead and not view.names_own_character(line.lead):
        return _ending_talk(exact, line.lead) if exact else []
    found = _or_loosely(view, line, file, named, exact, readings)
    return _ending_a_story(view, found, exact) if line.lead else found


def _or_loosely(
    view: Speaker,
    line: CommandLine,
    file: str,
    named: Callable[[], Named],
    exact: Attempt | None,
    readings: list[Reading],
) -> list[Reading]:
    if exact and not _may_mean_more(exact, line):
        return readings
    if len(line.said) > _LONGEST_LOOSE_LINE or not plain(line.said).strip():
        return readings
    names = named()
    if not exact and (counting := _by_a_counters_name(view, line.said, names)):
        return counting
    if not (exact and exact.command) and (implied := _as_the_game_takes_it(view, line.said)):
        return implied
    loose = Line(Typed(view, "", line.said, "\n".join(line.body or line.below), file, {}), names)
    better = better_than(exact, loose) if exact else verdict(loose)
    return readings if better is None else better


def _ending_a_story(view: Speaker, found: list[Reading], exact: Attempt | None) -> list[Reading]:
    """After prose that names the speaker's character, a player's move is read as on its own."""
    command = view.command(found[0].action.word) if found else None
    if not command or command.destructive or (exact and exact.is_idle):
        return []
    if command.gm:
        return _ending_talk(exact, "") if exact else []
    return [] if found[0].refusal and not exact else found


def _ending_talk(exact: Attempt, lead: str) -> list[Reading]:
    """After other prose a command is at most offered, since people tell each other what to type.

    Nobody else could be told to type the GM's.
    """
    command, typed = exact.command, exact.typed
    if not command or command.destructive or exact.is_idle:
        return []
    view, names_a_new_thing = typed.view, bool(typed.text) and typed.word in ("item", "skill")
    if command.gm:
        return as_buttons([exact]) if view.is_gm and typed.names_something else []
    is_awaited = view.invites(typed.word) or (view.has_the_only_turn and not command.only_shows)
    is_whole = not typed.unread and (typed.names_something or is_awaited)
    is_meant = is_whole or names_a_new_thing or (is_awaited and typed.names_something)
    is_advice = name_key(lead).endswith(spellings("sense", "advice"))
    return as_buttons([exact]) if is_meant and not is_advice else []


def _asks(text: str) -> bool:
    return name_key(text).endswith(spellings("sense", "asking"))


def _by_a_counters_name(view: Speaker, said: str, names: Named) -> list[Reading]:
    """A counter's name is a command, as in `/เงิน -20`. So is money, before anyone has any."""
    counters = tuple(name_key(name) for name, kinds in names.items() if COUNTER in kinds)
    key, money = name_key(said), spellings("things", "money")
    if not any(each in key for each in (*counters, *money)):
        return []
    attempt = best_attempt(Typed(view, "count", said, "", "", {}))
    found = attempt.values
    is_plain = found.get("sign") or (key.startswith(counters) and not found.get("says"))
    name = name_key(found.get("name") or "")
    is_meant = is_plain and (name in counters or (name in money and found.get("sign") == "+"))
    return readings_of(attempt) if is_meant else []


def _as_the_game_takes_it(view: Speaker, said: str) -> list[Reading]:
    try:
        implied = view.implied_command(said)
    except Refusal as advice:
        return [Reading(Action("help"), refusal=advice)]
    if implied is None:
        return []
    attempt = best_attempt(Typed(view, implied.word, implied.text, "", "", {}))
    may_be_talk = implied.proof is Proof.WHOLE and attempt.typed.unread and not attempt.is_unclear
    return [] if may_be_talk else readings_of(attempt)


def load_ahead() -> None:
    """Loads the words and the model, so that the first loose line does not hold up every table."""
    pieces = mended("โจมตร", {})
    likelihoods(pieces, ways_met(pieces))


def _may_mean_more(exact: Attempt, line: CommandLine) -> bool:
    """Whether to read a line loosely too. One that is written as the manual has it never is."""
    typed, command = exact.typed, exact.command
    if exact.is_idle or not command or not typed.view.may_use(command):
        return True
    if exact.is_a_told_move and not exact.trouble:
        return False
    if not typed.text or (command.verbatim and not exact.will_ask):
        return False
    if (exact.trouble and not typed.has_notation) or exact.ignores_its_text:
        return True
    if typed.view.is_everyday(typed.word) and not only_particles(typed.unread):
        return not (line.is_a_command and exact.is_a_ruling_with_a_story)
    if typed.word not in words_that_take_text():
        is_a_sentence = typed.unread == typed.text and bool(leading_words(typed.text))
        rest = name_key(typed.unread)
        return is_a_sentence or rest.isdigit() or rest.startswith(spellings("option", "vs"))
    tail = typed.text.partition(" ")[0]
    is_compound = not line.is_a_command and name_key(tail) in lexicon().senses
    return is_compound or makes_a_phrase(line.said.removesuffix(typed.text), typed.text)
