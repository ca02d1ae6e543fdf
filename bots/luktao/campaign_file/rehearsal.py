"""A throw-away table, to see what a game would do without doing it."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Raw
from msgspec.structs import replace

from luktao.campaign_file.format import Campaign
from luktao.chat.events import Message, Person
from luktao.play import cards, fights, waits
from luktao.play.context import AnyContext, Context
from luktao.table.codec import encode
from luktao.table.game import AnyGame
from luktao.table.logs import Logs
from luktao.table.table import Member, Settings, Table
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_GM = "gm"
_MOVES_REHEARSED = 12


def rehearse(ctx: AnyContext, system: str, game: Raw, settings: Settings) -> AnyContext:
    """Its GM plays everyone, and its dice fall in a fixed order."""
    real = ctx.table
    table = Table(
        format=real.format,
        id=real.id,
        chat=real.chat,
        gm=_GM,
        members={_GM: Member(_GM)},
        settings=settings,
        system=system,
        game=game,
    )
    event = Message(id="", place=real.chat, sender=Person(_GM), text="")
    world = replace(ctx.world, dice=lambda sides, kept: kept % sides + 1, fetched={})
    return Context(ctx.rulebook, table, event, world, Logs(world))


def require_playable(ctx: AnyContext, campaign: Campaign, game: AnyGame) -> None:
    trial = rehearse(ctx, campaign.system, Raw(encode(game)), campaign.settings)
    for who, character in trial.game.characters.items():
        with _unplayable(f"$.game.characters.{who}"):
            trial.system.sheet_rows(trial.view, character)
            trial.system.values(character.sheet)
            cards.over_budget(trial.view, character)
            trial.system.glance_rows(trial.view, character)
            trial.system.party_rows(trial.view, character)
            trial.system.suggestions(trial.view, character)
    for key in game.scenes:
        with _unplayable(f"$.game.scenes.{key}"), trial.visiting(key):
            _play_a_little(trial)
    for key, scene in trial.game.parked.items():
        trial.game.scenes = {key: scene}
        with _unplayable(f"$.game.parked.{key}"), trial.visiting(key):
            fights.move_on(trial)
            _play_a_little(trial)


def _play_a_little(trial: AnyContext) -> None:
    for _ in range(_MOVES_REHEARSED):
        trial.faces.clear()
        awaited = waits.current(trial)
        if any(each.hidden for wait in awaited for each in wait.characters):
            raise ValueError("a hidden NPC is awaited")
        for wait in awaited[:2]:
            wait.moves()
        if fight := trial.scene.fight:
            trial.system.combat.rows(trial)
            for team in fight.teams:
                trial.system.combat.turn_moves(trial.view, team.members)
        fights.move_on(trial)
        playable = [wait for wait in waits.current(trial) if wait.default]
        if not playable:
            return
        waits.play_default(trial, playable[0])
        fights.move_on(trial)


@contextmanager
def _unplayable(where: str) -> Iterator[None]:
    """The rules trust their state, so any failure at all means that the file is at fault."""
    try:
        yield
    except Exception as error:
        raise Refusal("import.unplayable", where=one_line(where, 80)) from error
