"""The Status system, a diceless game for play by post."""

from luktao.games.status.system import Status

SYSTEM = Status()
