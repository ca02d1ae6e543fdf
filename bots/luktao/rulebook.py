"""The bot's features and games, gathered behind the few calls that the service makes."""

from contextlib import suppress

from luktao.chat.events import Event, Message, Tap
from luktao.chat.replies import Reply
from luktao.engine import decide as engine
from luktao.engine.command import Command
from luktao.engine.interface import Engine
from luktao.engine.outcome import Outcome, World
from luktao.engine.reading import read_post
from luktao.engine.system import Rulebook
from luktao.features import (
    dice,
    erasure,
    help,
    history,
    lineup,
    odds,
    party,
    private,
    recap,
    rulings,
    seat,
    secrets,
    settings,
    sheets,
    story,
    transfer,
    turns,
)
from luktao.games import systems
from luktao.table.codec import Unreadable, decode_table
from luktao.text.catalog import DEFAULT_LANGUAGE, language_or_default, languages

_FEATURES = (
    *(dice, secrets, odds, sheets, party, turns, seat, lineup, rulings),
    *(recap, history, story, private, help, settings, transfer, erasure),
)

RULEBOOK = Rulebook([module.feature for module in _FEATURES], systems())


def decide(state: bytes | None, event: Event, world: World) -> Outcome | None:
    return engine.decide(RULEBOOK, state, event, world)


def apology(state: bytes | None, event: Event) -> Reply | None:
    """For an event that failed, if someone is waiting for an answer to it."""
    asked = isinstance(event, Message) and read_post(RULEBOOK, event.text, event.bot_handle).calls
    if not asked and not isinstance(event, Tap):
        return None
    code, message = DEFAULT_LANGUAGE, "error.unreadable"
    with suppress(Unreadable):
        code, message = decode_table(state).language if state else code, "error.unexpected"
    return Reply(event.place, language_or_default(code)(message), language=code)


def overflow_notice(reply: Reply) -> Reply:
    return Reply(
        reply.place, language_or_default(reply.language)("error.overflow"), language=reply.language
    )


ENGINE = Engine(decide, apology, overflow_notice)


def menu() -> dict[str, list[tuple[str, str]]]:
    """For each language, every command's Latin word and what it does."""
    first_declared: dict[str, Command] = {}
    for system in RULEBOOK.systems.values():
        for command in RULEBOOK.commands(system).values():
            if command.section:
                first_declared.setdefault(command.id, command)
    return {
        code: [(command.id, language(command.help)) for command in first_declared.values()]
        for code, language in languages().items()
    }
