"""Who is in a fight, on which side, in which team, and who is left to act. Knows no game."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from luktao_rules.refusal import Refusal, Who


class Fighter(Struct, omit_defaults=True):
    side: int
    acted: bool = False
    out: bool = False
    yielded: bool = False
    """Out by their own word, so that being unhurt does not bring them back."""
    skipped: bool = False
    """The bot passed this round's turn in their absence, so they may still take it."""

    @property
    def may_return(self) -> bool:
        return self.out and not self.yielded


class Team(Struct, kw_only=True, omit_defaults=True):
    members: list[int]
    """In joining order. A team of one is waiting for company, and fights as one person."""
    acted: bool = False


TeamT = TypeVar("TeamT", bound=Team)


class Fight(Struct, Generic[TeamT], kw_only=True, omit_defaults=True):
    """Everyone has one turn a round, in any order. A unit is a team or a lone fighter."""

    id: int
    name: str = ""
    fighters: dict[int, Fighter] = {}
    teams: list[TeamT] = []
    round: int = 1
    attended: int = 1
    """The last round in which a person, rather than the bot, did something."""

    def standing(self) -> list[int]:
        return [who for who, fighter in self.fighters.items() if not fighter.out]

    def stands(self, who: int) -> bool:
        return who in self.fighters and not self.fighters[who].out

    def has_left(self, who: int) -> bool:
        """Out, though not beaten."""
        return self.fighters[who].yielded

    def sides_left(self) -> set[int]:
        return {fighter.side for fighter in self.fighters.values() if not fighter.out}

    def lineup(self) -> list[list[int]]:
        """Everyone, as they are to be listed: side by side."""
        sides = sorted({fighter.side for fighter in self.fighters.values()})
        return [[who for who, e in self.fighters.items() if e.side == side] for side in sides]

    def opposed(self, one: int, other: int) -> bool:
        return self.fighters[one].side != self.fighters[other].side

    def enemies(self, who: int) -> list[int]:
        return [other for other in self.standing() if self.opposed(who, other)]

    def allies(self, who: int) -> list[int]:
        return [other for other in self.standing() if other != who and not self.opposed(who, other)]

    def team_of(self, who: int) -> TeamT | None:
        return next((team for team in self.teams if who in team.members), None)

    def teams_open_to(self, who: int) -> list[TeamT]:
        return [team for team in self.teams if not self.opposed(who, team.members[0])]

    def unit(self, who: int) -> list[int]:
        team = self.team_of(who)
        return list(team.members) if team else [who]

    def units(self) -> list[list[int]]:
        units = (self.unit(who) for who in self.standing())
        return list({unit[0]: unit for unit in units}.values())

    def enemy_units(self, who: int) -> list[list[int]]:
        return [unit for unit in self.units() if self.opposed(who, unit[0])]

    def has_turn(self, who: int) -> bool:
        team = self.team_of(who)
        if team and team.acted:
            return False
        return self.stands(who) and not all(self.fighters[each].acted for each in self.unit(who))

    def may_act(self, who: int) -> bool:
        """They have a turn, or had one skipped this round, for which nobody waits."""
        was_skipped = self.stands(who) and all(self.fighters[e].skipped for e in self.unit(who))
        return was_skipped or self.has_turn(who)

    def yet_to_act(self) -> list[list[int]]:
        return [unit for unit in self.units() if self.has_turn(unit[0])]

    def require_standing(self, who: int) -> None:
        if who not in self.fighters:
            raise Refusal("fight.not_in_it", name=Who(who))
        if self.fighters[who].out:
            raise Refusal("fight.is_out", name=Who(who))

    def require_enemy(self, who: int, target: int) -> None:
        self.require_standing(target)
        if not self.opposed(who, target):
            raise Refusal("fight.same_side", name=Who(who), target=Who(target))

    def require_turn(self, who: int) -> None:
        self.require_standing(who)
        if not self.may_act(who):
            message = "fight.team_has_acted" if self.unit(who)[1:] else "fight.already_acted"
            raise Refusal(message, name=Who(who))

    def spend_turn(self, who: int) -> None:
        self.require_turn(who)
        self._mark(who, acted=True)

    def skip_turn(self, who: int) -> None:
        self.spend_turn(who)
        for member in self.unit(who):
            self.fighters[member].skipped = True

    def return_turn(self, who: int) -> None:
        self._mark(who, acted=False)

    def _mark(self, who: int, *, acted: bool) -> None:
        for member in self.unit(who):
            self.fighters[member].acted, self.fighters[member].skipped = acted, False
        if (team := self.team_of(who)) and len(team.members) > 1:
            team.acted = acted

    def next_round(self) -> None:
        self.round += 1
        for fighter in self.fighters.values():
            fighter.acted = fighter.skipped = False
        for team in self.teams:
            team.acted = False

    def join(self, who: int, side: int) -> None:
        """Someone who was in it before keeps the turn they had, or had spent, this round."""
        fighter = self.fighters.setdefault(who, Fighter(side))
        fighter.side, fighter.out, fighter.yielded = side, False, False

    def leave_team(self, who: int) -> None:
        if team := self.team_of(who):
            team.members.remove(who)
            self.teams = [each for each in self.teams if each.members]

    def take_out(self, who: int) -> None:
        self.leave_team(who)
        self.fighters[who].out = True

    def remove(self, who: int) -> None:
        self.leave_team(who)
        del self.fighters[who]


AnyFight = Fight[Any]
