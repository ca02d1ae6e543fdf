"""`/team`, and who takes a team's loss."""

from functools import partial

from luktao.chat.replies import Row
from luktao.engine import cast, fights
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.engine.system import Wait
from luktao.games.risus import menus, views
from luktao.games.risus.combat import boost_if_asked, running
from luktao.games.risus.options import Options
from luktao.games.risus.views import Ctx, Hero
from luktao.table.records import Choice
from luktao.text.fold import listed
from luktao.text.terms import Flag, Names, OneOf
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.risus import aftermath, exchanges, teams
from luktao_rules.risus.rolling import Move
from luktao_rules.risus.scene import Fight, Team

feature = Feature("help.risus")


@feature.command("team", "play", applies=fights.running)
def team(ctx: Ctx) -> None:
    fight, mine = running(ctx), fights.my_fighters(ctx)
    options, verb = Options(ctx, mine), OneOf(("leader", "boost", "disband", "leave"))
    fighters = cast.by_name(ctx, [ctx[who] for who in fight.standing()])
    named, new, everyone = Names(fighters, len(fighters), optional=True), Flag("new"), Flag("all")
    ctx.echo(ctx.args.read(*options.terms, verb, new, everyone, named))
    if verb.value == "leader":
        _choose_leader(ctx, fight, named.value)
    elif verb.value == "boost":
        _boost(ctx, fight, _in_a_team(fight, list(filter(options.suits, mine))), options)
    elif verb.value:
        (disband if verb.value == "disband" else leave)(ctx)
    else:
        free = [each for each in mine if not fight.full_team(each.id)]
        if not free:
            _show_my_team(ctx, fight, mine[0], options)
            return
        ours = [each for each in mine if each in named.values]
        loose = [each for each in free if options.suits(each) and not fight.team_of(each.id)]
        first = (ours or loose or free)[0]
        alike = [
            each for each in free if each.npc == first.npc and not fight.opposed(each.id, first.id)
        ]
        beside = next((each for each in named.values if each not in ours), None)
        for position, hero in enumerate(alike if everyone else ours or [first]):
            _join(ctx, fight, hero, options, beside, new=bool(new) and not position)


def _in_a_team(fight: Fight, mine: list[Hero]) -> Hero:
    return next((each for each in mine if fight.full_team(each.id)), mine[0])


def _join(
    ctx: Ctx, fight: Fight, hero: Hero, options: Options, beside: Hero | None, *, new: bool
) -> None:
    if not fight.allies(hero.id):
        raise Refusal("team.no_allies", name=hero.name)
    open_teams = [each for each in fight.teams_open_to(hero.id) if hero.id not in each.members]
    if beside:
        open_teams = [each for each in open_teams if beside.id in each.members]
    cliche = options.chosen(hero)
    if cliche is None:
        choices = menus.cliches(ctx, hero, "team", after=ctx.args.understood)
        raise Ask("risus.team.which_cliche", _this_round(fight, hero, choices), name=hero.name)
    joined = open_teams[-1] if open_teams and not new else None
    joined = joined or Team(id=ctx.game.next_id(), members=[], picks={})
    move = options.move(cliche)
    teams.join(ctx.scene, fight, ctx.sheets, hero.id, move, joined)
    cast.summon(ctx, hero)
    picked = views.move_text(ctx, hero.id, move) if cast.may_read(ctx, hero) else "?"
    if len(joined.members) == 1:
        ctx.tell("risus.team.started", name=hero.name, move=picked)
        allies = fight.allies(hero.id)
        ctx.offer(fights.move(ctx, allies, ctx.t("button.join_team"), "team", hero.name))
    else:
        ctx.tell("risus.team.joined", name=hero.name, move=picked)
        if not joined.has_rolled and (leader := teams.leader(fight, ctx.sheets, joined)):
            ctx.tell("risus.team.leader", name=ctx[leader].name)


def _this_round(fight: Fight, hero: Hero, choices: list[Choice]) -> list[Choice]:
    key = fights.turn_key(fight, fight.unit(hero.id))
    return fights.while_waiting(key, choices) if fight.has_turn(hero.id) else choices


