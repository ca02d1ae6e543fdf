"""`/init`, and a fight whose turns go in its order."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Annotated

from luktao.chat.replies import Row
from luktao.games.free import modifiers, rolls
from luktao.games.free.grammar import kind_of
from luktao.games.free.slots import Fixed, Groups, Notation, View, is_one_roll, names_no_roll
from luktao.games.free.upkeep import Ctx, Hero
from luktao.play import cast, dispatch, fights, stage
from luktao.play.combat import Combat
from luktao.play.pauses import Blocked, Pause
from luktao.play.rolls import tell_result
from luktao.play.wait import Wait
from luktao.reading.commands import Commands
from luktao.slots.characters import one_of
from luktao.slots.lineups import Lineup, Newcomers, ids_of
from luktao.slots.rolls import rolls_in
from luktao.table.actions import Choice, action
from luktao.table.facts import Text
from luktao.telling.phrases import about, listed, phrase, shown
from luktao.text.fold import one_line
from luktao_rules.counter import LARGEST_NUMBER
from luktao_rules.dice.roll import Result, roll
from luktao_rules.free.order import Fight, Scene
from luktao_rules.free.sheet import Sheet
from luktao_rules.refusal import Refusal

commands = Commands("free")

_ROLLS_OFFERED = 3
_NAME_IN_A_ROLL = re.compile(r"\[([^\]]*)\]")


class InOrder(Combat[Sheet, Scene]):
    pass_message = "free.turn_ended"
    undecided_message = "free.fight_ended"
    one_at_a_time = True

    def begin(self, ctx: Ctx, options: dict[str, int]) -> Fight:
        early, ctx.scene.early = ctx.scene.early, {}
        return Fight(id=ctx.game.next_id(), initiative=early)

    def turn_moves(self, view: View, unit: list[int]) -> list[Choice]:
        hero = view.with_sheet(view[unit[0]])
        own = rolls.buttons(hero)[:_ROLLS_OFFERED] if hero else []
        return [*own, fights.move(unit, view.t("free.button.end_turn"), "pass")]

    def is_mid_exchange(self, scene: Scene) -> bool:
        fight = fights.running(scene)
        return bool(fight.yet_to_roll()) and len(fight.sides_left()) > 1

    def rows(self, ctx: Ctx) -> list[Row]:
        """For a fight that begins with every initiative already rolled."""
        fight = fights.running(ctx.scene)
        if ctx.step.action.word != "fight" or fight.yet_to_roll():
            return []
        return [Row(ctx.t("free.init.order", names=shown(_order(ctx, fight))))]

    def note(self, fight: Fight, who: int) -> str:
        return f"🎲 {fight.initiative[who]}" if who in fight.initiative else ""


def pass_over_the_fallen(ctx: Ctx) -> None:
    """Many games have a roll for someone who is down, so their player hears of the turn."""
    for hero in (ctx[who] for who in fights.running(ctx.scene).pass_over_the_fallen()):
        if not hero.npc:
            ctx.tell("free.passed_over", name=hero)


def waits(ctx: Ctx) -> list[Wait]:
    """One for each player's character that has yet to roll, and one for all the NPCs."""
    fight = ctx.scene.fight
    late = [ctx[who] for who in fight.yet_to_roll()] if fight else []
    groups = [[each] for each in late if not each.npc] + [[each for each in late if each.npc]]
    label = ctx.t("free.button.init")
    return [
        Wait(
            _wait_key(ctx, group[0]),
            "free.wait.init",
            listed(about(each, each.kind or each.name) for each, *_ in stage.by_kind(group)),
            group,
            partial(list, [fights.move([group[0].id], label, "init", heroes=group)]),
            action("init_by_default", heroes=group),
        )
        for group in filter(None, groups)
    ]


