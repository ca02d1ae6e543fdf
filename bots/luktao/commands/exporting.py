"""`/export`: all that the asker may see here, and nothing that names an account."""

from copy import deepcopy
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Raw, json

from luktao.campaign_file.format import Campaign, disown
from luktao.campaign_file.rehearsal import rehearse
from luktao.chat.replies import Attachment
from luktao.play import fights
from luktao.play.system import AnyContext
from luktao.reading.commands import Commands
from luktao.table import limits
from luktao.table.codec import FORMAT, encode
from luktao.table.facts import About, Entry, Piece
from luktao.table.game import SECRET_IDS, AnyGame
from luktao.table.logs import JOURNAL, STORY

commands = Commands()

_SMALL_ENOUGH_TO_INDENT = 200_000


@commands.add("export", "table", private=True)
def export(ctx: AnyContext) -> None:
    table, t = ctx.table, ctx.t
    full = ctx.view.sees_secrets
    view = ctx.view.but(alone=full)
    game = deepcopy(ctx.game)
    game.requests = []
    game.characters = {who: each for who, each in game.characters.items() if view.sheet(each)}
    for character in game.characters.values():
        character.owner, character.claimed = "", False
    whole = len(game.characters) == len(ctx.game.characters)
    scenes_left_out = 0 if whole else _leave_out_broken_scenes(ctx, game)
    entries = [each for each in view.entries(JOURNAL) if each.facts or not each.secret]
    story = view.entries(STORY)
    if not full:
        game.secret_serial = 0
        entries, story = _without_secret_ids(entries), _without_secret_ids(story)
    campaign = Campaign(
        luktao=FORMAT,
        system=table.system,
        rolls=table.rolls,
        settings=table.settings,
        scene_titles=table.scene_titles,
        game=Raw(encode(game)),
        journal=disown(entries),
        story=disown(story),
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


def _without_secret_ids(entries: list[Entry]) -> list[Entry]:
    """Such an id would tell how many NPCs were hidden before it."""

    def plain(piece: Piece) -> Piece:
        return piece.text if isinstance(piece, About) and piece.character > SECRET_IDS else piece

    return [each.reworded(plain) for each in entries]


def _leave_out_broken_scenes(ctx: AnyContext, game: AnyGame) -> int:
    """Those that cannot stand without the characters that were left out. Returns how many."""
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


def _trim_to_fit(campaign: Campaign) -> int:
    """A file must never be too big to import, so the oldest of the journal may have to go."""
    excess, dropped = len(encode(campaign)) - limits.IMPORT_BYTES, 0
    while excess > 0 and dropped < len(campaign.journal):
        excess -= len(encode(campaign.journal[dropped]))
        dropped += 1
    del campaign.journal[:dropped]
    return dropped
