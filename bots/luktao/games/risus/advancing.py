"""`/advance`: the GM grants a go, the player rolls it, and may move the die to a new cliché."""

from luktao.engine import cast, dispatch, fights
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.games.risus import views
from luktao.games.risus.grammar import RATING
from luktao.games.risus.options import cliche_names
from luktao.games.risus.views import Ctx, Hero
from luktao.table import limits
from luktao.table.records import Choice
from luktao.text.args import Args, split_at
from luktao.text.fold import name_key, plain
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import Refusal
from luktao_rules.risus import advancement

feature = Feature("help.risus")

_MOST_GRANTS = 20


@feature.command("advance", "characters", applies=cast.anyone)
def advance(ctx: Ctx) -> None:
    hero = cast.own(ctx)
    cliche = cliche_names(ctx, filter(None, [hero]))
    before, *new = split_at(ctx.args.text, "new")
    if new:
        ctx.args.read_part(before, cliche)
        ctx.args.accept()
        _start_cliche(ctx, cast.actor(ctx), " ".join(new), cliche.value)
        return
    granting = ctx.is_gm and not ctx.step.acting
    named, everyone, choose = Names(cast.by_name(ctx), optional=True), Flag("all"), Flag("choose")
    unknown = ctx.args.read(cliche, named, everyone, choose)
    if everyone or (named and named.value is not hero) or (granting and (named or not hero)):
        ctx.args.unread = ctx.args.text
        _grant(ctx)
    else:
        _take_a_go(ctx, cast.actor(ctx), cliche.value, ask=bool(choose or unknown))


def _grant(ctx: Ctx) -> None:
    dispatch.require_gm(ctx)
    heroes = cast.read_targets(ctx, "advance")
    for hero in heroes:
        hero.sheet.grants = min(hero.sheet.grants + 1, _MOST_GRANTS)
    ctx.tell("risus.advance.granted", names=ctx.names(each.id for each in heroes))
    ctx.offer(*go_buttons(ctx))


def go_buttons(ctx: Ctx) -> list[Choice]:
    return [
        ctx.button("risus.button.advance_used", "advance"),
        ctx.button("risus.button.advance_one", "advance", ctx.t.option("choose")),
    ]


def _take_a_go(ctx: Ctx, hero: Hero, named: str | None, *, ask: bool) -> None:
    sheet = hero.sheet
    if not sheet.grants:
        raise Refusal("risus.advance.not_granted", name=hero.name)
    cast.require_readable(ctx, hero)
    chosen = [each for each in sheet.cliches if (each.name == named if named else each.used)]
    if not chosen or (ask and not named):
        choices = [fights.move(ctx, [hero.id], str(c), "advance", c.name) for c in sheet.cliches]
        raise Ask("risus.advance.which", choices, name=hero.name)
    cast.acts(ctx, hero)
    attempts = advancement.advance(sheet, chosen, ctx.die)
    ctx.tell("risus.advance.header", name=hero.name, number=ctx.next_roll())
    for each in attempts:
        outcome = "grew" if each.grew else "capped" if each.succeeded else "failed"
        faces, now = views.faces_text(each.faces), str(each.cliche)
        ctx.tell(f"risus.advance.{outcome}", cliche=each.before, faces=faces, now=now)
    if sheet.just_won:
        ctx.say("risus.advance.or_new")


def _start_cliche(ctx: Ctx, hero: Hero, text: str, instead_of: str | None) -> None:
    sheet, name = hero.sheet, RATING.sub("", plain(text)).strip()
    if Args(name).empty or len(name) > limits.NAME:
        raise Refusal("risus.advance.or_new")
    if any(name_key(each.name) == name_key(name) for each in sheet.cliches):
        raise Refusal("risus.sheet.twice", name=name)
    # A success that the cap kept from adding a die is the one that costs nothing to move.
    sources = [won for won, grew in sheet.just_won if not grew][:1] or [
        w for w, _ in sheet.just_won
    ]
    if not instead_of and len(sources) > 1:
        word = ctx.t.option("new")
        choices = [fights.move(ctx, [hero.id], s, "advance", s, word, name) for s in sources]
        raise Ask("risus.advance.from_which", choices)
    source = instead_of or next(iter(sources), "")
    advancement.start_cliche(sheet, name, source)
    cast.require_approval(ctx, hero)
    now = f"{sheet.cliches[-1]} · {sheet.find(source)}"
    ctx.tell("risus.advance.started", name=hero.name, now=now)