def _wait_key(ctx: Ctx, hero: Hero) -> str:
    """The NPCs share one wait, which goes by the first of them."""
    fight = fights.running(ctx.scene)
    first = next(who for who in fight.yet_to_roll() if ctx[who].npc) if hero.npc else hero.id
    return f"{fights.fight_key(fight)} initiative {first}"


@commands.add("init", "play", picks_game=True)
def init(ctx: Ctx, heroes: Groups = None, fixed: Fixed = None, how: Notation = "") -> Pause | None:
    if not ctx.view.figures:
        raise Blocked("character.nobody", ctx.button("button.new", "new", game="free"))
    heroes, fight = heroes or _yet_to_roll(ctx), ctx.scene.fight
    placed = fight.initiative if fight else ctx.scene.early
    for hero in heroes:
        cast.require_theirs(ctx, hero)
        if hero.id in placed and not ctx.is_gm:
            raise Refusal("free.init.already", name=hero.name, initiative=placed[hero.id])
    if fight and (new := [each.id for each in heroes if each.id not in fight.fighters]):
        dispatch.perform(ctx, action("fight/add", newcomers=Newcomers(new)))
    if fixed is not None and how:
        fixed, how = None, f"{fixed} {how}"
    _place(ctx, heroes, how if fixed is None else fixed)
    players, npcs = stage.our_side(ctx.view), stage.foes_on_stage(ctx.view)
    sides = [ids_of(players), [each.id for each in npcs if each.id in placed]]
    if not fight and all(sides) and any(each.is_foe for each in heroes):
        return dispatch.run_inner(ctx, action("fight", lineup=Lineup("", sides, {})))
    if not fight:
        ctx.say("free.init.kept")
        ctx.offer(ctx.button("button.fight", "fight"))
    return None


def _in_the_open(view: View) -> None:
    if view.secretly:
        raise Refusal("private.group_only")


commands.form("roll/init", keywords=("initiative",), needs=_in_the_open, rank=-1)(init)


def _the_gm_has_an_order(view: View) -> None:
    if not view.is_gm or not fights.running(view.scene).yet_to_act():
        raise Refusal("fight.none")


@commands.form("turn/of", gm=True, whole=True, only_shows=True, needs=_the_gm_has_an_order)
def turn_of(ctx: Ctx, hero: Annotated[Hero, one_of(fights.standing)]) -> None:
    """The GM may only be asking whose turn it is, so moving it on takes a tap."""
    fight = fights.running(ctx.scene)
    if not fight.has_turn(hero.id):
        skip = Choice(
            ctx.t("free.button.skip_to", name=hero.name), action("skip_to", hero=hero), ctx.user
        )
        ctx.offer(*fights.this_turn(fight, fight.yet_to_act()[0][0], [skip]))
    ctx.page.shows_waits = ctx.page.names_every_wait = True


@commands.add("skip_to", gm=True)
def skip_to(ctx: Ctx, hero: Hero) -> None:
    """End each turn before someone's, for a table whose play has run ahead of the bot."""
    for _ in (fight := fights.running(ctx.scene)).fighters:
        if fight.has_turn(hero.id) or not fight.yet_to_act():
            break
        fights.pass_turn(ctx, fight.yet_to_act()[0])
        fights.move_on(ctx)


def _yet_to_roll(ctx: Ctx) -> list[Hero]:
    """The speaker's character, or for the GM every NPC without a place."""
    fight, view = ctx.scene.fight, ctx.view
    late = fight.yet_to_roll() if fight else ids_of(stage.their_side(view))
    npcs = [ctx[who] for who in late if ctx[who].npc] if ctx.is_gm and not view.actor else []
    if ctx.is_gm and not (npcs or view.own):
        raise Refusal("free.init.whom")
    return npcs or [cast.actor(ctx)]


