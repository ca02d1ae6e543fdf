"""Forming a team, leading it and breaking it up."""

from luktao.games.risus import menus, wording
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.combat import boost_if_asked
from luktao.games.risus.wishes import ANY, FighterWish
from luktao.play import cast, fights
from luktao.play.fights import running
from luktao.play.pauses import Question
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import All, Says, Switch
from luktao.slots.characters import Standing, TeamMates
from luktao.table.actions import Choice, action
from luktao.table.facts import Text
from luktao.telling.phrases import listed, shown
from luktao_rules.refusal import Refusal
from luktao_rules.risus import aftermath, exchanges, teams
from luktao_rules.risus.rolling import Hand, Move
from luktao_rules.risus.scene import Fight, Team

commands = Commands("risus")


def _fighters(view: View) -> None:
    if view.scene.checks and not view.scene.fight:
        raise Refusal("risus.team.only_in_fights")
    fights.fighters(view)


@commands.add("team", "play", needs=_fighters)
def team(
    ctx: Ctx,
    using: FighterWish = ANY,
    new: Switch = False,
    everyone: All = False,
    named: TeamMates = None,
    says: Says = "",
) -> Question | None:
    fight, mine = running(ctx.scene), fights.teaming(ctx, named or [])
    if not (free := [each for each in mine if not fight.full_team(each.id)]):
        return boost(ctx, using, says) if using != ANY else _show_my_team(ctx, fight, mine[0])
    ours = [each for each in mine if each in (named or ())]
    loose = [each for each in free if using.suits(each) and not fight.team_of(each.id)]
    first = (ours or loose or free)[0]
    alike = [
        each for each in free if each.npc == first.npc and not fight.opposed(each.id, first.id)
    ]
    beside = next((each for each in named or () if each not in ours), None)
    picks: list[tuple[Hero, str]] = []
    for hero in alike if everyone else ours or [first]:
        if not fight.allies(hero.id):
            raise Refusal("team.no_allies", name=hero.name)
        if (cliche := using.cliche_of(ctx.view, hero)) is None:
            choices = menus.cliches(ctx.view, hero, ctx.step.action, using)
            return Question(
                "risus.team.which_cliche", fights.this_turn(fight, hero.id, choices), name=hero
            )
        picks.append((hero, cliche))
    ctx.narrate(says)
    for position, (hero, cliche) in enumerate(picks):
        joined = _join(ctx, hero, using.move(ctx, hero, cliche), beside, new=new and not position)
    _invite(ctx, fight, joined)
    fights.call_to_join(ctx, joined.members, named or [])
    return None


def _in_a_team(fight: Fight, mine: list[Hero]) -> Hero:
    return next((each for each in mine if fight.full_team(each.id)), mine[0])


def _join(ctx: Ctx, hero: Hero, move: Move, beside: Hero | None, *, new: bool) -> Team:
    fight = running(ctx.scene)
    open_teams = [each for each in fight.teams_open_to(hero.id) if hero.id not in each.members]
    if beside:
        open_teams = [each for each in open_teams if beside.id in each.members]
    theirs = open_teams[-1] if open_teams and not new else None
    theirs = theirs or Team(id=ctx.game.next_id(), members=[], picks={})
    led_by = teams.leader(fight, ctx.sheets, theirs) if theirs.members[1:] else None
    teams.join(ctx.scene, fight, ctx.sheets, hero.id, move, theirs)
    cast.summon(ctx, hero)
    if len(theirs.members) == 1:
        ctx.tell("risus.team.started", name=hero, move=_picked(ctx, hero, move))
    else:
        ctx.tell("risus.team.joined", name=hero, move=_picked(ctx, hero, move))
        if (leader := teams.leader(fight, ctx.sheets, theirs)) and leader != led_by:
            ctx.tell("risus.team.leader", name=ctx[leader])
    return theirs


def _invite(ctx: Ctx, fight: Fight, team: Team) -> None:
    first = team.members[0]
    allies = (who for who in fight.allies(first) if who not in team.members)
    if able := [who for who in allies if not teams.obstacle(ctx.scene, fight, who, team)]:
        ctx.offer(fights.move(able, ctx.t("button.join_team"), "team", named=[first]))


def _picked(ctx: Ctx, hero: Hero, move: Move) -> Text:
    return wording.move_text(ctx, hero.id, move) if ctx.view.sheet(hero) else "?"


def _show_my_team(ctx: Ctx, fight: Fight, hero: Hero) -> Question:
    mine, t, who = teams.team_of(fight, hero.id), ctx.t, [hero.id]
    choices = [fights.move(who, t("risus.button.boost"), "team/boost")]
    if not mine.loss:
        choices.append(fights.move(who, t("risus.button.disband"), "disband"))
        choices.append(fights.move(who, t("risus.button.leave"), "leave"))
    choices = fights.this_turn(fight, hero.id, choices)
    return Question("risus.team.yours", choices, team=describe(ctx, fight, mine))


@commands.form("team/boost", keywords=("boost",))
def boost(ctx: Ctx, using: FighterWish = ANY, says: Says = "") -> Question | None:
    fight, mine = running(ctx.scene), fights.my_fighters(ctx)
    hero = _in_a_team(fight, list(filter(using.suits, mine)) or mine)
    picks = teams.team_of(fight, hero.id).picks
    boost_if_asked(ctx, fight, hero, using)
    if not using.is_boosted:
        choices = menus.boosts(
            ctx.view, hero, picks[hero.id].cliche, action("team/boost", says=says)
        )
        return Question(
            "risus.team.which_boost", fights.this_turn(fight, hero.id, choices), name=hero
        )
    ctx.narrate(says)
    ctx.tell("risus.team.boosted", name=hero, move=_picked(ctx, hero, picks[hero.id]))
    return None


