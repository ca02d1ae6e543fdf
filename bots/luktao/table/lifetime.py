"""How long a table is kept. Only one that holds no game is ever erased."""

from luktao.table import limits
from luktao.table.codec import Unreadable, figures_in, has_notes_or_counters, summary
from luktao.table.table import Settings, Summary, Table
from luktao.text.catalog import DEFAULT_LANGUAGE


def holds_game(table: Table | Summary) -> bool:
    """Whether it has anything that its players made."""
    members = table.members.values()
    made = table.story_bytes or any(each.saved or each.set_aside for each in members)
    return bool(made or figures_in(table.game) or has_notes_or_counters(table.game))


def stored_holds_game(state: bytes) -> bool:
    try:
        return holds_game(summary(state))
    except Unreadable:
        return True


def ends_at(table: Table) -> float | None:
    """When it is erased, unless it is used before then. None for never."""
    private = table.chat.private
    if (table.rolls and not (private or table.bot_removed)) or holds_game(table):
        return None
    if table.bot_removed and (private or not table.rolls):
        return 0
    is_set_up = table.gm or table.language != DEFAULT_LANGUAGE or table.settings != Settings()
    if table.rolls or is_set_up:
        return table.used_at + limits.KEEP_A_USED_TABLE
    return table.used_at + (limits.KEEP_A_PRIVATE_TABLE if private else limits.KEEP_A_GROUP_TABLE)
