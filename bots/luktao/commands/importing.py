"""`/import`: a file's campaign in place of this table's. The people at the table stay."""

from msgspec import Raw

from luktao.campaign_file import validation
from luktao.campaign_file.format import Campaign
from luktao.commands import claiming
from luktao.play import entries
from luktao.play.context import AnyContext
from luktao.play.lookup import unused_name
from luktao.play.pauses import ToConfirm
from luktao.reading.commands import Commands
from luktao.slots.table_data import Attached
from luktao.table import lifetime, limits
from luktao.table.codec import decode, encode
from luktao.table.facts import Entry
from luktao.table.game import AnyGame
from luktao.table.logs import JOURNAL, OFFERS, PRIVATE_OFFERS, STORY, UNDO
from luktao.table.table import Expected
from luktao.table.world import AttachedFile
from luktao.telling.times import HOUR
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.add("import", "table", gm=True, private=True)
def import_(ctx: AnyContext, file: Attached = "") -> ToConfirm | None:
    if not file:
        ctx.me.expected = Expected("import", file_until=ctx.world.now + HOUR)
        ctx.say("import.send_it")
        return None
    content = ctx.world.fetch(AttachedFile(file, ctx.room.imported))
    if content is None:
        raise Refusal("import.no_download", most=limits.in_megabytes(ctx.room.imported))
    campaign, game = validation.read(ctx, content)
    title, table = ctx.t(f"{campaign.system}.title"), ctx.table
    if (table.rolls or lifetime.holds_game(table)) and not ctx.step.approved:
        return ToConfirm(ctx.t("import.confirm", system=title), wipes_table=True)
    if ctx.remote:
        ctx.say("import.done_in_private")
    with ctx.visiting(ctx.scene_id):
        _install(ctx, campaign, game)
        ctx.tell("import.done", system=title)
        claiming.welcome(ctx)
    return None


def _install(ctx: AnyContext, campaign: Campaign, game: AnyGame) -> None:
    table, here = ctx.table, ctx.scene_id
    moved = _place_scenes(ctx, campaign, game)
    for character in game.characters.values():
        character.scene = moved.get(character.scene, here)
    for ask in game.asks.values():
        ask.scene = moved.get(ask.scene, here)
    table.rolls, journal = max(table.rolls, campaign.rolls), []
    for entry in (decode(each, Entry) for each in campaign.journal):
        entry.scene = moved.get(entry.scene, here)
        entries.count_on_from(ctx, entry)
        journal.append(encode(entry))
    ctx.set_game(campaign.system, Raw(encode(game)))
    story = list(map(bytes, campaign.story))
    logs = {JOURNAL: journal, STORY: story, UNDO: [], OFFERS: [], PRIVATE_OFFERS: []}
    for log, stored in logs.items():
        ctx.logs.replace(log, stored)
    table.settings, table.story_bytes = campaign.settings, sum(map(len, story))
    table.imported = bool(campaign.story or campaign.journal)
    for member in table.members.values():
        member.character, member.missed, member.set_aside = 0, 0, []
    ctx.step.replaced_game = ctx.step.new_campaign = ctx.step.revokes_links = True


def _place_scenes(ctx: AnyContext, campaign: Campaign, game: AnyGame) -> dict[str, str]:
    """Put each scene in the topic with its title. One of the rest comes here, and others wait.

    Returns the topic of each scene that was matched by its title.
    """
    topics = {title: topic for topic, title in ctx.table.scene_titles.items()}
    moved = {}
    for key, title in campaign.scene_titles.items():
        if title in topics:
            moved[key] = topics.pop(title)
    if moved:
        moved[""] = ""
    homeless = [key for key in game.scenes if key not in moved]
    homeless.sort(key=lambda key: game.scenes[key].fight is None)
    scenes = {moved[key]: scene for key, scene in game.scenes.items() if key in moved}
    for key in homeless:
        if ctx.scene_id not in scenes:
            scenes[ctx.scene_id] = game.scenes[key]
            continue
        title = campaign.scene_titles.get(key) or ctx.t(
            "scene.untitled" if key else "scene.main", topic=key[:20]
        )
        game.parked[unused_name(title, game.parked.__contains__)] = game.scenes[key]
    game.scenes = scenes
    return moved
