"""The bot's commands and games, gathered behind the few calls that the service makes."""

from contextlib import suppress
from functools import partial

from luktao.chat.events import Event, Message, Tap
from luktao.chat.replies import Reply
from luktao.commands import (
    acting_as,
    approving,
    asking,
    board,
    buying,
    checks,
    claiming,
    conceding,
    confirming,
    counting,
    dice,
    effects,
    episodes,
    equipment,
    exporting,
    forgetting,
    giving,
    help,
    history,
    house_rules,
    importing,
    lineup,
    notes,
    npcs,
    odds,
    orders,
    party,
    picking,
    private_chat,
    recap,
    retiring,
    scenes,
    seat,
    secrets,
    settings,
    sheets,
    staging,
    story,
    succeeding,
    turns,
    undo,
    unsending,
    using,
    voices,
)
from luktao.engine.decide import decide
from luktao.engine.interface import Engine
from luktao.games import systems
from luktao.play.rulebook import Rulebook, help_id
from luktao.table.codec import Unreadable, summary
from luktao.text.catalog import DEFAULT_LANGUAGE, language_or_default, languages

_SHARED = (
    *(dice, picking, secrets, odds, sheets, npcs, party, retiring),
    *(turns, seat, lineup, conceding),
    *(staging, approving, acting_as, episodes, undo, recap, asking, voices, board),
    *(history, story, private_chat, help, settings, confirming, exporting, importing, claiming),
    *(scenes, forgetting, unsending, equipment, orders, effects, using, checks, succeeding),
    *(counting, buying, giving, notes, house_rules),
)
"""In the order that help lists their commands."""

_LONGEST_QUICK_TEXT = 1000

SHARED_COMMANDS = [module.commands for module in _SHARED]
RULEBOOK = Rulebook(SHARED_COMMANDS, systems())


def apology(state: bytes | None, event: Event) -> Reply | None:
    """For an event that failed, if someone is waiting for an answer to it."""
    asked = isinstance(event, Message) and RULEBOOK.split(event.text, event.bot_handle).lines
    if not asked and not isinstance(event, Tap):
        return None
    code, message = DEFAULT_LANGUAGE, "error.unreadable"
    with suppress(Unreadable):
        code, message = summary(state).language if state else code, "error.unexpected"
    return Reply(event.place, language_or_default(code)(message), language=code)


def overflow_notice(reply: Reply) -> Reply:
    return Reply(
        reply.place, language_or_default(reply.language)("error.overflow"), language=reply.language
    )


def is_quick(event: Event) -> bool:
    """Whether it is chatter or a single roll, which are cheap to decide at any table."""
    if not isinstance(event, Message) or event.file or len(event.text) > _LONGEST_QUICK_TEXT:
        return False
    lines = RULEBOOK.split(event.text, event.bot_handle).lines
    return [[each.word for each in line.candidates[:1]] for line in lines] in ([], [["roll"]])


ENGINE = Engine(partial(decide, RULEBOOK), apology, overflow_notice, is_quick=is_quick)


_MENU = (
    *("roll", "moves", "turn", "sheet", "party", "board", "recap", "note", "history", "story"),
    *("undo", "new", "gm", "npc", "fight", "table", "rules", "lang", "help"),
)
"""Few, since Telegram refuses a long menu. Each works bare, since it is sent as it is picked."""


def menu() -> dict[str, list[tuple[str, str]]]:
    """For each language, the Latin words of the everyday commands, and what they do."""
    game = next(iter(RULEBOOK.systems))
    return {
        code: [(word, language(help_id(game, word))) for word in _MENU]
        for code, language in languages().items()
    }
