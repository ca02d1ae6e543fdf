"""`/advance`: the GM grants a go, the player rolls it, and may move the die to a new cliché."""

from luktao.games.risus import options, wording
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.slots import Grantees, NewCliche, OwnCliche
from luktao.play import cast, dispatch, fights
from luktao.play.lookup import find_named
from luktao.play.pauses import Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Switch
from luktao.slots.characters import refuse_strangers
from luktao.table.actions import Choice, action
from luktao.table.facts import Throw, Value
from luktao.telling.phrases import about, listed
from luktao_rules.refusal import Refusal
from luktao_rules.risus import advancement

commands = Commands("risus")

_MOST_GRANTS = 20


@commands.add("advance", "characters", needs=cast.anyone)
def take_a_go(
    ctx: Ctx, cliche: OwnCliche = "", choose: Switch = False, unknown: Says = ""
) -> Pause | None:
    if ctx.is_gm and not (ctx.view.own or choose):
        return dispatch.run(ctx, action("advance/grant"))
    hero = _whose_go(ctx, cliche)
    sheet = hero.sheet
    if not sheet.grants:
        raise Refusal("risus.advance.not_granted", name=hero.name)
    cast.readable(ctx.view, hero)
    chosen = [each for each in sheet.cliches if (each.name == cliche if cliche else each.used)]
    if not chosen or ((choose or unknown) and not cliche):
        choices = [fights.move([hero.id], str(c), "advance", cliche=c.name) for c in sheet.cliches]
        return Question("risus.advance.which", choices, name=hero)
    cast.acts(ctx, hero)
    funky = options.is_on(ctx.view, options.FUNKY)
    tell_attempts(ctx, hero, advancement.advance(sheet, chosen, ctx.die, funky=funky))
    if sheet.just_won:
        ctx.say("risus.advance.or_new")
    if waiting := [e for e in cast.with_sidekicks(ctx, hero)[1:] if e.sheet.grants]:
        label = ctx.t("risus.button.advance_sidekick", name=waiting[0].name)
        ctx.offer(fights.move([waiting[0].id], label, "advance"))
    return None


def _whose_go(ctx: Ctx, cliche: str) -> Hero:
    """Who takes the go: the speaker's character if it has one, or else a sidekick that has."""
    heroes = cast.with_sidekicks(ctx, cast.actor(ctx))
    able = (
        each for each in heroes if each.sheet.grants and (not cliche or each.sheet.find(cliche))
    )
    return next(able, heroes[0])


def tell_attempts(ctx: Ctx, hero: Hero, attempts: list[advancement.Attempt]) -> None:
    ctx.tell_heading("risus.advance.header", name=hero)
    for each in attempts:
        outcome = "grew" if each.grew else "capped" if each.succeeded else "failed"
        was, now = about(hero, each.before), about(hero, str(each.cliche))
        values: dict[str, Value] = {
            "cliche": was,
            "faces": wording.faces_text([[face] for face in each.faces]),
            "now": now,
        }
        ctx.record(Throw(f"risus.advance.{outcome}", values, sum(each.faces)))


@commands.form("advance/grant", gm=True, leftover=refuse_strangers)
def grant(ctx: Ctx, targets: Grantees) -> None:
    heroes = cast.targeted(ctx, targets)
    for hero in heroes:
        hero.sheet.grants = min(hero.sheet.grants + 1, _MOST_GRANTS)
    ctx.tell("risus.advance.granted", names=listed(heroes))
    ctx.offer(*go_buttons(ctx.view))


def go_buttons(view: View) -> list[Choice]:
    return [
        Choice(view.t("risus.button.advance_used"), action("advance")),
        Choice(view.t("risus.button.advance_one"), action("advance", choose=True)),
    ]


@commands.form("advance/new", rank=-1)
def start_cliche(ctx: Ctx, name: NewCliche, instead_of: str = "") -> Pause | None:
    heroes = cast.with_sidekicks(ctx, cast.actor(ctx))
    hero = cast.to_change(ctx, next((each for each in heroes if each.sheet.just_won), heroes[0]))
    sheet = hero.sheet
    if find_named(sheet.cliches, name):
        raise Refusal("risus.sheet.twice", name=name)
    # A success that the cap kept from adding a die is the one that costs nothing to move.
    free = [won for won, grew in sheet.just_won if not grew]
    sources = free[:1] or [won for won, _ in sheet.just_won]
    if not instead_of and len(sources) > 1:
        choices = [ctx.again(each, instead_of=each) for each in sources]
        return Question("risus.advance.from_which", fights.for_characters([hero.id], choices))
    source = instead_of or next(iter(sources), "")
    advancement.start_cliche(sheet, name, source)
    if waiting := cast.change(ctx, hero):
        return waiting
    now = about(hero, f"{sheet.cliches[-1]} · {sheet.find(source)}")
    ctx.tell("risus.advance.started", name=hero, now=now)
    return None
