"""Attacks, contests and their answers."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from luktao.games.risus import menus, options, wording
from luktao.games.risus.aliases import Ctx, Hero
from luktao.games.risus.slots import attacked, unanswered
from luktao.games.risus.wishes import ANY, FighterWish, Wish, wish_of
from luktao.play import cast, fights, orders
from luktao.play.pauses import Question
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Switch
from luktao.slots.attacks import Attacker, Foe
from luktao.slots.characters import Rivals, one_of
from luktao.table.actions import action
from luktao.telling.phrases import as_text
from luktao_rules.refusal import Refusal
from luktao_rules.risus import aftermath, exchanges, teams
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.scene import Exchange, Fight, Sheets

commands = Commands("risus")


@commands.add("attack", "play", needs=fights.fighters, fillers=("vs", "attack"))
def attack(
    ctx: Ctx,
    target: Foe = None,
    using: FighterWish = ANY,
    other: Attacker = None,
    choose: Switch = False,
    says: Says = "",
    shared_in_round: int = 0,
) -> Question | None:
    """A button that players share lasts one round, and rolls the tapper's best cliché."""
    fight, scene, view = fights.running(ctx.scene), ctx.scene, ctx.view
    if shared_in_round not in (0, fight.round):
        raise Refusal("tap.stale")
    hero = fights.attacker(
        ctx, target, other, lambda e: using.suits(e) and not scene.exchange_of(e.id)
    )
    unit, turn = fight.unit(hero.id), partial(fights.this_turn, fight, hero.id)
    # The narration may be a mistyped target, so nothing is rolled on its strength alone.
    will_ask = choose or not (unit[1:] or using.cliche_of(view, hero))
    if not target and (other or will_ask or using != ANY or not says):
        target = fights.only_foe(ctx, hero.id)
    if not target:
        free = menus.free_targets(view, fight, hero.id)
        choices = menus.target_choices(view, unit, free, ctx.step.action)
        return Question("fight.attack_whom", turn(choices), name=hero)
    exchanges.require_free(scene, Exchange(0, hero.id, target.id))
    using = Wish(_best(hero).cliche) if shared_in_round and not unit[1:] else using
    cliche = NO_CLICHE if unit[1:] else None if choose else using.cliche_of(view, hero)
    if cliche is None:
        again = ctx.step.action.filled(target=target, choose=False)
        choices = menus.ways_to_roll(view, hero, again, using)
        message = "risus.which_unlikely" if using.inappropriate else "risus.which_cliche"
        return Question(message, turn(choices), name=hero)
    exchange = Exchange(ctx.game.next_id(), hero.id, target.id)
    exchanges.begin(scene, exchange)
    if unit[1:]:
        boost_if_asked(ctx, fight, hero, using)
    else:
        exchanges.choose(scene, ctx.sheets, exchange, hero.id, using.move(ctx, hero, cliche))
    _roll_or_announce(ctx, exchange, hero, says)
    return None


def play_turn(ctx: Ctx, unit: list[int]) -> bool:
    """Attack for someone who is away, if they have left a standing order to."""
    fight, scene = fights.running(ctx.scene), ctx.scene
    if not (hero := next((ctx[who] for who in unit if ctx[who].attacks), None)):
        return False
    units = [fight.unit(who) for who in menus.free_targets(ctx.view, fight, unit[0])]
    units = [each for each in units if not any(map(scene.exchange_of, each))]
    if not (hero.attacks and units) or menus.is_busy(ctx.view, fight, unit):
        return False
    exchange = Exchange(ctx.game.next_id(), hero.id, orders.target(ctx, hero, units))
    exchanges.begin(scene, exchange)
    if not unit[1:]:
        named = hero.sheet.find(hero.attacks.using)
        move = Move(named.name) if named and named.dice else _best(hero)
        exchanges.choose(scene, ctx.sheets, exchange, hero.id, move)
    _roll_or_announce(ctx, exchange, hero, "")
    return True


def boost_if_asked(ctx: Ctx, fight: Fight, hero: Hero, wish: Wish) -> None:
    picked = teams.team_of(fight, hero.id).picks[hero.id].cliche
    if wish.cliche is not None and wish.cliche_of(ctx.view, hero) != picked:
        rating = wording.rating(ctx, hero.id, picked)
        raise Refusal("risus.team.cliche_fixed", name=hero.name, cliche=rating.text)
    if wish.is_boosted:
        teams.boost(fight, ctx.sheets, hero.id, wish.move(ctx, hero, picked))


@commands.add("contest", "play", needs=cast.anyone, fillers=("vs",))
def contest(
    ctx: Ctx,
    rivals: Rivals,
    using: Annotated[Wish, wish_of(lambda view: view.playable)] = ANY,
    says: Says = "",
) -> Question | None:
    hero, target = cast.challenger(ctx, rivals), rivals[-1]
    if isinstance(hero, Question):
        return hero
    exchanges.require_free(ctx.scene, Exchange(0, hero.id, target.id, contest=True))
    if (cliche := using.cliche_of(ctx.view, hero)) is None:
        choices = menus.ways_to_roll(ctx.view, hero, ctx.step.action, using)
        return Question("risus.which_cliche", cast.for_its_mover(ctx, hero, choices), name=hero)
    cast.meet(ctx, hero, target)
    exchange = Exchange(ctx.game.next_id(), hero.id, target.id, contest=True)
    exchanges.begin(ctx.scene, exchange)
    exchanges.choose(ctx.scene, ctx.sheets, exchange, hero.id, using.move(ctx, hero, cliche))
    _roll_or_announce(ctx, exchange, hero, says)
    return None


