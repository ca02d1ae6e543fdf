"""Looking at characters, and choosing among one's own."""

from luktao.engine import cards, cast, dispatch
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.table.game import AnyCharacter
from luktao.text.args import Args
from luktao.text.fold import one_line
from luktao.text.terms import Flag, Names, Number
from luktao_rules.refusal import Refusal

feature = Feature()


@feature.command("sheet", "characters", private=True)
def sheet(ctx: AnyContext) -> None:
    named, everyone, myself = Names(cast.by_name(ctx)), Flag("all"), Flag("myself")
    if (unknown := ctx.args.read(named, everyone, myself)) and not named:
        raise Refusal("character.unknown", typed=one_line(unknown, 40))
    if everyone:
        dispatch.run(ctx, "party", Args(""))
        return
    character = named.value or cast.actor(ctx)
    cast.require_readable(ctx, character)
    cards.show_sheet(ctx, character)
    if character.owner == ctx.user and not ctx.scene.fight:
        ctx.offer(*ctx.system.suggestions(ctx, character))


@feature.command("party", "characters", private=True)
def party(ctx: AnyContext) -> None:
    ctx.args.read(page := Number())
    everyone = sorted(cast.visible(ctx), key=lambda each: each.npc)
    if not everyone:
        raise Ask("character.nobody", [ctx.button("button.new", "new")])
    blocks = [cards.glance(ctx, each, *_notes(ctx, each)) for each in everyone]
    cards.show_page(ctx, ctx.t("party.title"), blocks, page.value)


def _notes(ctx: AnyContext, character: AnyCharacter) -> list[str]:
    if character.npc:
        return [ctx.t("party.npc"), ctx.t("party.hidden") if character.hidden else ""]
    if not character.owner:
        return [ctx.t("party.unclaimed")]
    away = cast.is_away(ctx, character.owner)
    return [ctx.person(character.owner), ctx.t("party.away") if away else ""]


@feature.command("use", "characters", private=True)
def use(ctx: AnyContext) -> None:
    cast.actor(ctx)
    mine = cast.owned_by(ctx, ctx.me.id)
    ctx.args.read(named := Names(cast.by_name(ctx, mine)))
    if not named.value:
        raise cast.ask_whom(ctx, "use", mine)
    ctx.me.character = named.value.id
    ctx.say("character.in_use", player=ctx.person(ctx.user), name=named.value.name)
