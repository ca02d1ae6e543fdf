"""Attacks, contests and their answers."""

from functools import partial

from luktao.engine import cast, fights, waiting
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.engine.system import Wait
from luktao.games.risus import menus, views
from luktao.games.risus.options import Options, cliche_names
from luktao.games.risus.views import Ctx, Hero
from luktao.table.records import Choice
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.risus import aftermath, exchanges, teams
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.scene import Exchange, Fight

feature = Feature("help.risus")


def running(ctx: Ctx) -> Fight:
    fight = fights.running(ctx)
    assert isinstance(fight, Fight)
    return fight


@feature.command("attack", "play", applies=fights.running_or_offered)
def attack(ctx: Ctx) -> None:
    fight, aim = running(ctx), fights.Aim(ctx)
    options, choose = Options(ctx, aim.mine), Flag("choose")
    narration = ctx.args.read(aim.target, *options.terms, aim.other, choose)
    hero = aim.attacker(lambda each: options.suits(each) and not ctx.scene.exchange_of(each.id))
    target, unit = aim.defender(hero), fight.unit(hero.id)
    turn = partial(fights.while_waiting, fights.turn_key(fight, unit))
    if target is None:
        free = menus.free_targets(ctx, fight, hero.id)
        choices = menus.target_choices(ctx, fight, unit, free, ctx.args.understood)
        raise Ask("fight.attack_whom", turn(choices), name=hero.name)
    exchange = Exchange(ctx.game.next_id(), hero.id, target.id)
    exchanges.begin(ctx.scene, exchange)
    if len(unit) > 1:
        boost_if_asked(ctx, fight, hero, options)
    else:
        cliche = options.chosen(hero)
        if cliche is None or choose:
            choices = _ways(ctx, hero, options, "attack", target.name)
            raise Ask("risus.which_cliche", turn(choices), name=hero.name)
        exchanges.choose(ctx.scene, ctx.sheets, exchange, hero.id, options.move(cliche))
    _roll_or_announce(ctx, exchange, hero, narration)


def _ways(ctx: Ctx, hero: Hero, options: Options, command: str, *before: str) -> list[Choice]:
    """Buttons for the cliché that a command lacked, keeping the options that it had."""
    if not any(options.boosts):
        return menus.ways_to_roll(ctx, hero, command, *before)
    move = options.move(NO_CLICHE)
    words = [f"{ctx.t.option('pump')} {move.pump}"] if move.pump else []
    words += map(str, move.gear)
    flags = {"lucky": move.lucky, "half": move.half, "inappropriate": options.inappropriate}
    words += [ctx.t.option(word) for word, given in flags.items() if given]
    return menus.cliches(ctx, hero, command, *before, after=" ".join(words))


def boost_if_asked(ctx: Ctx, fight: Fight, hero: Hero, options: Options) -> None:
    picked = teams.team_of(fight, hero.id).picks[hero.id].cliche
    if (options.cliche or options.none) and options.chosen(hero) != picked:
        rating = views.rating(ctx, hero.id, picked)
        raise Refusal("risus.team.cliche_fixed", name=hero.name, cliche=rating)
    if any(options.boosts):
        teams.boost(fight, ctx.sheets, hero.id, options.move(picked))


@feature.command("contest", "play", applies=cast.anyone)
def contest(ctx: Ctx) -> None:
    named = cast.contest_names(ctx)
    options = Options(ctx, cast.playable(ctx))
    narration = ctx.args.read(named, *options.terms, Flag("vs"))
    hero, target = cast.contestants(ctx, named.values)
    exchange = Exchange(ctx.game.next_id(), hero.id, target.id, contest=True)
    exchanges.begin(ctx.scene, exchange)
    cliche = options.chosen(hero)
    if cliche is None:
        choices = _ways(ctx, hero, options, "contest", target.name)
        raise Ask("risus.which_cliche", choices, name=hero.name)
    exchanges.choose(ctx.scene, ctx.sheets, exchange, hero.id, options.move(cliche))
    _roll_or_announce(ctx, exchange, hero, narration)