@commands.add("defend", "play", needs=attacked)
def defend(
    ctx: Ctx,
    using: Annotated[Wish, wish_of(attacked)] = ANY,
    hero: Annotated[Hero | None, one_of(attacked, exact=True)] = None,
    says: Says = "",
) -> Question | None:
    awaited = ctx.characters(attacked(ctx.view))
    if hero and hero not in awaited:
        raise Refusal("wait.not_awaited", name=hero.name)
    hero = hero or next(filter(using.suits, awaited), awaited[0])
    if (cliche := using.cliche_of(ctx.view, hero)) is None:
        key = _defence_key(unanswered(ctx.scene)[hero.id])
        choices = menus.ways_to_roll(ctx.view, hero, ctx.step.action, using)
        return Question("risus.which_cliche", fights.while_waiting(key, choices), name=hero)
    answer(ctx, hero, using.move(ctx, hero, cliche), says)
    return None


@commands.add("defend_with_the_best")
def defend_with_the_best(ctx: Ctx, hero: Hero) -> None:
    answer(ctx, hero, _best(hero))


def answer(ctx: Ctx, hero: Hero, move: Move, says: str = "") -> None:
    exchange = unanswered(ctx.scene)[hero.id]
    exchanges.choose(ctx.scene, ctx.sheets, exchange, hero.id, move)
    _roll_or_announce(ctx, exchange, hero, says)


def _roll_or_announce(ctx: Ctx, exchange: Exchange, hero: Hero, says: str) -> None:
    cast.acts(ctx, hero)
    _answer_for_those_who_need_not_be_asked(ctx)
    if exchanges.is_ready(ctx.scene, ctx.sheets, exchange):
        _roll(ctx, exchange, says)
        return
    attacker, defender = (
        fights.unit_name(
            ctx.view, team.members if (team := ctx.scene.team(exchange, who)) else [who]
        )
        for who in (exchange.attacker, exchange.defender)
    )
    move = exchange.moves.get(hero.id)
    chosen = wording.move_text(ctx, hero.id, move) if move else ctx.t("risus.team.together")
    if hero.id == exchange.defender:
        ctx.tell("risus.defend.declared", name=defender, move=chosen)
    else:
        message = "risus.contest.declared" if exchange.contest else "risus.attack.declared"
        ctx.tell(message, attacker=attacker, defender=defender, move=chosen)
    ctx.narrate(says)


def _roll(ctx: Ctx, exchange: Exchange, says: str = "") -> None:
    clash = exchanges.resolve(ctx.scene, ctx.sheets, exchange, ctx.die, options.scoring(ctx.view))
    for who in clash.attack | clash.defence:
        ctx[who].played = True
        if (fight := ctx.scene.fight) and who in fight.conditions and not exchange.contest:
            rival = exchange.defender if who in clash.attack else exchange.attacker
            fight.conditions[who].rival = rival
    wording.tell_clash(ctx, clash, says)


def _answer_for_those_who_need_not_be_asked(ctx: Ctx) -> None:
    for who, exchange in unanswered(ctx.scene).items():
        sheet = ctx[who].sheet
        usable = [each.name for each in sheet.usable()]
        if sheet.defends_with in usable:
            exchanges.choose(ctx.scene, ctx.sheets, exchange, who, Move(sheet.defends_with))
        elif ctx[who].npc and len(usable) < 2:
            exchanges.choose(ctx.scene, ctx.sheets, exchange, who, _best(ctx[who]))


def _best(hero: Hero) -> Move:
    return Move(next((each.name for each in hero.sheet.usable()), NO_CLICHE))


def _review(ctx: Ctx, sheets: Sheets) -> None:
    for each in aftermath.review(ctx.scene, sheets, lambda who: ctx.view.fight_of(who) is None):
        wording.tell_consequence(ctx, each)


def withdraw(ctx: Ctx, leavers: Sequence[int], *, beaten: bool = False) -> None:
    """A leader who leaves unbeaten has not fallen, so the team gets another and loses no dice."""
    fight = fights.running(ctx.scene)
    for team in () if beaten else fight.teams:
        rest = replace(team, members=[who for who in team.members if who not in leavers])
        if team.leader in leavers:
            team.leader = teams.highest(fight, ctx.sheets, rest)[0] if rest.members else 0
    _review(ctx, {who: sheet for who, sheet in ctx.sheets.items() if who not in leavers})


def carry_on(ctx: Ctx) -> None:
    """Take the fallen out, and roll each exchange that nothing holds up any more."""
    scene, sheets = ctx.scene, ctx.sheets
    while True:
        _review(ctx, sheets)
        if fight := scene.fight:
            for team in fight.teams:
                # Three identical bandits do not need the GM to elect one of them.
                if all(ctx[who].npc for who in team.members) and not teams.leader(
                    fight, sheets, team
                ):
                    team.leader = teams.highest(fight, sheets, team)[0]
        _answer_for_those_who_need_not_be_asked(ctx)
        ready = (each for each in scene.exchanges if exchanges.is_ready(scene, sheets, each))
        if (exchange := next(ready, None)) is None:
            return
        _roll(ctx, exchange)


def _defence_key(exchange: Exchange) -> str:
    return f"defend {exchange.id} {exchange.defender}"


def current_waits(ctx: Ctx) -> list[Wait]:
    return [
        Wait(
            _defence_key(exchange),
            "wait.contest" if exchange.contest else "wait.defence",
            as_text(ctx[who]),
            [ctx[who]],
            partial(menus.ways_to_roll, ctx.view, ctx[who], action("defend")),
            action("defend_with_the_best", hero=who),
        )
        for who, exchange in unanswered(ctx.scene).items()
    ]
