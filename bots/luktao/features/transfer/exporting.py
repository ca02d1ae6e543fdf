"""`/export`: all that the asker may see here, and nothing that names an account."""

from copy import deepcopy
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Raw, json

from luktao.chat.replies import Attachment
from luktao.engine import cast
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.features.transfer.campaign import Campaign, disown
from luktao.features.transfer.rehearsal import rehearse
from luktao.table import limits
from luktao.table.codec import FORMAT, decode, encode
from luktao.table.game import Game
from luktao.table.records import JOURNAL, STORY, Entry

feature = Feature()

_SMALL_ENOUGH_TO_INDENT = 200_000


@feature.command("export", "table", private=True)
def export(ctx: AnyContext) -> None:
    table, t = ctx.table, ctx.t
    full = cast.sees_secrets(ctx) or table.chat.private
    game = decode(table.game, ctx.system.game_type)
    game.requests = []
    for character in game.characters.values():
        character.owner = ""
    scenes_left_out = 0 if full else _leave_out_the_veiled(ctx, game)
    entries = [each for each in ctx.logs.read(JOURNAL, Entry) if full or not each.secret]
    campaign = Campaign(
        luktao=FORMAT,
        system=table.system,
        rolls=table.rolls,
        settings=table.settings,
        scene_titles=table.scene_titles,
        game=Raw(encode(game)),
        journal=disown(entries),
        story=disown(ctx.logs.read(STORY, Entry)),
    )
    ctx.say("export.full" if full else "export.public")
    if scenes_left_out:
        ctx.say("export.scene_left_out")
    if dropped := _trim_to_fit(campaign):
        ctx.say("export.trimmed", count=dropped)
    content = encode(campaign)
    if len(content) < _SMALL_ENOUGH_TO_INDENT:
        content = json.format(content, indent=1)
    today = datetime.fromtimestamp(ctx.world.now, ZoneInfo(table.settings.zone)).date()
    name = f"luktao-{today}{'-full' if full else ''}.json"
    ctx.page.attachment = Attachment(
        name, "application/json", content, t("file.link"), t("file.no_link")
    )


def _leave_out_the_veiled(ctx: AnyContext, game: Game[Any, Any]) -> int:
    """Also leaves out each scene that cannot stand without them, and returns how many."""
    public = {
        who: each for who, each in game.characters.items() if not (each.veiled or each.hidden)
    }
    if len(public) == len(game.characters):
        return 0
    game.characters = public
    stored, left_out = Raw(encode(game)), 0
    for scenes in (game.scenes, game.parked):
        for key, scene in list(scenes.items()):
            trial = rehearse(ctx, ctx.table.system, stored, ctx.table.settings)
            trial.game.scenes[key] = deepcopy(scene)
            with trial.visiting(key):
                trial.system.tidy(trial)
                if trial.scene != scene:
                    del scenes[key]
                    left_out += 1
    return left_out


def _trim_to_fit(campaign: Campaign) -> int:
    """A file must never be too big to import, so the oldest of the journal may have to go."""
    excess, dropped = len(encode(campaign)) - limits.IMPORT_BYTES, 0
    while excess > 0 and dropped < len(campaign.journal):
        excess -= len(encode(campaign.journal[dropped]))
        dropped += 1
    del campaign.journal[:dropped]
    return dropped
