"""The GM's approval of an inappropriate cliché, for one roll or for a whole fight."""

from functools import partial
from typing import Annotated

from luktao.games.risus.aliases import Ctx, Hero
from luktao.games.risus.slots import FightersCliche, in_the_fight
from luktao.play import cast, fights, waits
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import Switch
from luktao.slots.characters import one_of
from luktao.table.actions import Choice, action
from luktao.telling.phrases import about, phrase
from luktao_rules.refusal import Refusal
from luktao_rules.risus.exchanges import INAPPROPRIATE_DAMAGE
from luktao_rules.risus.rolling import Move
from luktao_rules.risus.scene import Fight

commands = Commands("risus")


def _moves_in_play(ctx: Ctx) -> list[tuple[str, int, Move]]:
    """Each move chosen but not yet rolled, with a key for the occasion and whose it is."""
    chosen = [(f"{e.id}", who, move) for e in ctx.scene.exchanges for who, move in e.moves.items()]
    for team in ctx.scene.fight.teams if ctx.scene.fight else ():
        chosen += [(f"{team.id}", who, team.picks[who]) for who in team.members]
    return chosen


def current_waits(ctx: Ctx) -> list[Wait]:
    found = []
    for occasion, who, move in _moves_in_play(ctx):
        if move.fit == "asked":
            hero, key = ctx[who], f"fit {occasion} {who}"
            name = phrase(hero, about(hero, f" ({move.cliche})"))
            moves = partial(_verdict_moves, ctx, hero, key)
            verdict = action("judge_fit", occasion=occasion, hero=hero)
            found.append(Wait(key, "risus.wait.inappropriate", name, [hero], moves, verdict, True))
    return found


def _verdict_moves(ctx: Ctx, hero: Hero, key: str) -> list[Choice]:
    choices = waits.verdict_moves(ctx, key)
    if ctx.scene.fight and ctx.scene.fight.stands(hero.id):
        choices.append(ctx.button("risus.button.ok_fight", "ok", wait=key, whole_fight=True))
    return choices


@commands.add("judge_fit")
def judge_fit(
    ctx: Ctx, occasion: str, hero: Hero, approved: bool = False, whole_fight: bool = False
) -> None:
    (move,) = (move for *key, move in _moves_in_play(ctx) if key == [occasion, hero.id])
    fight = ctx.scene.fight
    if approved and whole_fight and fight and hero.id in fight.fighters:
        _mark(ctx, fight, hero, move.cliche, inappropriate=True)
    else:
        move.fit = "inappropriate" if approved else "ordinary"
        message = "risus.fit.approved" if approved else "risus.fit.ordinary"
        ctx.tell(message, name=hero, cliche=about(hero, move.cliche))


@commands.add("mark", "gm", gm=True, needs=fights.in_a_fight)
def mark(
    ctx: Ctx,
    hero: Annotated[Hero | None, one_of(in_the_fight)] = None,
    cliche: FightersCliche = "",
    off: Switch = False,
) -> None:
    fighters = [each for each in ctx.characters(in_the_fight(ctx.view)) if hero in (None, each)]
    owners = [each for each in fighters if each.sheet.find(cliche)]
    if len(owners) != 1:
        raise Refusal("risus.fit.usage")
    _mark(ctx, fight := fights.running(ctx.scene), owners[0], cliche, inappropriate=not off)
    if not off:
        _offer_it_for_the_last_win(ctx, fight, owners[0])


def _offer_it_for_the_last_win(ctx: Ctx, fight: Fight, hero: Hero) -> None:
    """A GM often rules only on seeing the roll. Whether it was such a win is theirs to judge."""
    rival = ctx.view.figure(fight.conditions[hero.id].rival)
    sheet = ctx.view.sheet(rival) if rival and fight.stands(rival.id) else None
    hurt = [each.name for each in sheet.cliches if each.lost] if sheet else []
    if rival and hurt:
        more = INAPPROPRIATE_DAMAGE - 1
        harm = action("hurt", targets=cast.targets_of([rival]), dice=more)
        label = ctx.t("risus.button.last_roll_too", name=rival.name, dice=more)
        ctx.offer(Choice(label, harm if hurt[1:] else harm.filled(cliche=hurt[0]), ctx.user))


def _mark(ctx: Ctx, fight: Fight, hero: Hero, cliche: str, *, inappropriate: bool) -> None:
    condition = fight.conditions[hero.id]
    condition.inappropriate = [each for each in condition.inappropriate if each != cliche]
    condition.inappropriate += [cliche] if inappropriate else []
    for _, who, move in _moves_in_play(ctx):
        if (who, move.cliche) == (hero.id, cliche):
            move.fit = "inappropriate" if inappropriate else "ordinary"
    message = "risus.fit.whole_fight" if inappropriate else "risus.fit.ordinary"
    ctx.tell(message, name=hero, cliche=about(hero, cliche))
