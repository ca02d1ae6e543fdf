"""A fight's course in any system: whose turn it is, the next round, and the end."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic

from msgspec.structs import replace

from luktao.engine import cast
from luktao.engine.context import AnyContext, Context
from luktao.engine.signals import Ask
from luktao.engine.system import TURN, Wait
from luktao.table.game import Character, SceneT, SheetT
from luktao.table.records import Choice
from luktao.text.args import Args
from luktao.text.fold import listed
from luktao.text.terms import Folded, Names
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.turns import AnyFight

_PASSED = "fight.passed"


def running(ctx: AnyContext) -> AnyFight:
    fight: AnyFight | None = ctx.scene.fight
    if fight is None:
        raise NothingToActOn("fight.none")
    return fight


def running_or_offered(ctx: AnyContext) -> AnyFight:
    """An attack on someone who is really there is no emote, so it gets an answer."""
    if ctx.scene.fight is None:
        named = Names(cast.by_name(ctx), exact=True)
        Args(ctx.args.text).read(named)
        if named:
            ctx.args.accept()
            raise Ask("fight.none", [ctx.button("button.fight", "fight")])
    return running(ctx)


def my_fighters(ctx: Context[SheetT, SceneT]) -> list[Character[SheetT]]:
    """Those still standing whom the speaker plays, the likeliest first."""
    fight = running(ctx)
    mine = [each for each in cast.playable(ctx) if each.id in fight.fighters]
    if not mine:
        raise NothingToActOn("fight.you_are_not_in_it")
    standing = [each for each in mine if fight.stands(each.id)]
    if not standing:
        raise Refusal("fight.is_out", name=mine[0].name)
    return standing


def next_to_act(
    ctx: Context[SheetT, SceneT], among: list[Character[SheetT]] | None = None
) -> Character[SheetT]:
    """Who the speaker's turn belongs to: for the GM, the next NPC yet to act."""
    mine = among or my_fighters(ctx)
    return next((each for each in mine if running(ctx).has_turn(each.id)), mine[0])


class Aim(Generic[SheetT]):
    """Who attacks whom. Read `target` before a game's own terms, and `other` after them."""

    def __init__(self, ctx: Context[SheetT, Any]) -> None:
        self.ctx = ctx
        self.fight = running(ctx)
        self.mine = my_fighters(ctx)
        one_a_side = {self.fight.fighters[each.id].side: each.id for each in self.mine}
        foes = {foe: ctx[foe] for who in one_a_side.values() for foe in self.fight.enemies(who)}
        self.target = Names(cast.by_name(ctx, foes.values()))
        self.other = Names(cast.by_name(ctx), exact=True)
        # From a fighter, `/โจมตีโจรอย่างแรง` is no emote: it gets buttons, if not an attack.
        if self.target.matches(Folded(ctx.args.text.split(maxsplit=1)[:1]), 0):
            ctx.args.first_chunk_understood = True

    def attacker(self, suits: Callable[[Character[SheetT]], object] = bool) -> Character[SheetT]:
        """Of several that the speaker plays, one that `suits` what was typed."""
        mine, target = self.mine, self.target.value
        if self.other.value in mine and len(mine) > 1:
            mine = [each for each in mine if each is self.other.value]
        elif self.other.value and not target:
            self.fight.require_enemy(mine[0].id, self.other.value.id)
        if target:
            mine = [each for each in mine if self.fight.opposed(each.id, target.id)] or mine
        attacker = next_to_act(self.ctx, list(filter(suits, mine)) or mine)
        if not self.fight.has_turn(attacker.id):
            raise Refusal("fight.already_acted", name=attacker.name)
        return attacker

    def defender(self, attacker: Character[SheetT]) -> Character[SheetT] | None:
        """An only enemy need not be named, unless something unknown stands in its place."""
        args, foes = self.ctx.args, targets(self.fight, attacker.id)
        if not self.target and len(foes) == 1 and (args.names_something or not args.unread):
            return self.ctx[foes[0]]
        return self.target.value


def targets(fight: AnyFight, who: int) -> list[int]:
    """One member of each unit that someone could attack."""
    return [unit[0] for unit in fight.units() if fight.opposed(who, unit[0])]


def unit_name(ctx: AnyContext, unit: list[int]) -> str:
    if len(unit) == 1:
        return ctx[unit[0]].name
    named = unit if len(unit) == 2 else unit[:1]
    return ctx.t("team.name", names="+".join(ctx[who].name for who in named))


def move(ctx: AnyContext, who: list[int], label: str, command: str, *arguments: object) -> Choice:
    """A button for whoever plays one of these characters. `label` is already worded."""
    return Choice(label, ctx.t.command(command, *arguments), characters=tuple(who))


def while_waiting(key: str, choices: list[Choice]) -> list[Choice]:
    """The same buttons, good only for as long as that wait lasts."""
    return [replace(choice, wait=key) for choice in choices]


def pass_turn(ctx: AnyContext, unit: list[int]) -> None:
    running(ctx).spend_turn(unit[0])
    page = ctx.page
    if just_passed(ctx):
        del page.lines[-1], page.told[-1]
    else:
        page.passers.clear()
    page.passers.append(unit_name(ctx, unit))
    ctx.tell(_PASSED, names=listed(page.passers), count=len(page.passers))


def just_passed(ctx: AnyContext) -> bool:
    page = ctx.page
    return bool(page.told) and page.told[-1].message == _PASSED


def turn_key(fight: AnyFight, unit: list[int]) -> str:
    return f"turn {fight.id} {fight.round} {unit[0]}"


def fight_key(fight: AnyFight) -> str:
    return f"fight {fight.id}"


def turn_waits(ctx: AnyContext) -> list[Wait]:
    fight: AnyFight | None = ctx.scene.fight
    if fight is None or len(fight.sides_left()) < 2:
        return []
    return [Wait(fight_key(fight), TURN, "", [], list)] + [
        Wait(
            turn_key(fight, unit),
            TURN,
            unit_name(ctx, unit),
            [ctx[who] for who in unit],
            partial(ctx.system.turn_moves, ctx, unit),
            partial(ctx.system.play_turn, ctx, unit),
        )
        for unit in fight.yet_to_act()
    ]


def move_on(ctx: AnyContext) -> None:
    """After any change: drop who is gone, then end the fight or the round if it is over."""
    ctx.system.tidy(ctx)
    fight: AnyFight | None = ctx.scene.fight
    if fight is None or ctx.system.mid_exchange(ctx):
        return
    if len(fight.sides_left()) < 2:
        end(ctx, fight.standing())
    elif not any(map(fight.has_turn, fight.fighters)):
        fight.next_round()
        ctx.system.round_began(ctx)
        if ctx.scene.fight:
            ctx.tell("fight.round", round=fight.round)


def end(ctx: AnyContext, winners: list[int]) -> None:
    if winners:
        ctx.tell("fight.won", names=ctx.names(winners))
    else:
        ctx.tell("fight.undecided")
    ctx.system.fight_ended(ctx, winners)
    ctx.scene.fight = None
