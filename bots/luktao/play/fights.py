"""A fight's course in any system: whose turn it is, the next round, and the end."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Protocol, TypeVar

from msgspec.structs import replace

from luktao.play import cast, checks, effects, stage, usables
from luktao.play.context import AnyContext, Context
from luktao.play.game_view import AnyView
from luktao.play.pauses import Blocked
from luktao.play.wait import TURN, Wait
from luktao.reading.slots import NothingToActOn
from luktao.table.actions import Choice, action
from luktao.table.facts import Text, Told
from luktao.table.figure import Figure
from luktao.table.game import Character, SceneT, SheetT
from luktao.table.table import Table
from luktao.telling.phrases import as_text, inside, joined, listed
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

FightT = TypeVar("FightT", covariant=True)

_FIGHT = "fight "
_MEMBERS_NAMED = 3


class _Scene(Protocol[FightT]):
    @property
    def fight(self) -> FightT | None: ...


def running(scene: _Scene[FightT]) -> FightT:
    if scene.fight is None:
        raise NothingToActOn("fight.none")
    return scene.fight


def in_a_fight(view: AnyView) -> None:
    running(view.scene)


def standing(view: AnyView) -> list[Figure]:
    return [view[who] for who in view.scene.fight.standing()]


def fighters(view: AnyView) -> list[Figure]:
    """Those still standing whom the speaker plays, the likeliest first."""
    fight: AnyFight = running(view.scene)
    mine = [each for each in view.playable if each.id in fight.fighters]
    if not mine:
        raise NothingToActOn("fight.you_are_not_in_it")
    if still_up := [each for each in mine if fight.stands(each.id)]:
        return still_up
    if (hero := mine[0]).npc or not fight.has_left(hero.id):
        raise Refusal("fight.is_out", name=hero.name)
    way_back = Choice(view.t("button.back_in", name=hero.name), action("enter", heroes=[hero]))
    raise Blocked("fight.has_left", replace(way_back, wait=fight_key(fight)), name=hero.name)


def teaming(
    ctx: Context[SheetT, SceneT], named: list[Character[SheetT]]
) -> list[Character[SheetT]]:
    """Whom `/team` moves. A GM who names only players' characters means those, and no NPC."""
    mine, fight = my_fighters(ctx), running(ctx.scene)
    are_foes = all(fight.opposed(theirs.id, each.id) for theirs in named for each in mine)
    if not (named and ctx.is_gm and not ctx.step.actor and are_foes):
        return mine
    if not named[1:] and fight.team_of(named[0].id):
        line = ctx.t.command("team", ctx[next(iter(fight.allies(named[0].id)), named[0].id)].name)
        raise Refusal("character.say_whose", line=line)
    return named


def call_to_join(ctx: AnyContext, team: list[int], named: Iterable[Figure]) -> None:
    """Notify the players who were named for a team, since only they can join it."""
    allies = set(ctx.scene.fight.allies(team[0])) - set(team)
    if invited := [each for each in named if each.id in allies and each.owner]:
        ctx.say("team.invited", names=listed(invited))
        ctx.page.calls += [each.owner for each in invited]


def my_fighters(ctx: Context[SheetT, SceneT]) -> list[Character[SheetT]]:
    return ctx.characters(fighters(ctx.view))


def next_to_act(
    ctx: Context[SheetT, SceneT], among: list[Character[SheetT]] | None = None
) -> Character[SheetT]:
    """Who the speaker's turn belongs to: for the GM, the next NPC yet to act."""
    mine = among or my_fighters(ctx)
    fight: AnyFight = ctx.scene.fight
    return max(mine, key=lambda each: (fight.has_turn(each.id), fight.may_act(each.id)))


def attacker(
    ctx: Context[SheetT, SceneT],
    target: Figure | None,
    other: Figure | None,
    suits: Callable[[Character[SheetT]], object],
) -> Character[SheetT]:
    """The speaker's fighter who attacks: `other` if it is theirs, or else one that `suits`."""
    fight: AnyFight = ctx.scene.fight
    mine = my_fighters(ctx)
    if (mine[1:] or mine[0].npc) and (named := [each for each in mine if each is other]):
        mine = named
    elif other and not target:
        fight.require_enemy(mine[0].id, other.id)
    if target:
        fight.require_standing(target.id)
        mine = [each for each in mine if fight.opposed(each.id, target.id)] or mine
    hero = next_to_act(ctx, list(filter(suits, mine)) or mine)
    fight.require_turn(hero.id)
    return hero


def only_foe(ctx: Context[SheetT, SceneT], who: int) -> Character[SheetT] | None:
    """The one enemy left, if there is just one, so that it need not be named."""
    foes = targets(ctx.scene.fight, who)
    return ctx[foes[0]] if len(foes) == 1 else None


def targets(fight: AnyFight, who: int) -> list[int]:
    """One member of each unit that someone could attack."""
    return [unit[0] for unit in fight.enemy_units(who)]


def unit_name(view: AnyView, unit: list[int]) -> Text:
    """A team of three or more is named after its leader, and any other after its members."""
    if len(unit) == 1:
        return as_text(view[unit[0]])
    leader = view.system.combat.leader(view, unit)
    members = [view[who] for who in sorted(unit, key=lambda who: who != leader)]
    if leader is not None and len(unit) > 2:
        names = as_text(members[0])
    else:
        names = joined("+", [*members[:_MEMBERS_NAMED], *["…"] * (len(unit) > _MEMBERS_NAMED)])
    return inside(lambda names: view.t("team.name", names=names), names)


