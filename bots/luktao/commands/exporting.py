"""`/export`: all that the asker may see here, and nothing that names an account."""

from copy import deepcopy
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Raw, json

from luktao.campaign_file.format import Campaign, disown, disown_checks, disown_notes
from luktao.campaign_file.packing import zipped
from luktao.campaign_file.rehearsal import rehearse
from luktao.play import fights
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.reading.commands import Commands
from luktao.table import limits, logs
from luktao.table.codec import FORMAT, decode, encode
from luktao.table.facts import About, Piece
from luktao.table.game import SECRET_IDS, AnyGame
from luktao.table.logs import JOURNAL, STORY

commands = Commands()

_SMALL_ENOUGH_TO_INDENT = 200_000


@commands.add("export", "table", private=True)
def export(ctx: AnyContext) -> None:
    ctx.logs.fetch_whole(JOURNAL, STORY)
    table = ctx.table
    full = ctx.view.sees_secrets
    view = ctx.view.but(alone=full)
    game = decode(encode(ctx.game), ctx.system.game_type)
    game.requests = []
    game.characters = {who: each for who, each in game.characters.items() if view.sheet(each)}
    for character in game.characters.values():
        character.owner, character.claimed = "", False
        if character.attacks and character.attacks.target not in game.characters:
            character.attacks.target = 0
    disown_checks(game)
    game.notes, game.secret_notes = disown_notes(view.notes), disown_notes(view.secret_notes)
    whole = len(game.characters) == len(ctx.game.characters)
    scenes_left_out = 0 if whole else _leave_out_broken_scenes(ctx, game)
    if not full:
        game.secret_serial, game.prepared = 0, None
    campaign = Campaign(
        luktao=FORMAT,
        system=table.system,
        rolls=table.rolls,
        settings=table.settings,
        scene_titles=table.scene_titles,
        game=Raw(encode(game)),
        journal=_entries(view, JOURNAL),
        story=_entries(view, STORY),
    )
    ctx.say("export.full" if full else "export.public")
    if scenes_left_out:
        ctx.say("export.scene_left_out")
    today = datetime.fromtimestamp(ctx.world.now, ZoneInfo(table.settings.zone)).date()
    entries = len(campaign.journal)
    file = _that_fits(campaign, f"luktao-{today}{'-full' if full else ''}")
    if dropped := entries - len(campaign.journal):
        ctx.say("export.trimmed", count=dropped)
    ctx.attach(*file)


def _that_fits(campaign: Campaign, name: str) -> tuple[str, str, bytes]:
    """A name, a media type and content. The journal's oldest go if it could not be imported."""
    content = encode(campaign)
    if len(content) < _SMALL_ENOUGH_TO_INDENT:
        content = json.format(content, indent=1)
    if len(content) <= limits.IMPORT_BYTES:
        return f"{name}.json", "application/json", content
    packed = zipped(f"{name}.json", content)
    excess = max(len(content) - limits.GROUP.unzipped, 0)
    if len(packed) > limits.IMPORT_BYTES:
        share_that_fits = 0.9 * limits.IMPORT_BYTES / len(packed)
        excess = max(excess, int(len(content) * (1 - share_that_fits)))
    if not (excess and campaign.journal):
        return f"{name}.zip", "application/zip", packed
    del campaign.journal[: logs.oldest_that_cover(campaign.journal, excess)]
    return _that_fits(campaign, name)


def _entries(view: AnyView, log: str) -> list[Raw]:
    shown = (disown(each) for each in view.entries(log) if each.facts or not each.secret)
    return [Raw(encode(e if view.alone else e.reworded(_without_secret_id))) for e in shown]


def _without_secret_id(piece: Piece) -> Piece:
    """Drop the id of a once hidden NPC, which would tell how many were hidden before it."""
    return piece.text if isinstance(piece, About) and piece.character > SECRET_IDS else piece


def _leave_out_broken_scenes(ctx: AnyContext, game: AnyGame) -> int:
    """Remove the scenes that need a character that was left out. Returns how many."""
    stored, left_out = Raw(encode(game)), 0
    for scenes in (game.scenes, game.parked):
        for key, scene in list(scenes.items()):
            trial = rehearse(ctx, ctx.table.system, stored, ctx.table.settings)
            trial.game.scenes[key] = deepcopy(scene)
            with trial.visiting(key):
                fights.tidy(trial)
                if trial.scene != scene:
                    del scenes[key]
                    left_out += 1
    return left_out