def _unanswered(ctx: Ctx) -> dict[int, Exchange]:
    return {
        each.defender: each
        for each in ctx.scene.exchanges
        if each.defender not in each.moves and not ctx.scene.team(each, each.defender)
    }


def awaited_defenders(ctx: Ctx) -> list[Hero]:
    """Those whom the speaker plays, in the order that they were attacked."""
    heroes = [ctx[who] for who in _unanswered(ctx)]
    if ctx.step.acting:
        return [each for each in heroes if each.id == ctx.step.acting]
    return [each for each in heroes if ctx.user and cast.player_of(ctx, each) == ctx.user]


@feature.command("defend", "play")
def defend(ctx: Ctx) -> None:
    awaited = awaited_defenders(ctx)
    if not awaited:
        raise NothingToActOn("risus.defend.not_attacked")
    options, named = Options(ctx, awaited), Names(cast.by_name(ctx, awaited), exact=True)
    narration = ctx.args.read(*options.terms, named)
    hero = named.value or next(filter(options.suits, awaited))
    cliche = options.chosen(hero)
    if cliche is None:
        key = _defence_key(_unanswered(ctx)[hero.id])
        choices = fights.while_waiting(key, _ways(ctx, hero, options, "defend"))
        raise Ask("risus.which_cliche", choices, name=hero.name)
    answer(ctx, hero, options.move(cliche), narration)


def answer(ctx: Ctx, hero: Hero, move: Move, narration: str = "") -> None:
    exchange = _unanswered(ctx)[hero.id]
    exchanges.choose(ctx.scene, ctx.sheets, exchange, hero.id, move)
    _roll_or_announce(ctx, exchange, hero, narration)


def _roll_or_announce(ctx: Ctx, exchange: Exchange, hero: Hero, narration: str) -> None:
    cast.acts(ctx, hero)
    _answer_for_those_who_need_not_be_asked(ctx)
    if exchanges.is_ready(ctx.scene, ctx.sheets, exchange):
        _roll(ctx, exchange, narration)
        return
    attacker, defender = (
        fights.unit_name(ctx, team.members if (team := ctx.scene.team(exchange, who)) else [who])
        for who in (exchange.attacker, exchange.defender)
    )
    move = exchange.moves.get(hero.id)
    chosen = views.move_text(ctx, hero.id, move) if move else ctx.t("risus.team.together")
    if hero.id == exchange.defender:
        ctx.tell("risus.defend.declared", name=defender, move=chosen)
    else:
        message = "risus.contest.declared" if exchange.contest else "risus.attack.declared"
        ctx.tell(message, attacker=attacker, defender=defender, move=chosen)
    views.echo(ctx, narration)


def _roll(ctx: Ctx, exchange: Exchange, narration: str = "") -> None:
    clash = exchanges.resolve(ctx.scene, ctx.sheets, exchange, ctx.die)
    for who in clash.attack | clash.defence:
        ctx[who].played = True
    views.tell_clash(ctx, clash, narration)


def _answer_for_those_who_need_not_be_asked(ctx: Ctx) -> None:
    for who, exchange in _unanswered(ctx).items():
        sheet = ctx[who].sheet
        usable = [each.name for each in sheet.usable()]
        if sheet.defends_with in usable:
            exchanges.choose(ctx.scene, ctx.sheets, exchange, who, Move(sheet.defends_with))
        elif ctx[who].npc and len(usable) < 2:
            exchanges.choose(ctx.scene, ctx.sheets, exchange, who, _best(ctx[who]))


def _best(hero: Hero) -> Move:
    return Move(next((each.name for each in hero.sheet.usable()), NO_CLICHE))


def carry_on(ctx: Ctx) -> None:
    """Take the fallen out, and roll each exchange that nothing holds up any more."""
    scene, sheets = ctx.scene, ctx.sheets
    while True:
        for each in aftermath.review(scene, sheets, lambda who: cast.fight_of(ctx, who) is None):
            views.tell_consequence(ctx, each)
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