def take_from_plain_roll(ctx: Ctx, results: Sequence[Result], says: str) -> None:
    """A bare d20 from someone whose initiative is awaited counts as it.

    One with words, or the GM's, may be for something else, so it only gets a button.
    """
    view, (result, *others) = ctx.view, results
    rolled, late = result.expression, view.answers_for(fights.running(ctx.scene).yet_to_roll())
    if others or not (late and result.natural) or rolled.comparison:
        return
    total = max(-LARGEST_NUMBER, min(result.total, LARGEST_NUMBER))
    words = [says, rolled.label, *_NAME_IN_A_ROLL.findall(rolled.text)]
    is_bare = all(kind_of(each) in ("initiative", "dexterity") for each in words if each)
    if is_bare and late == [view.own]:
        _place(ctx, ctx.characters(late), total)
        return
    ctx.page.shows_waits = True
    for group in stage.by_kind(late)[:_ROLLS_OFFERED]:
        label = ctx.t("free.button.take_init", name=group[0].kind or group[0].name, total=total)
        choice = fights.move([group[0].id], label, "init", heroes=group, fixed=total)
        ctx.offer(*fights.while_waiting(_wait_key(ctx, ctx[group[0].id]), [choice]))


@commands.add("init_by_default")
def init_by_default(ctx: Ctx, heroes: list[Hero]) -> None:
    """For a missed deadline. If a sheet's own roll is refused, a plain d20 stands in."""
    for group in stage.by_kind(heroes):
        try:
            _place(ctx, group, "")
        except Refusal:
            _place(ctx, group, "1d20")


def _place(ctx: Ctx, heroes: list[Hero], how: str | int) -> None:
    """NPCs of one kind share one roll."""
    fight = ctx.scene.fight
    for group in stage.by_kind(heroes):
        initiative = _initiative(ctx, group, how)
        for hero in group:
            cast.acts(ctx, hero)
            if fight:
                fight.place(hero.id, initiative)
            else:
                ctx.scene.early[hero.id] = initiative
    if fight and not fight.yet_to_roll():
        ctx.tell("free.init.order", names=_order(ctx, fight))


def _order(ctx: Ctx, fight: Fight) -> Text:
    ranks = groupby(filter(fight.stands, fight.lineup()[0]), fight.initiative.get)
    return listed((phrase(ctx.names(tied), f" ({number})") for number, tied in ranks), " → ")


def _initiative(ctx: Ctx, group: list[Hero], how: str | int) -> int:
    if isinstance(how, int):
        ctx.tell("free.init.fixed", names=listed(group), initiative=how)
        return how
    sheet = modifiers.as_they_stand(group[0].sheet)
    stat, names = sheet.stat(how), modifiers.dice_names(sheet)
    if stat and not stat.is_modifier and kind_of(how) != "initiative":
        return _initiative(ctx, group, stat.value)
    if re.fullmatch("[0-9]{1,6}", how):
        return _initiative(ctx, group, int(how))
    if stat:
        how = f"1d20+{how}"
    elif how.startswith(("+", "-")):
        how = f"1d20{how}"
    request = rolls_in(f"{_usual(sheet)} {how}" if names_no_roll(how) else how, names)
    if not request or request.says or not is_one_roll(request):
        raise Refusal("free.init.usage", typed=one_line(how, 40))
    result = roll(request.rolls[0], ctx.die)[0]
    ctx.tell_heading("free.init.header", names=listed(group))
    tell_result(ctx, result)
    modifiers.tell_of_a_roll(ctx, group[0], request.rolls)
    return max(-LARGEST_NUMBER, min(result.total, LARGEST_NUMBER))


def _usual(sheet: Sheet) -> str:
    ways = [each.dice for each in sheet.rolls if kind_of(each.name) == "initiative"]
    ways += [f"1d20{e.value:+}" for e in sheet.stats if kind_of(e.name) == "initiative"]
    ways += [
        f"1d20+{e.name}" for e in sheet.stats if e.is_modifier and kind_of(e.name) == "dexterity"
    ]
    return [*ways, "1d20"][0]
