"""Allies who add their Cmb, and share every hit."""

from luktao.engine import cast, fights
from luktao.engine.command import Feature
from luktao.games.status import views
from luktao.games.status.combat import running
from luktao.games.status.views import Ctx, Hero
from luktao.text.terms import Flag, Names, OneOf
from luktao_rules.refusal import Refusal
from luktao_rules.status import combat
from luktao_rules.status.sheet import label

feature = Feature("help.status")


@feature.command("team", "play", applies=fights.my_fighters)
def team(ctx: Ctx) -> None:
    fight, mine = running(ctx), fights.my_fighters(ctx)
    fighters = cast.by_name(ctx, [ctx[who] for who in fight.standing()])
    named, verb = Names(fighters, len(fighters)), OneOf(("disband", "leave"))
    new, everyone = Flag("new"), Flag("all")
    narration = ctx.args.read(named, verb, new, everyone)
    if verb.value:
        _part(ctx, named.value, whole_team=verb.value == "disband")
        return
    ours = [each for each in mine if each in named.values]
    beside = next((each.id for each in named.values if each not in ours), None)
    loose = [each for each in mine if not fight.team_of(each.id)]
    first = (ours or loose or mine)[0]
    afresh = bool(new)
    if beside in fight.allies(first.id) and not fight.team_of(beside) and not ctx.is_gm:
        # Nobody is put in a team, and so in harm's way, by another player.
        beside, afresh = None, True
    if everyone:
        ours = [each for each in loose if not fight.opposed(each.id, first.id)]
    for hero in ours or [first]:
        members = combat.team_up(fight, hero.id, beside, new=afresh)
        beside = hero.id
    _tell_team(ctx, members)
    ctx.echo(narration)


def _tell_team(ctx: Ctx, members: list[int]) -> None:
    fight, names = running(ctx), views.side_name(ctx, members)
    ctx.page.shows_waits = True
    if len(members) == 1:
        ctx.tell("status.team.started", name=names)
        ctx.offer(ctx.button("button.join_team", "team", names))
        return
    readable = all(cast.may_read(ctx, ctx[who]) for who in members)
    total = f" · {label(fight.stat)} {combat.strength(fight, ctx.sheets, members)}"
    ctx.tell("status.team.joined", names=names, now=total if readable else "")


@feature.command("leave", "play", applies=fights.running)
def leave(ctx: Ctx) -> None:
    _part(ctx, _named_fighter(ctx), whole_team=False)


@feature.command("disband", "play", applies=fights.running)
def disband(ctx: Ctx) -> None:
    _part(ctx, _named_fighter(ctx), whole_team=True)


def _named_fighter(ctx: Ctx) -> Hero | None:
    ctx.args.read(named := Names(cast.by_name(ctx)))
    return named.value


def _part(ctx: Ctx, named: Hero | None, *, whole_team: bool) -> None:
    fight = running(ctx)
    mine = [named] if named and ctx.is_gm else fights.my_fighters(ctx)
    if named and named not in mine:
        raise Refusal("character.not_yours", name=named.name)
    hero = named or next((each for each in mine if fight.team_of(each.id)), mine[0])
    if not fight.team_of(hero.id):
        raise Refusal("team.not_in_one", name=hero.name)
    leaving = fight.unit(hero.id) if whole_team else [hero.id]
    for who in leaving:
        fight.leave_team(who)
    message = "status.team.disbanded" if whole_team else "team.alone"
    ctx.tell(message, name=views.side_name(ctx, leaving))
    ctx.page.shows_waits = True