def move(who: Iterable[int], label: str, command: str, /, **slots: object) -> Choice:
    """A button for whoever plays one of these characters. `label` is already worded."""
    return Choice(label, action(command, **slots), characters=tuple(who))


def for_characters(who: Iterable[int], choices: Iterable[Choice]) -> list[Choice]:
    return [replace(choice, user="", characters=tuple(who)) for choice in choices]


def while_waiting(key: str, choices: Iterable[Choice]) -> list[Choice]:
    """The same buttons, good only for as long as that wait lasts."""
    return [replace(choice, wait=key) for choice in choices]


def this_turn(fight: AnyFight, who: int, choices: list[Choice]) -> list[Choice]:
    """The same buttons, good only until that fighter's turn is spent, if it has one."""
    return (
        while_waiting(_turn_key(fight, fight.unit(who)), choices)
        if fight.has_turn(who)
        else choices
    )


def pass_turn(ctx: AnyContext, unit: list[int]) -> None:
    fight: AnyFight = running(ctx.scene)
    if unit[0] in ctx.step.played_for and not ctx.system.combat.one_at_a_time:
        fight.skip_turn(unit[0])
    else:
        fight.spend_turn(unit[0])
    page = ctx.page
    if just_passed(ctx):
        del page.lines[-1], page.facts[-1]
    else:
        page.passers.clear()
    page.passers.append(unit_name(ctx.view, unit))
    ctx.tell(ctx.system.combat.pass_message, names=listed(page.passers), count=len(page.passers))


def just_passed(ctx: AnyContext) -> bool:
    passed = ctx.system.combat.pass_message
    return any(isinstance(each, Told) and each.message == passed for each in ctx.page.facts[-1:])


def _turn_key(fight: AnyFight, unit: list[int]) -> str:
    return f"turn {fight.id} {fight.round} {unit[0]}"


def fight_key(fight: AnyFight) -> str:
    return f"{_FIGHT}{fight.id}"


def any_going_on(table: Table) -> bool:
    """Whether any scene has a fight, told from the prompts so that the game need not be decoded."""
    return any(key.startswith(_FIGHT) for key in table.prompts)


def turn_waits(ctx: AnyContext) -> list[Wait]:
    fight: AnyFight | None = ctx.scene.fight
    if fight is None or len(fight.sides_left()) < 2:
        return []
    view, is_held_up = ctx.view, partial(ctx.system.combat.is_held_up, ctx.scene)
    return [Wait(fight_key(fight), TURN)] + [
        Wait(
            _turn_key(fight, unit),
            TURN,
            unit_name(view, unit),
            [ctx[who] for who in unit],
            partial(_turn_moves, view, unit),
            None if is_held_up(unit) else action("play_turn", unit=unit),
        )
        for unit in fight.yet_to_act()
    ]


def shared_moves(view: AnyView, turns: list[Wait]) -> list[Choice]:
    """For each side, the buttons that its players share."""
    fight: AnyFight = view.scene.fight
    sides: dict[int, list[list[int]]] = {}
    for unit in ([each.id for each in wait.characters] for wait in turns):
        sides.setdefault(fight.fighters[unit[0]].side, []).append(unit)
    shared = (view.system.combat.shared_moves(view, units) for units in sides.values())
    return while_waiting(fight_key(fight), chain.from_iterable(shared))


def _turn_moves(view: AnyView, unit: list[int]) -> list[Choice]:
    likeliest, *others = view.system.combat.turn_moves(view, unit)
    return [likeliest, *others[:1], *usables.turn_buttons(view, unit), *others[1:]]


def tidy(ctx: AnyContext) -> None:
    checks.close_those_done(ctx)
    ctx.system.tidy(ctx)


def move_on(ctx: AnyContext) -> None:
    """After any change: drop who is gone, then end the fight or the round if it is over."""
    tidy(ctx)
    fight: AnyFight | None = ctx.scene.fight
    if fight is None or ctx.system.combat.is_mid_exchange(ctx.scene):
        return
    if len(fight.sides_left()) < 2:
        end(ctx, fight.standing())
    elif not any(map(fight.has_turn, fight.fighters)):
        effects.round_ended(ctx)
        fight.next_round()
        ctx.system.combat.round_began(ctx)
        if ctx.scene.fight:
            ctx.tell("fight.round", round=fight.round)
            ctx.system.tidy(ctx)


def party_here(ctx: AnyContext) -> cast.Targets:
    return cast.targets_of([e for e in stage.party(ctx.view) if stage.is_here(ctx.view, e)])


def offer_healing(ctx: AnyContext) -> None:
    """Give the GM a button for it, if a player's character has lost anything in the fight."""
    players = (ctx[who] for who in ctx.scene.fight.fighters if not ctx[who].npc)
    if any(any(ctx.system.powers.missing(each.sheet).values()) for each in players):
        ctx.offer(ctx.button("button.heal_everyone", "heal", targets=party_here(ctx)))


def end(ctx: AnyContext, winners: list[int]) -> None:
    if winners:
        ctx.tell("fight.won", names=ctx.names(winners))
    else:
        ctx.tell(ctx.system.combat.undecided_message)
    effects.fight_ended(ctx)
    ctx.system.combat.ended(ctx, winners)
    fight, ctx.scene.fight = ctx.scene.fight, None
    stage.after_a_fight(ctx, fight)