def _show_my_team(ctx: Ctx, fight: Fight, hero: Hero, options: Options) -> None:
    if any(options.terms):
        _boost(ctx, fight, hero, options)
        return
    mine, t = teams.team_of(fight, hero.id), ctx.t
    choices = [fights.move(ctx, [hero.id], t("risus.button.boost"), "team", t.option("boost"))]
    if not mine.loss:
        if ctx.is_gm or teams.leader(fight, ctx.sheets, mine) == hero.id:
            choices.append(fights.move(ctx, [hero.id], t("risus.button.disband"), "disband"))
        choices.append(fights.move(ctx, [hero.id], t("risus.button.leave"), "leave"))
    raise Ask(
        "risus.team.yours", _this_round(fight, hero, choices), team=describe(ctx, fight, mine).text
    )


def _boost(ctx: Ctx, fight: Fight, hero: Hero, options: Options) -> None:
    picks = teams.team_of(fight, hero.id).picks
    boost_if_asked(ctx, fight, hero, options)
    if not any(options.boosts):
        choices = menus.boosts(ctx, hero, picks[hero.id].cliche, "team", ctx.t.option("boost"))
        raise Ask("risus.team.which_boost", _this_round(fight, hero, choices), name=hero.name)
    ctx.tell(
        "risus.team.boosted", name=hero.name, move=views.move_text(ctx, hero.id, picks[hero.id])
    )


def _choose_leader(ctx: Ctx, fight: Fight, named: Hero | None) -> None:
    mine = fights.my_fighters(ctx) if not (ctx.is_gm and named) else [named]
    chosen = named or _in_a_team(fight, mine)
    theirs = teams.team_of(fight, chosen.id)
    if not any(each.id in theirs.members for each in mine):
        raise Refusal("team.not_in_one", name=mine[0].name)
    _lead(ctx, fight, theirs, chosen.id)


def _lead(ctx: Ctx, fight: Fight, team: Team, who: int) -> None:
    teams.choose_leader(fight, ctx.sheets, team, who)
    ctx.tell("risus.team.leader", name=ctx[who].name)


def _led_by_speaker(ctx: Ctx, fight: Fight, among: list[Team]) -> Team:
    """The GM may speak for any team's leader."""
    mine = {each.id for each in cast.playable(ctx)}
    own = [each for each in among if mine & set(each.members)]
    if not own and not (ctx.is_gm and among):
        raise NothingToActOn("team.not_in_one", name=cast.speaker_name(ctx))
    found = (own or among)[0]
    leader = teams.leader(fight, ctx.sheets, found)
    if leader and leader not in mine and not ctx.is_gm:
        raise Refusal("risus.team.leader_only", name=ctx[leader].name)
    return found


@feature.command("disband", "play", applies=fights.running)
def disband(ctx: Ctx) -> None:
    fight = running(ctx)
    found = _led_by_speaker(ctx, fight, [each for each in fight.teams if len(each.members) > 1])
    teams.require_settled(fight, found)
    views.tell_consequence(ctx, aftermath.Disbanded(teams.disband(fight, ctx.sheets, found)))


@feature.command("leave", "play", applies=fights.running)
def leave(ctx: Ctx) -> None:
    fight = running(ctx)
    hero = _in_a_team(fight, fights.my_fighters(ctx))
    if fight.unit(hero.id) == [hero.id] and fight.team_of(hero.id):
        fight.leave_team(hero.id)
        ctx.tell("team.alone", name=hero.name)
    else:
        harm = teams.leave(fight, ctx.sheets, hero.id)
        ctx.tell("risus.team.left", change=views.harm_text(ctx, harm))


def _losing_teams(ctx: Ctx) -> list[Team]:
    losing = [each for each in running(ctx).teams if each.loss]
    if not losing:
        raise NothingToActOn("risus.team.no_loss")
    return losing


@feature.command("assign", "play")
def assign(ctx: Ctx) -> None:
    fight, losing = running(ctx), _losing_teams(ctx)
    named = Names(cast.by_name(ctx, [ctx[who] for each in losing for who in each.members]))
    ctx.args.read(named)
    theirs = [each for each in losing if not named.value or named.value.id in each.members]
    found = _led_by_speaker(ctx, fight, theirs)
    if not named.value:
        choices = fights.while_waiting(_loss_key(found), _loss_moves(ctx, fight, found))
        raise Ask("character.whom", choices)
    _assign(ctx, fight, found, named.value.id)