@commands.form("team/leader", keywords=("leader",))
def choose_leader(ctx: Ctx, hero: Standing = None) -> None:
    fight = running(ctx.scene)
    mine = [hero] if ctx.is_gm and hero else fights.my_fighters(ctx)
    hero = hero or _in_a_team(fight, mine)
    if not any(each.id in teams.team_of(fight, hero.id).members for each in mine):
        raise Refusal("team.not_in_one", name=mine[0].name)
    lead(ctx, hero)


@commands.add("lead")
def lead(ctx: Ctx, hero: Hero) -> None:
    fight = running(ctx.scene)
    teams.choose_leader(fight, ctx.sheets, teams.team_of(fight, hero.id), hero.id)
    ctx.tell("risus.team.leader", name=hero)


def speakers_team(ctx: Ctx, among: list[Team]) -> Team:
    """The GM may speak for any team."""
    mine = {each.id for each in ctx.view.playable}
    own = [each for each in among if mine & set(each.members)]
    if not own and not (ctx.is_gm and among):
        raise Refusal("team.not_in_one", name=shown(cast.speaker_name(ctx)))
    return (own or among)[0]


def leader_above_speaker(ctx: Ctx, fight: Fight, team: Team) -> int | None:
    """The team's leader, unless the speaker plays them or is the GM."""
    leader = teams.leader(fight, ctx.sheets, team)
    return None if ctx.is_gm or any(each.id == leader for each in ctx.view.playable) else leader


@commands.form("team/disband", keywords=("disband",))
@commands.add("disband", "play", needs=fights.in_a_fight)
def disband(ctx: Ctx) -> None:
    fight = running(ctx.scene)
    found = speakers_team(ctx, [each for each in fight.teams if len(each.members) > 1])
    if leader_above_speaker(ctx, fight, found) and not found.loss:
        voters = [each for each in ctx.view.playable if each.id in found.members]
        votes = teams.vote_to_disband(fight, found, [each.id for each in voters])
        if votes < (needed := teams.votes_needed(found)):
            ctx.tell("risus.team.vote", names=listed(voters), votes=votes, needed=needed)
            others = [who for who in found.members if who not in found.votes]
            ctx.offer(fights.move(others, ctx.t("risus.button.disband"), "disband"))
            return
    teams.require_settled(fight, found)
    wording.tell_consequence(ctx, aftermath.Disbanded(teams.disband(fight, ctx.sheets, found)))


@commands.form("team/leave", keywords=("leave",))
@commands.add("leave", "play", needs=fights.fighters)
def leave(ctx: Ctx) -> None:
    fight = running(ctx.scene)
    hero = _in_a_team(fight, fights.my_fighters(ctx))
    if fight.unit(hero.id) == [hero.id] and fight.team_of(hero.id):
        fight.leave_team(hero.id)
        ctx.tell("team.alone", name=hero)
    else:
        harm = teams.leave(fight, ctx.sheets, hero.id)
        ctx.tell("risus.team.left", change=wording.harm_text(ctx, harm))


def current_waits(ctx: Ctx) -> list[Wait]:
    fight = ctx.scene.fight
    if fight is None:
        return []
    full = (each for each in fight.teams if each.members[1:] and not each.loss)
    return [_tie_wait(ctx, fight, e) for e in full if not teams.leader(fight, ctx.sheets, e)]


def _tie_wait(ctx: Ctx, fight: Fight, team: Team) -> Wait:
    highest = teams.highest(fight, ctx.sheets, team)

    def candidates() -> list[Choice]:
        labels = {who: ctx.t("risus.button.leader", name=ctx[who].name) for who in highest}
        return [fights.move(team.members, labels[who], "team/leader", hero=who) for who in highest]

    members, name = [ctx[who] for who in team.members], fights.unit_name(ctx.view, team.members)
    default = action("lead", hero=highest[0])
    return Wait(f"leader {team.id}", "risus.wait.leader", name, members, candidates, default)


def known_leader(view: View, members: list[int]) -> int | None:
    fight = running(view.scene)
    if (team := fight.full_team(members[0])) is None:
        return members[0]
    sheets = {who: sheet for who in team.members if (sheet := view.sheet(view[who]))}
    is_open = team.has_rolled or len(sheets) == len(team.members)
    return teams.leader(fight, sheets, team) if is_open else None


def hands(ctx: Ctx, fight: Fight, member: int) -> dict[int, Hand]:
    """What each of a team would roll now, the leader first."""
    moves = exchanges.side_moves(fight, ctx.sheets, member, Move())
    return exchanges.hands(fight, ctx.sheets, moves)


def describe(ctx: Ctx, fight: Fight, team: Team, *, names_only: bool = False) -> str:
    leader, *others = (
        wording.with_name(ctx[who], hand.move.cliche, wording.hand_text(ctx, hand))
        if ctx.view.sheet(ctx[who]) and not names_only
        else ctx[who].name
        for who, hand in hands(ctx, fight, team.members[0]).items()
    )
    return ctx.t("risus.team.row", leader=shown(leader), members=shown(listed(others)))
