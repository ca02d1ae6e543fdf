"""Who takes a team's loss: `/assign` and `/sacrifice`."""

from functools import partial
from typing import Annotated

from luktao.games.risus import wording
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.teamwork import leader_above_speaker, speakers_team
from luktao.play import fights
from luktao.play.fights import running
from luktao.play.pauses import Question
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import NothingToActOn, Says
from luktao.slots.characters import one_of
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.telling.phrases import as_text, joined
from luktao_rules.refusal import Refusal
from luktao_rules.risus import aftermath, teams
from luktao_rules.risus.scene import Fight, Team

commands = Commands("risus")


def _losing_teams(view: View) -> list[Team]:
    if losing := [each for each in running(view.scene).teams if each.loss]:
        return losing
    raise NothingToActOn("risus.team.no_loss")


def _losers(view: View) -> list[Figure]:
    return [view[who] for each in _losing_teams(view) for who in each.members]


@commands.add("assign", "play", needs=_losing_teams)
def assign(ctx: Ctx, hero: Annotated[Hero | None, one_of(_losers)] = None) -> Question | None:
    fight, losing = running(ctx.scene), _losing_teams(ctx.view)
    found = speakers_team(ctx, [e for e in losing if not hero or hero.id in e.members])
    if leader := leader_above_speaker(ctx, fight, found):
        raise Refusal("risus.team.leader_only", name=ctx[leader].name)
    if not hero:
        choices = fights.while_waiting(_loss_key(found), _loss_moves(ctx, fight, found))
        return Question("risus.team.who_takes_it", choices)
    place_loss(ctx, hero)
    return None


@commands.add("place_loss")
def place_loss(ctx: Ctx, hero: Hero) -> None:
    fight, ctx.step.settled = running(ctx.scene), True
    team = teams.team_of(fight, hero.id)
    harm = teams.assign(fight, ctx.sheets, team, hero.id)
    wording.tell_consequence(ctx, aftermath.LossPlaced(harm))
    rolls_at_once = any(map(ctx.scene.exchange_of, team.members))
    if ctx.user and not rolls_at_once:
        ctx.offer(fights.move(team.members, ctx.t("risus.button.sacrifice"), "sacrifice"))


def _could_volunteer(view: View) -> list[Figure]:
    fight = running(view.scene)
    placed = [each.team for each in fight.assignments]
    members = {who for team in fight.teams + placed if team.loss for who in team.members}
    if able := [each for each in view.playable if each.id in members]:
        return able
    raise NothingToActOn("risus.team.no_loss")


@commands.add("sacrifice", "play", needs=_could_volunteer)
def sacrifice(
    ctx: Ctx,
    hero: Annotated[Hero | None, one_of(_could_volunteer, optional=True)] = None,
    says: Says = "",
) -> None:
    fight, who = running(ctx.scene), (hero or _could_volunteer(ctx.view)[0]).id
    spared, harm = teams.volunteer(fight, ctx.sheets, who)
    ctx.step.settled = True
    ctx.tell("risus.team.volunteered", change=wording.harm_text(ctx, harm))
    ctx.narrate(says)
    if others := wording.changes(ctx, [each for each in spared if each.who != who]):
        ctx.tell("risus.team.spared", changes=joined(" · ", others))
    leader = teams.team_of(fight, who).leader
    fell = fight.is_beaten(ctx.sheets, leader)
    ctx.tell("risus.team.avenge_reform" if fell else "risus.team.avenge", name=ctx[leader])
    if fell:
        ctx.offer(ctx.button("button.team", "team"))


def _loss_key(team: Team) -> str:
    return f"loss {team.id} {team.losses}"


def _loss_moves(ctx: Ctx, fight: Fight, team: Team) -> list[Choice]:
    likeliest = dict.fromkeys([*teams.highest(fight, ctx.sheets, team), *team.members])
    label = partial(ctx.t, "risus.button.assign")
    choices = [
        fights.move([team.leader], label(name=ctx[n].name), "assign", hero=n) for n in likeliest
    ]
    volunteer = fights.move(team.members, ctx.t("risus.button.sacrifice"), "sacrifice")
    return [choices[0], volunteer, *choices[1:]]


def current_waits(ctx: Ctx) -> list[Wait]:
    fight = ctx.scene.fight
    if fight is None:
        return []
    return [_loss_wait(ctx, fight, e) for e in fight.teams if e.members[1:] and e.loss]


def _loss_wait(ctx: Ctx, fight: Fight, team: Team) -> Wait:
    leader, moves = ctx[team.leader], partial(_loss_moves, ctx, fight, team)
    default = action("place_loss", hero=teams.highest(fight, ctx.sheets, team)[0])
    return Wait(_loss_key(team), "risus.wait.loss", as_text(leader), [leader], moves, default)
