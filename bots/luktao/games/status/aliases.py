"""The shared types, filled in with Status's sheet and scene."""

from luktao.play.context import Context
from luktao.play.game_view import GameView
from luktao.table.game import Character
from luktao_rules.status.scene import Scene
from luktao_rules.status.sheet import Sheet

Ctx = Context[Sheet, Scene]
View = GameView[Sheet, Scene]
Hero = Character[Sheet]
