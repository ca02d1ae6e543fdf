"""After an import: players claim their characters, and the GM takes up the scenes that wait."""

from luktao.engine import cast, waiting
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.table import limits
from luktao.table.game import AnyCharacter
from luktao.table.records import Choice
from luktao.text.fold import one_line
from luktao.text.terms import Names
from luktao_rules.refusal import NothingToActOn, Refusal

feature = Feature()

_CLAIMS_SHOWN = 10


def welcome(ctx: AnyContext) -> None:
    if unclaimed := _unclaimed(ctx):
        ctx.say("claim.invitation")
        ctx.offer(*_claim_buttons(ctx, unclaimed))
    if ctx.game.parked:
        ctx.say("resume.waiting", titles=one_line(", ".join(ctx.game.parked), 200))


def _unclaimed(ctx: AnyContext) -> list[AnyCharacter]:
    return [each for each in cast.visible(ctx) if not each.npc and not each.owner]


def _claim_buttons(ctx: AnyContext, characters: list[AnyCharacter]) -> list[Choice]:
    return [
        Choice(ctx.t("button.claim", name=each.name), ctx.t.command("claim", each.name))
        for each in characters[:_CLAIMS_SHOWN]
    ]


@feature.command("claim", "characters")
def claim(ctx: AnyContext) -> None:
    me, unclaimed = ctx.me, _unclaimed(ctx)
    players = [each for each in cast.visible(ctx) if not each.npc]
    ctx.args.read(named := Names(cast.by_name(ctx, players)))
    character = named.value
    if character and character.owner:
        raise Refusal("claim.taken", name=character.name, player=ctx.person(character.owner))
    if not unclaimed:
        raise NothingToActOn("claim.none")
    if not character:
        welcome(ctx)
        return
    if len(cast.owned_by(ctx, me.id)) >= limits.CHARACTERS_A_PLAYER:
        raise Refusal("character.too_many_yours", most=limits.CHARACTERS_A_PLAYER)
    character.owner, me.character = me.id, character.id
    ctx.tell("character.in_use", player=me.name, name=character.name)
    # On LINE, the buttons under the import's reply went when this reply came.
    ctx.offer(*_claim_buttons(ctx, _unclaimed(ctx)))
    ctx.page.shows_waits = any(character in wait.characters for wait in waiting.waits(ctx))


def _anything_parked(ctx: AnyContext) -> None:
    if not ctx.game.parked:
        raise NothingToActOn("resume.none")


@feature.command("resume", "gm", gm=True, applies=_anything_parked)
def resume(ctx: AnyContext) -> None:
    parked = ctx.game.parked
    ctx.args.read(named := Names({title: title for title in parked}))
    if not named.value and (len(parked) > 1 or ctx.args.unread):
        choices = [Choice(title, ctx.t.command("resume", title)) for title in parked]
        raise Ask("resume.which", choices)
    if ctx.scene.fight:
        raise Ask("resume.busy", [ctx.button("button.end", "end")])
    title = named.value or next(iter(parked))
    scene = parked.pop(title)
    for who in scene.fight.standing() if scene.fight else ():
        if who in ctx.game.characters:
            if cast.fight_of(ctx, who) is not None:
                raise Refusal("fight.elsewhere", name=ctx[who].name)
            cast.summon(ctx, ctx[who])
    ctx.game.scenes[ctx.scene_id] = scene
    ctx.tell("resume.done", title=title)
