"""Contests and a fight's exchanges: both sides choose, then the dice fall (R13 to R18, R23)."""

from msgspec import Struct

from luktao_rules import effects
from luktao_rules.chance import RollDie
from luktao_rules.refusal import Refusal, Who
from luktao_rules.risus import rolling, teams
from luktao_rules.risus.rolling import NO_CLICHE, Hand, Move, Throw
from luktao_rules.risus.scene import SPARE_DICE, Exchange, Fight, Harm, Scene, Sheets
from luktao_rules.risus.scoring import Scoring

INAPPROPRIATE_DAMAGE = 3

Throws = dict[int, Throw]
"""One side's dice, the leader's first."""


class Clash(Struct):
    attack: Throws
    defence: Throws
    scoring: Scoring
    contest: bool
    pumps: list[Harm] = []
    damage: int = 0
    harm: Harm | None = None
    """None after a draw or a contest, and when a team has yet to place its loss."""
    first_spare_dice: bool = False
    guards: list[effects.Effect] = []
    """What lessened the damage: the loser's, or their leader's."""

    def total(self, side: Throws) -> int:
        return self.scoring.together(each.total for each in side.values())

    @property
    def is_level(self) -> bool:
        return self.total(self.attack) == self.total(self.defence)

    @property
    def margin(self) -> int:
        """Above 0 if the attack wins."""
        ours, theirs = (next(iter(e.values())).hand.dice for e in (self.attack, self.defence))
        return self.total(self.attack) - self.total(self.defence) or self.scoring.tie(ours, theirs)

    @property
    def winner(self) -> Throws:
        return self.attack if self.margin > 0 else self.defence

    @property
    def loser(self) -> Throws:
        return self.defence if self.margin > 0 else self.attack


def require_free(scene: Scene, exchange: Exchange) -> None:
    fight = scene.fight
    if fight and not exchange.contest:
        fight.require_enemy(exchange.attacker, exchange.defender)
        if (team := fight.full_team(exchange.attacker)) and team.loss:
            raise Refusal("risus.team.loss_first")
    for party in (exchange.attacker, exchange.defender):
        team = scene.team(exchange, party)
        for who in team.members if team else [party]:
            if scene.exchange_of(who):
                raise Refusal("risus.busy", name=Who(who))


def begin(scene: Scene, exchange: Exchange) -> None:
    require_free(scene, exchange)
    if scene.fight and not exchange.contest:
        scene.fight.spend_turn(exchange.attacker)
    scene.exchanges.append(exchange)


def choose(scene: Scene, sheets: Sheets, exchange: Exchange, who: int, move: Move) -> None:
    spare = 0
    if fight := scene.fight:
        fight.mark(who, move)
        spare = 0 if exchange.contest else fight.spare(who, move)
    rolling.check(sheets[who], move, spare)
    exchange.moves[who] = move


def is_ready(scene: Scene, sheets: Sheets, exchange: Exchange) -> bool:
    for party in (exchange.attacker, exchange.defender):
        if scene.fight and (team := scene.team(exchange, party)):
            if team.loss or teams.leader(scene.fight, sheets, team) is None:
                return False
            moves = [team.picks[who] for who in team.members]
        elif party in exchange.moves:
            moves = [exchange.moves[party]]
        else:
            return False
        if any(move.fit == "asked" for move in moves):
            return False
    return True


def resolve(
    scene: Scene, sheets: Sheets, exchange: Exchange, die: RollDie, scoring: Scoring
) -> Clash:
    scene.exchanges.remove(exchange)
    if scene.fight and not exchange.contest:
        return _fight_it_out(scene.fight, sheets, exchange, die, scoring)
    parties = exchange.attacker, exchange.defender
    anyone_without = any(exchange.moves[who].cliche == NO_CLICHE for who in parties)
    spare = SPARE_DICE if anyone_without else 0
    held = {who: rolling.paid_hand(sheets[who], exchange.moves[who], spare) for who in parties}
    attack, defence = ({who: rolling.throw(held[who], die, scoring)} for who in parties)
    pumps = [
        Harm(who, each.hand.move.cliche, each.hand.move.pump)
        for who, each in (attack | defence).items()
        if each.hand.move.pump
    ]
    return Clash(attack, defence, scoring, contest=True, pumps=pumps)


def side_moves(fight: Fight, sheets: Sheets, who: int, alone: Move) -> dict[int, Move]:
    """A team's moves, the leader's first, or a lone fighter's one."""
    team = fight.full_team(who)
    if team is None:
        return {who: alone}
    leader = teams.leader(fight, sheets, team) or teams.highest(fight, sheets, team)[0]
    return {member: team.picks[member] for member in (leader, *team.members)}


def hands(fight: Fight, sheets: Sheets, moves: dict[int, Move]) -> dict[int, Hand]:
    leader = next(iter(moves))
    heirs = sum(fight.condition(who).vengeance == "inherited" for who in moves)
    doubled = heirs > 1 or any(fight.condition(who).vengeance == "own" for who in moves)
    return {
        who: rolling.hand(
            sheets[who], move, fight.spare(who, move), doubled=doubled and who == leader
        )
        for who, move in moves.items()
    }


def damage(moves: list[Move]) -> int:
    return INAPPROPRIATE_DAMAGE if all(move.fit == "inappropriate" for move in moves) else 1


def _fight_it_out(
    fight: Fight, sheets: Sheets, exchange: Exchange, die: RollDie, scoring: Scoring
) -> Clash:
    sides = [
        side_moves(fight, sheets, who, exchange.moves.get(who, Move()))
        for who in (exchange.attacker, exchange.defender)
    ]
    was_desperate = fight.desperate
    fight.desperate |= any(move.cliche == NO_CLICHE for side in sides for move in side.values())
    attack, defence = (_throw_side(fight, sheets, side, die, scoring) for side in sides)
    clash = Clash(attack, defence, scoring, contest=False)
    clash.first_spare_dice = fight.desperate and not was_desperate
    for who, each in (attack | defence).items():
        if (move := each.hand.move).pump:
            clash.pumps.append(fight.harm(sheets, who, move, move.pump))
    if clash.margin:
        clash.damage = damage([each.hand.move for each in clash.winner.values()])
        loser, thrown = next(iter(clash.loser.items()))
        clash.guards = [each for each in sheets[loser].effects if each.guard]
        clash.damage = effects.lessened(clash.damage, clash.guards)
        effects.take_a_hit(sheets[loser].effects)
        if team := fight.full_team(loser):
            team.loss, team.losses = clash.damage, team.losses + 1
        else:
            clash.harm = fight.harm(sheets, loser, thrown.hand.move, clash.damage)
    return clash


def _throw_side(
    fight: Fight, sheets: Sheets, moves: dict[int, Move], die: RollDie, scoring: Scoring
) -> Throws:
    leader = next(iter(moves))
    throws = {
        who: rolling.throw(hand, die, scoring, helping=who != leader)
        for who, hand in hands(fight, sheets, moves).items()
    }
    for who, thrown in throws.items():
        rolling.spend(sheets[who], thrown.hand.move)
    if team := fight.full_team(leader):
        team.leader, team.has_rolled = leader, True
        team.picks = {who: Move(move.cliche, fit=move.fit) for who, move in moves.items()}
    teams.close_assignments(fight, list(moves))
    an_heir_rolled = any(fight.condition(who).vengeance == "inherited" for who in moves)
    for who, condition in fight.conditions.items():
        fellow_heir = condition.vengeance == "inherited" and not fight.opposed(who, leader)
        if who in moves or (an_heir_rolled and fellow_heir):
            condition.vengeance = ""
    return throws
