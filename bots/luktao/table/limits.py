"""How large a table may grow."""

CHARACTERS = 200
CHARACTERS_A_PLAYER = 10
NAME = 100
SHEET = 5000
SAVED_ROLLS = 50
SAVED_ROLL = 1000
ONLOOKERS = 200
"""Members with nothing at the table. Past this, the one who has been silent longest is let go."""
REQUESTS_A_PLAYER = 3
COMMANDS_A_MESSAGE = 10
COMMANDS_A_MINUTE = 30
GM_COMMANDS_A_MINUTE = 120
JOURNAL = 10_000
UNDO_STEPS = 20
OFFERS = 200
"""Replies whose buttons still work."""
STORY_BYTES = 8_000_000
IMPORT_BYTES = 16_000_000
DEADLINE = 30 * 24 * 3600
"""In seconds."""
