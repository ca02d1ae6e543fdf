"""Exchanges, allies and flight (S14 to S18)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from luktao_rules.chance import RollDie
from luktao_rules.effects import Effect, change_to, lessened, take_a_hit
from luktao_rules.refusal import Refusal, Who
from luktao_rules.status.harm import Fall, wound
from luktao_rules.status.scene import Fight
from luktao_rules.status.sheet import Item, Sheet, Sheets, Skill, require_able
from luktao_rules.turns import Team

BARE_HANDS = Item("", 1)
FLEEING_SP = 1
NPC_ESCAPE_CHANCE = 50


class Order(NamedTuple):
    """What a fighter has chosen. With no weapon chosen, it is the best one carried."""

    weapon: Item | None = None
    skill: Skill | None = None
    pierce: bool = False


Side = dict[int, Order]


class Blow(NamedTuple):
    attack: int
    pierce: bool
    wielder: int
    weapon: str

    def damage(self, vit: int) -> int:
        return self.attack if self.pierce else max(1, self.attack - vit)


class Hit(NamedTuple):
    victim: int
    blow: Blow
    vit: int
    fall: Fall | None
    guards: tuple[Effect, ...] = ()

    @property
    def damage(self) -> int:
        return lessened(self.blow.damage(self.vit), self.guards)


class Exchange(NamedTuple):
    attackers: Side
    defenders: Side
    attack: list[int]
    """Each attacker's Cmb or Plt."""
    defence: list[int]
    hits: list[Hit]
    at_work: dict[int, list[Effect]]
    """By fighter, the effects that had a part in it."""


def strength(fight: Fight, sheets: Sheets, unit: list[int]) -> int:
    return sum(sheets[who].stat(fight.stat) for who in unit)


def matters(skill: Skill, stat: str) -> bool:
    """Whether a skill changes anything in a fight that compares this stat."""
    return skill.pierce or any(map(skill.adds_to, (stat, "atk", "vit")))


def exchange(
    fight: Fight,
    sheets: Sheets,
    attackers: Side,
    attacked: list[int],
    die: RollDie,
    answers: Side | None = None,
) -> Exchange:
    """A defender with no answer follows their standing order."""
    defenders = {who: standing_order(sheets[who], fight.stat) for who in attacked} | (answers or {})
    for who, order in (attackers | defenders).items():
        sheets[who].sp_spent += order.skill.sp if order.skill else 0
    ours, theirs = (_values(sheets, side, fight.stat) for side in (attackers, defenders))
    lead, aimed = sum(ours) - sum(theirs), []
    for striking, struck, lands in (
        (attackers, defenders, lead >= 0),
        (defenders, attackers, lead <= 0),
    ):
        if lands:
            vits = _values(sheets, struck, "vit")
            blow = _best_blow(sheets, striking, vits)
            aimed += [(who, blow, vit) for who, vit in zip(struck, vits, strict=True)]
    at_work = {who: _at_work(sheets[who], who, fight.stat, aimed) for who in attackers | defenders}
    hits = [_land(sheets[who], Hit(who, blow, vit, None), die) for who, blow, vit in aimed]
    for hit in hits:
        if hit.fall:
            fight.take_out(hit.victim)
    return Exchange(attackers, defenders, ours, theirs, hits, at_work)


def _at_work(sheet: Sheet, who: int, stat: str, aimed: list[tuple[int, Blow, int]]) -> list[Effect]:
    taken = [blow for victim, blow, _ in aimed if victim == who]
    stats = [stat, *("vit" for blow in taken if not blow.pierce)]
    stats += ["atk" for _, blow, _ in aimed if blow.wielder == who]
    changing = sheet.affecting(*stats)
    return [each for each in sheet.in_force() if each in changing or (taken and each.guard)]


def _land(sheet: Sheet, hit: Hit, die: RollDie) -> Hit:
    hit = hit._replace(guards=tuple(each for each in sheet.in_force() if each.guard))
    take_a_hit(sheet.effects)
    return hit._replace(fall=wound(sheet, hit.damage, die))


def standing_order(sheet: Sheet, stat: str) -> Order:
    return Order(skill=usable_skill(sheet, sheet.defends_with, stat))


def usable_skill(sheet: Sheet, name: str, stat: str) -> Skill | None:
    skill = sheet.skill(name)
    return skill if skill and skill.sp <= sheet.sp and matters(skill, stat) else None


def _values(sheets: Sheets, side: Side, stat: str) -> list[int]:
    return [sheets[who].stat(stat, order.skill) for who, order in side.items()]


def _blows(sheets: Sheets, side: Side) -> Iterator[Blow]:
    for who, (chosen, skill, pierce) in side.items():
        bonus = change_to(sheets[who].in_force(), "Atk") + (skill.adds_to("atk") if skill else 0)
        pierces = pierce or bool(skill and skill.pierce)
        for weapon in [chosen] if chosen else sheets[who].weapons() or [BARE_HANDS]:
            yield Blow(max(1, weapon.attack + bonus), pierces or weapon.pierce, who, weapon.name)


def _best_blow(sheets: Sheets, side: Side, vits: list[int]) -> Blow:
    """The hardest physical blow or the hardest piercing one, whichever hurts more."""

    def rank(blow: Blow) -> tuple[int, bool, Blow]:
        return blow.attack, side[blow.wielder].weapon is not None, blow

    hardest = {each.pierce: each for each in sorted(_blows(sheets, side), key=rank)}
    return max(hardest.values(), key=lambda blow: (sum(map(blow.damage, vits)), blow.attack))


def team_up(fight: Fight, who: int, beside: int | None = None, *, new: bool = False) -> list[int]:
    """Join an ally, or else the side's newest team, or else start one. Returns its members."""
    fight.require_standing(who)
    if not fight.allies(who):
        raise Refusal("team.no_allies", name=Who(who))
    if beside is None and not new:
        others = [each for each in fight.teams_open_to(who) if who not in each.members]
        if len(fight.unit(who)) > 1:
            raise Refusal("status.team.already", name=Who(who))
        beside = others[-1].members[0] if others else None
    elif beside is not None and beside in fight.unit(who):
        raise Refusal("status.team.already", name=Who(who))
    elif beside is not None and beside not in fight.allies(who):
        raise Refusal("status.team.not_an_ally", name=Who(beside))
    fight.leave_team(who)
    team = None if beside is None else fight.team_of(beside)
    if team is None:
        fight.teams.append(team := Team(members=[] if beside is None else [beside]))
    team.members.append(who)
    return team.members


def flee(fight: Fight, sheets: Sheets, who: int, die: RollDie, npc_chance: int) -> int:
    """Returns an NPC's d100. A player needs neither a roll nor a turn."""
    fight.require_standing(who)
    face = 0
    if sheets[who].npc:
        fight.require_turn(who)
        face = die(100)
    else:
        require_able(sheets, who, FLEEING_SP)
        sheets[who].sp_spent += FLEEING_SP
    if face > npc_chance:
        fight.spend_turn(who)
    else:
        fight.take_out(who)
        fight.fled.append(who)
    return face


def review(fight: Fight, sheets: Sheets, is_free: Callable[[int], bool]) -> list[int]:
    """Drop the gone and the fallen, and bring back the healed, who are returned."""
    fight.fled = [who for who in fight.fled if who in sheets and not fight.stands(who)]
    returned = []
    for who, fighter in list(fight.fighters.items()):
        if who not in sheets:
            fight.remove(who)
        elif sheets[who].down:
            fight.take_out(who)
        elif fighter.may_return and who not in fight.fled and is_free(who):
            fighter.out = False
            returned.append(who)
    return returned
