"""`/import`: a file's campaign in place of this table's. The people at the table stay."""

import re

from msgspec import Raw

from luktao.chat.events import Message
from luktao.engine import fights
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.needs import AttachedFile
from luktao.engine.signals import NeedsConfirmation
from luktao.features.transfer import checks, settling_in
from luktao.features.transfer.campaign import Campaign
from luktao.features.transfer.checks import AnyGame
from luktao.table import limits
from luktao.table.codec import encode
from luktao.table.records import JOURNAL, OFFERS, STORY, UNDO
from luktao.text.times import HOUR
from luktao_rules.refusal import Refusal

feature = Feature()

_WAITING = re.compile(r"until ([0-9]{1,12})")


@feature.command("import", "table", gm=True, private=True)
def import_(ctx: AnyContext) -> None:
    step, table = ctx.step, ctx.table
    step.file = step.file or (ctx.event.file if isinstance(ctx.event, Message) else "")
    if not _has_file(ctx):
        return
    content = ctx.fetch(AttachedFile(step.file, limits.IMPORT_BYTES))
    if content is None:
        raise Refusal("import.no_download", most=limits.IMPORT_BYTES // 1_000_000)
    campaign, game = checks.read(ctx, content)
    title = ctx.t(f"{campaign.system}.title")
    if (ctx.game.characters or table.rolls or table.story_bytes) and not step.approved:
        raise NeedsConfirmation(ctx.t("import.confirm", system=title), wipes_table=True)
    if ctx.remote:
        ctx.say("import.done_in_private")
    with ctx.visiting(ctx.scene_id):
        _install(ctx, campaign, game)
        ctx.tell("import.done", system=title)
        settling_in.welcome(ctx)
    for scene in list(ctx.game.scenes):
        with ctx.visiting(scene):
            fights.move_on(ctx)


def _has_file(ctx: AnyContext) -> bool:
    """Without one, waits an hour for it, through any talk in between."""
    args, now = ctx.args, int(ctx.world.now)
    until = _WAITING.fullmatch(args.text)
    if until and int(until[1]) < now and not ctx.step.approved:
        return False
    args.accept()
    if not ctx.step.file:
        ctx.me.expects = f"import until {until[1] if until else now + HOUR}"
        if not until:
            ctx.say("import.send_it")
    return bool(ctx.step.file)


def _install(ctx: AnyContext, campaign: Campaign, game: AnyGame) -> None:
    table, here = ctx.table, ctx.scene_id
    moved = _place_scenes(ctx, campaign, game)
    for character in game.characters.values():
        character.scene = moved.get(character.scene, here)
    for entry in campaign.journal:
        entry.scene = moved.get(entry.scene, here)
    ctx.set_game(ctx.rulebook.systems[campaign.system], Raw(encode(game)))
    story = list(map(encode, campaign.story))
    logs = {JOURNAL: list(map(encode, campaign.journal)), STORY: story, UNDO: [], OFFERS: []}
    for log, entries in logs.items():
        ctx.logs.replace(log, entries)
    table.settings, table.story_bytes = campaign.settings, sum(map(len, story))
    table.rolls = max(table.rolls, campaign.rolls)
    for member in table.members.values():
        member.character = member.missed = 0
    ctx.step.rewound = ctx.step.revokes_links = True


def _place_scenes(ctx: AnyContext, campaign: Campaign, game: AnyGame) -> dict[str, str]:
    """A scene goes to the topic with its title. Of the rest, one comes here and the others wait.

    Returns where each scene that has a place went.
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
        while title in game.parked:
            title += "′"
        game.parked[title] = game.scenes[key]
    game.scenes = scenes
    return moved