def _assign(ctx: Ctx, fight: Fight, team: Team, who: int) -> None:
    ctx.step.settled = True
    views.tell_consequence(ctx, aftermath.LossPlaced(teams.assign(fight, ctx.sheets, team, who)))
    rolls_at_once = any(map(ctx.scene.exchange_of, team.members))
    if ctx.user and not rolls_at_once:
        ctx.offer(fights.move(ctx, team.members, ctx.t("risus.button.sacrifice"), "sacrifice"))


@feature.command("sacrifice", "play")
def sacrifice(ctx: Ctx) -> None:
    fight = running(ctx)
    placed = [each.team for each in fight.assignments]
    members = {who for team in fight.teams + placed if team.loss for who in team.members}
    able = [each for each in cast.playable(ctx) if each.id in members]
    if not able:
        raise NothingToActOn("risus.team.no_loss")
    narration = ctx.args.read(named := Names(cast.by_name(ctx, able), optional=True))
    hero = named.value or able[0]
    spared, harm = teams.volunteer(fight, ctx.sheets, hero.id)
    ctx.step.settled = True
    ctx.tell("risus.team.volunteered", change=views.harm_text(ctx, harm))
    ctx.echo(narration)
    if others := views.changes(ctx, [each for each in spared if each.who != hero.id]):
        ctx.tell("risus.team.spared", changes=" · ".join(others))
    leader = teams.team_of(fight, hero.id).leader
    fell = fight.is_beaten(ctx.sheets, leader)
    ctx.tell("risus.team.avenge_reform" if fell else "risus.team.avenge", name=ctx[leader].name)
    if fell:
        ctx.offer(ctx.button("button.team", "team"))


def _loss_key(team: Team) -> str:
    return f"loss {team.id} {team.losses}"


def _loss_moves(ctx: Ctx, fight: Fight, team: Team) -> list[Choice]:
    likeliest = dict.fromkeys([*teams.highest(fight, ctx.sheets, team), *team.members])
    label = partial(ctx.t, "risus.button.assign")
    choices = [
        fights.move(ctx, [team.leader], label(name=ctx[who].name), "assign", ctx[who].name)
        for who in likeliest
    ]
    volunteer = fights.move(ctx, team.members, ctx.t("risus.button.sacrifice"), "sacrifice")
    return [choices[0], volunteer, *choices[1:]]


def waits(ctx: Ctx) -> list[Wait]:
    fight = ctx.scene.fight
    full = [each for each in fight.teams if len(each.members) > 1] if fight else []
    return [wait for each in full if (wait := _wait_of(ctx, running(ctx), each))]


def _wait_of(ctx: Ctx, fight: Fight, team: Team) -> Wait | None:
    highest = teams.highest(fight, ctx.sheets, team)
    if team.loss:
        leader = ctx[team.leader]
        moves = partial(_loss_moves, ctx, fight, team)
        default = partial(_assign, ctx, fight, team, highest[0])
        return Wait(_loss_key(team), "risus.wait.loss", leader.name, [leader], moves, default)
    if teams.leader(fight, ctx.sheets, team):
        return None

    def candidates() -> list[Choice]:
        word, label = ctx.t.option("leader"), partial(ctx.t, "risus.button.leader")
        names = (ctx[who].name for who in highest)
        return [fights.move(ctx, team.members, label(name=n), "team", word, n) for n in names]

    members, name = [ctx[who] for who in team.members], fights.unit_name(ctx, team.members)
    default = partial(_lead, ctx, fight, team, highest[0])
    return Wait(f"leader {team.id}", "risus.wait.leader", name, members, candidates, default)


def describe(ctx: Ctx, fight: Fight, team: Team) -> Row:
    moves = exchanges.side_moves(fight, ctx.sheets, team.members[0], Move())
    members = [
        f"{ctx[who].name} {views.hand_text(ctx, hand)}"
        if cast.may_read(ctx, ctx[who])
        else ctx[who].name
        for who, hand in exchanges.hands(fight, ctx.sheets, moves).items()
    ]
    return Row(ctx.t("risus.team.row", members=listed(members)))
