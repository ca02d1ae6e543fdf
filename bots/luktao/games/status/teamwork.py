"""Allies who add their Cmb, and share every hit."""

from luktao.games.status import wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.play import fights
from luktao.play.fights import running
from luktao.reading.commands import Commands
from luktao.reading.slots import All, Says, Switch
from luktao.slots.characters import Anyone, TeamMates
from luktao_rules.refusal import Refusal
from luktao_rules.status import combat
from luktao_rules.status.sheet import label

commands = Commands("status")


def _nobody_needs_help(view: View) -> None:
    """In a fight where no try awaits help, `/assist` means teaming up."""
    fights.in_a_fight(view)
    if view.scene.held:
        raise Refusal("status.assist.nothing")


@commands.form("assist/team", needs=_nobody_needs_help)
@commands.add("team", "play", needs=fights.fighters)
def team(
    ctx: Ctx, named: TeamMates = None, new: Switch = False, everyone: All = False, says: Says = ""
) -> None:
    fight, mine = running(ctx.scene), fights.teaming(ctx, named or [])
    ours = [each for each in mine if each in (named or ())]
    beside = next((each.id for each in named or () if each not in ours), None)
    loose = [each for each in mine if not fight.team_of(each.id)]
    first = (ours or loose or mine)[0]
    if beside in fight.allies(first.id) and not fight.team_of(beside) and not ctx.is_gm:
        # Nobody is put in a team, and so in harm's way, by another player.
        beside, new = None, True
    if everyone:
        ours = [each for each in loose if not fight.opposed(each.id, first.id)]
    for hero in ours or [first]:
        members = combat.team_up(fight, hero.id, beside, new=new)
        beside = hero.id
    tell_team(ctx, members)
    ctx.narrate(says)
    fights.call_to_join(ctx, members, named or [])


def tell_team(ctx: Ctx, members: list[int]) -> None:
    fight, names = running(ctx.scene), wording.side_name(ctx.view, members)
    ctx.page.shows_waits = True
    if len(members) == 1:
        ctx.tell("status.team.started", name=names)
        ctx.offer(ctx.button("button.join_team", "team", named=members))
        return
    readable = all(ctx.view.sheet(ctx[who]) for who in members)
    total = f" · {label(fight.stat)} {combat.strength(fight, ctx.sheets, members)}"
    ctx.tell("status.team.joined", names=names, now=total if readable else "")


@commands.form("team/leave", keywords=("leave",))
@commands.add("leave", "play", needs=fights.in_a_fight)
def leave(ctx: Ctx, hero: Anyone = None) -> None:
    _part(ctx, hero, whole_team=False)


@commands.form("team/disband", keywords=("disband",))
@commands.add("disband", "play", needs=fights.in_a_fight)
def disband(ctx: Ctx, hero: Anyone = None) -> None:
    _part(ctx, hero, whole_team=True)


def _part(ctx: Ctx, named: Hero | None, *, whole_team: bool) -> None:
    fight = running(ctx.scene)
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
    ctx.tell(message, name=wording.side_name(ctx.view, leaving))
    ctx.page.shows_waits = True