def _moves_in_play(ctx: Ctx) -> list[tuple[str, int, Move]]:
    """Each move chosen but not yet rolled, with a key for the occasion and whose it is."""
    chosen = [(f"{e.id}", who, move) for e in ctx.scene.exchanges for who, move in e.moves.items()]
    for team in ctx.scene.fight.teams if ctx.scene.fight else ():
        chosen += [(f"{team.id}", who, team.picks[who]) for who in team.members]
    return chosen


def waits(ctx: Ctx) -> list[Wait]:
    found = [
        Wait(
            _defence_key(exchange),
            "wait.contest" if exchange.contest else "wait.defence",
            ctx[who].name,
            [ctx[who]],
            partial(menus.ways_to_roll, ctx, ctx[who], "defend"),
            partial(answer, ctx, ctx[who], _best(ctx[who])),
        )
        for who, exchange in _unanswered(ctx).items()
    ]
    for occasion, who, move in _moves_in_play(ctx):
        if move.fit == "asked":
            name, rule = f"{ctx[who].name} ({move.cliche})", partial(_rule_on, ctx, who, move)
            moves = partial(_verdict_moves, ctx, ctx[who])
            key, kind = f"fit {occasion} {who}", "risus.wait.inappropriate"
            found.append(Wait(key, kind, name, [ctx[who]], moves, partial(rule, False), rule))
    return found


def _verdict_moves(ctx: Ctx, hero: Hero) -> list[Choice]:
    choices = waiting.verdict_moves(ctx, hero.name)
    if ctx.scene.fight and ctx.scene.fight.stands(hero.id):
        choices.append(ctx.button("risus.button.ok_fight", "ok", hero.name, ctx.t.option("fight")))
    return choices


def _rule_on(ctx: Ctx, who: int, move: Move, approved: bool) -> None:
    fight = ctx.scene.fight
    if approved and ctx.step.for_whole_fight and fight and who in fight.fighters:
        _mark(ctx, fight, ctx[who], move.cliche, inappropriate=True)
    else:
        move.fit = "inappropriate" if approved else "ordinary"
        message = "risus.fit.approved" if approved else "risus.fit.ordinary"
        ctx.tell(message, name=ctx[who].name, cliche=move.cliche)


@feature.command("mark", "gm", gm=True, applies=fights.running)
def mark(ctx: Ctx) -> None:
    fight = running(ctx)
    fighters = [ctx[who] for who in fight.fighters]
    named, cliche, off = (
        Names(cast.by_name(ctx, fighters)),
        cliche_names(ctx, fighters),
        Flag("off"),
    )
    ctx.args.read(named, cliche, off)
    owners = [each for each in named.values or fighters if each.sheet.find(cliche.value or "")]
    if len(owners) != 1 or not cliche.value:
        raise Refusal("risus.fit.usage")
    _mark(ctx, fight, owners[0], cliche.value, inappropriate=not off)


def _mark(ctx: Ctx, fight: Fight, hero: Hero, cliche: str, *, inappropriate: bool) -> None:
    condition = fight.conditions[hero.id]
    condition.inappropriate = [each for each in condition.inappropriate if each != cliche]
    condition.inappropriate += [cliche] if inappropriate else []
    for _, who, move in _moves_in_play(ctx):
        if (who, move.cliche) == (hero.id, cliche):
            move.fit = "inappropriate" if inappropriate else "ordinary"
    message = "risus.fit.whole_fight" if inappropriate else "risus.fit.ordinary"
    ctx.tell(message, name=hero.name, cliche=cliche)


@feature.command("auto", "post", private=True)
def auto(ctx: Ctx) -> None:
    hero = cast.actor(ctx)
    ctx.args.read(cliche := cliche_names(ctx, [hero]), off := Flag("off"))
    if not cliche.value and not off:
        choices = menus.cliches(ctx, hero, "auto") if cast.may_read(ctx, hero) else []
        choices.append(
            fights.move(ctx, [hero.id], ctx.t.option("off"), "auto", ctx.t.option("off"))
        )
        raise Ask("risus.auto.which", choices, name=hero.name)
    hero.sheet.defends_with = "" if off else cliche.value or ""
    ctx.tell(
        "auto.off" if off else "risus.auto.set", name=hero.name, cliche=hero.sheet.defends_with
    )
