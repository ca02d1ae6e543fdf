"""How large a table may grow, and how long one with no game is kept."""

from typing import NamedTuple

from luktao.table import logs

_KB, _MB, _DAY = 1000, 1000_000, 24 * 3600

CHARACTERS = 200
CHARACTERS_A_PLAYER = 10
SET_ASIDE = 2 * CHARACTERS_A_PLAYER
"""For one player: each character as it was removed, and as it was before it was changed."""
NAME = 100
SHEET = 5000
FIELD_TEXT = 3000
FIELD_LINES = 40
"""Of all of a character's labelled fields together."""
COUNTERS = 20
"""For one character, and for the party."""
COUNTER_NAME = 40
NOTES = 100
"""For the open notes, and as many again for the hidden ones."""
NOTES_A_PLAYER = 30
NOTE = 500
NOTE_LINES = 20
SPEECH = 2000
"""Characters in one `/say` or `/whisper`."""
SAVED_ROLLS = 50
SAVED_ROLL = 1000
RANDOM_TABLE = 5000
TABLE_LINES = 300
TABLES_DEEP = 5
FILLED_IN_A_DRAW = 20
"""Dice and further tables, in all the rows that one draw reaches."""
ONLOOKERS = 200
"""Members with no character or saved roll. Past this, the longest silent is forgotten."""
SECOND_GMS = 3
CHECKS = 10
"""Open in one scene, and as many prepared."""
WAYS = 6
LABEL = 40
"""A check's difficulties, and the characters in its label."""
REQUESTS_A_PLAYER = 3
ASKS = 200
"""Posts that are awaited, in all scenes together."""
COMMANDS_A_MESSAGE = 10
COMMANDS_A_MINUTE = 30
GM_COMMANDS_A_MINUTE = 120
UNDO_STEPS = 2000
UNDONE_AT_ONCE = 20
RECAP_DEPTH = 10_000
"""Entries of the journal, and of the story."""
OFFERS = 200
"""Replies whose buttons still work: so many in the group, and so many in private chats."""
SCENES = 200
SCENE_TITLES = 500
CLOSED_TOPICS = 2 * SCENE_TITLES
LATELY_WITHDRAWN = 50
"""How many leavers, and unsent messages, are remembered in case their posts arrive late."""
IMPORT_BYTES = 20 * _MB
"""The most that Telegram lets a bot download."""
DEADLINE = 30 * _DAY
KEEP_A_PERSONAL_LINK = _DAY
KEEP_A_GROUP_LINK = 30 * _DAY
"""Links to the board. The group's counts from when it was last opened."""
OPEN_BOARDS_A_TABLE = 40
OPEN_BOARDS_A_PROCESS = 400
KEEP_A_PRIVATE_TABLE = _DAY
KEEP_A_GROUP_TABLE = 30 * _DAY
KEEP_A_USED_TABLE = 90 * _DAY


class Room(NamedTuple):
    """In bytes, as stored."""

    a_player: int
    all_players: int
    npcs: int
    scenes: int
    story: int
    imported: int
    unzipped: int
    logs: dict[str, int]
    """The limits of the logs that drop their oldest entries when they are full."""


GROUP = Room(
    a_player=100 * _KB,
    all_players=_MB,
    npcs=_MB,
    scenes=_MB,
    story=40 * _MB,
    imported=IMPORT_BYTES,
    unzipped=70 * _MB,
    logs={
        logs.JOURNAL: 24 * _MB,
        logs.UNDO: 4 * _MB,
        logs.OFFERS: 2 * _MB,
        logs.PRIVATE_OFFERS: _MB,
    },
)
PRIVATE = Room(
    a_player=100 * _KB,
    all_players=100 * _KB,
    npcs=100 * _KB,
    scenes=100 * _KB,
    story=500 * _KB,
    imported=1500 * _KB,
    unzipped=1500 * _KB,
    logs={logs.JOURNAL: 500 * _KB, logs.UNDO: 200 * _KB, logs.OFFERS: 200 * _KB},
)
"""For a private chat's own table, which any stranger can have."""


def room(private: bool) -> Room:
    return PRIVATE if private else GROUP


def in_megabytes(size: int) -> str:
    return f"{size / _MB:g}"
