"""Risus: The Anything RPG, by S. John Ross."""

from luktao.games.risus.system import Risus

SYSTEM = Risus()
