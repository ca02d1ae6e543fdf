"""The life of a check in any game: opened, picked from among the others, awaited, and closed."""

from collections.abc import Callable, Container, Iterable
from functools import partial

from msgspec import Struct

from luktao.play import cast, check_wording, stage, topics
from luktao.play.context import AnyContext, Context
from luktao.play.game_view import AnyView
from luktao.play.pauses import Blocked, Question
from luktao.play.wait import Wait
from luktao.reading.slots import NothingToActOn
from luktao.table import limits
from luktao.table.actions import Action, Choice, action
from luktao.table.figure import Figure
from luktao.table.game import Character, SceneT, SheetT
from luktao.telling.phrases import as_text, shown
from luktao.telling.times import DAY, HOUR
from luktao.text.fold import name_key
from luktao_rules.dice.expression import Expression
from luktao_rules.refusal import Refusal
from luktao_rules.scene import AnyCheck, AnyScene, Check, WayT

NO_CHECK = 0
"""In place of a check's id: the roll is for none of them."""

_WAIT = "wait.check"
_FRESH_FOR = 2 * DAY
_LONG_AGO = 1
_MOST_PLACES_OFFERED = 4


class WantedWay(Struct, frozen=True, omit_defaults=True):
    difficulty: int
    stat: str = ""
    cost: int | None = None
    who: tuple[int, ...] = ()
    ability: str = ""


class Setup(Struct, frozen=True, omit_defaults=True):
    """What was typed of a check that means the same in every game."""

    label: str = ""
    ways: tuple[WantedWay, ...] = ()
    """Empty if it has one difficulty for all."""
    price: tuple[tuple[str, int], ...] = ()


PLAIN = Setup()


def require_open(view: AnyView) -> None:
    if not view.scene.checks:
        raise NothingToActOn("check.none_open")


def find(scene: AnyScene, check: int) -> AnyCheck:
    if found := next((each for each in scene.checks if each.id == check), None):
        return found
    raise Refusal("check.closed")


def set_up(
    ctx: AnyContext, ways: list[WayT], setup: Setup, named: Iterable[Figure], everyone: bool
) -> Check[WayT]:
    """Make a check from the game's `ways`, which are in the order of `setup.ways`."""
    for way, wanted in zip(ways, setup.ways, strict=False):
        way.who, way.ability = list(wanted.who), wanted.ability
    check = Check(id=0, ways=ways, label=setup.label, price=dict(setup.price), everyone=everyone)
    check.named = [each.id for each in named]
    if all(way.who and not way.ability for way in ways):
        check.named += [who for way in ways for who in way.who]
        ways[0].who = ways[0].who if ways[1:] else []
    if check.label:
        check.author, check.message_id = ctx.user, ctx.message_id
    return check


def begin(ctx: AnyContext, check: AnyCheck, says: str = "") -> None:
    """Open a check in this scene, or from a private chat, only prepare it."""
    if ctx.in_private:
        _prepare(ctx, check)
        return
    view, scene = ctx.view, ctx.scene
    if check.everyone:
        check.named = [each.id for each in view.in_scene if not (each.npc or view.has_fallen(each))]
        stage.name_who_is_elsewhere(ctx)
    check.named = [who for who in dict.fromkeys(check.named) if view.figure(who)]
    cast.summon(ctx, *(ctx[who] for who in check.named))
    scene.checks = [each for each in scene.checks if not _replaces(check, each)]
    _make_room(ctx)
    check.id, check.opened, check.everyone = ctx.game.next_id(), int(ctx.world.now // HOUR), False
    scene.checks.append(check)
    for each in scene.checks if scene.checks[1:] else ():
        each.had_company = True
    check_wording.announce(ctx, check, says)
    invite(ctx)


def _replaces(new: AnyCheck, old: AnyCheck) -> bool:
    if old.judged and not (old.label or old.named):
        return True
    for_others = new.named and old.named and set(new.named).isdisjoint(old.named)
    return name_key(new.label) == name_key(old.label) and not for_others


def _make_room(ctx: AnyContext) -> None:
    view, open_now = ctx.view, ctx.scene.checks
    if len(open_now) < limits.CHECKS:
        return
    if spent := next((each for each in open_now if not _has_takers(view, each)), None):
        open_now.remove(spent)
        return
    way_out = Choice(ctx.t.command("check", ctx.t.option("off")), action("check/close"), ctx.user)
    raise Blocked("check.too_many", way_out, most=limits.CHECKS)


def _prepare(ctx: AnyContext, check: AnyCheck) -> None:
    if not name_key(check.label):
        raise Refusal("check.needs_a_label")
    if any(ctx[who].hidden for who in check.named):
        raise Refusal("check.not_for_the_hidden")
    take_prepared(ctx, check.label)
    prepared = ctx.game.prepared = ctx.game.prepared or ctx.system.scene_type()
    if len(prepared.checks) >= limits.CHECKS:
        raise Refusal("check.too_many_prepared", most=limits.CHECKS)
    prepared.checks.append(check)
    check_wording.repeat(ctx, check, with_names=True)
    ctx.say("check.prepared", line=ctx.t.command("check", check.label))
    offer_to_open(ctx, check)


def offer_to_open(ctx: AnyContext, check: AnyCheck) -> None:
    """Offer a button to open a prepared check in each scene that has players in it."""
    scenes = [each.scene for each in ctx.view.figures if not each.npc] or [""]
    places = dict.fromkeys(topics.first_open(ctx.table, each) or "" for each in scenes)
    for place in list(places)[:_MOST_PLACES_OFFERED]:
        where = ctx.table.scene_titles.get(place) or ctx.t("check.the_group")
        label = ctx.t("check.button.open", label=check.label, where=where)
        ctx.offer(Choice(label, action("open_prepared", label=check.label, scene=place)))


def take_prepared(ctx: AnyContext, label: str) -> AnyCheck | None:
    prepared: list[AnyCheck] = ctx.game.prepared.checks if ctx.game.prepared else []
    if found := next((e for e in prepared if name_key(e.label) == name_key(label)), None):
        prepared.remove(found)
    if not prepared:
        ctx.game.prepared = None
    return found


def close_those_done(ctx: AnyContext) -> None:
    ctx.scene.checks = [
        each
        for each in ctx.scene.checks
        if not each.named or any(map(each.is_open_to, ctx.game.characters))
    ]


def close_for_a_fight(ctx: AnyContext) -> None:
    """Close the checks with no label. The others wait, and those that name nobody become old."""
    ctx.scene.checks = [each for each in ctx.scene.checks if each.label]
    for each in ctx.scene.checks:
        each.opened = each.opened if each.named else _LONG_AGO


def close_everywhere(ctx: AnyContext) -> None:
    open_now = [check for scene in ctx.game.scenes.values() for check in scene.checks]
    if any(each.had_company for each in open_now):
        ctx.say("check.all_closed", count=len(open_now))
    for scene in ctx.game.scenes.values():
        scene.checks = []


def in_play(scene: AnyScene) -> list[AnyCheck]:
    """The open checks, less those that are waiting for a fight to end."""
    return [each for each in scene.checks if not scene.fight or each.id > scene.fight.id]


def likeliest(among: Iterable[AnyCheck], who: int) -> list[AnyCheck]:
    open_to_them = [each for each in among if each.is_open_to(who)]
    return [each for each in open_to_them if each.named] or open_to_them


def meant(
    ctx: AnyContext, who: int, among: list[AnyCheck], again: Action, *, may_be_none: bool
) -> AnyCheck | Question | None:
    """Which check a move that names none is for. `again` is that move, with a `check` slot."""
    likely, view = likeliest(among, who), ctx.view
    if not likely:
        return None
    likely = [each for each in likely if not is_left_behind(view, each)] or likely
    if not (likely[1:] or _is_old(view, likely[0])):
        return likely[0]
    offered = (e for e in among if e in likely or not is_left_behind(view, e))
    answers = [(check_wording.button(view, e), e.id) for e in offered if e.is_open_to(who)]
    answers += [(ctx.t("check.button.none"), NO_CHECK)] if may_be_none else []
    actor = (ctx.step.actor,) if ctx.step.actor else ()
    choices = [
        Choice(label, again.filled(check=check), "" if actor else ctx.user, actor)
        for label, check in answers
    ]
    message = "check.which" if answers[1 + may_be_none :] else "check.still_that_one"
    return Question(message, choices, name=view.figure(who) or ctx.person(ctx.user))


def _is_old(view: AnyView, check: AnyCheck) -> bool:
    return 0 < check.opened * HOUR < view.world.now - _FRESH_FOR


def is_left_behind(view: AnyView, check: AnyCheck) -> bool:
    """It names nobody, has been tried, and is old. It still works, but gets no button."""
    return bool(check.judged) and not check.named and _is_old(view, check)


def for_plain_dice(
    ctx: AnyContext, dice: Expression, says: str, picked: int | None
) -> AnyCheck | Question | None:
    """The check that a plain roll is for, if any. People with paper sheets roll that way."""
    if picked is not None:
        return find(ctx.scene, picked) if picked else None
    if not ctx.system.checks.takes_plain_dice(dice.text, ctx.game.options):
        return None
    view = ctx.view
    among = [each for each in in_play(view.scene) if each.ways_for(0)]
    if not among or view.own or view.secretly:
        return None
    return meant(ctx, 0, among, action("roll/dice", dice=dice, says=says), may_be_none=True)


def tell_verdict(ctx: AnyContext, total: int, target: int, check: AnyCheck | None) -> None:
    against = check_wording.with_label(check, str(target))
    ctx.tell("check.passed" if total >= target else "check.failed", target=against)


def no_way(view: AnyView, check: AnyCheck) -> Refusal:
    return Refusal("check.no_way", ways=shown(check_wording.ways(view, check)))


def still_wanted(view: AnyView) -> list[AnyCheck]:
    return [each for each in view.scene.checks if not is_left_behind(view, each)]


def list_all(ctx: AnyContext, only: list[AnyCheck] | None = None) -> None:
    for check in ctx.scene.checks if only is None else only:
        check_wording.repeat(ctx, check, with_names=len(ctx.scene.checks) > 1)
    invite(ctx)


def invite(ctx: AnyContext) -> None:
    """Offer a button for each check that is still to be tried, unless a wait already offers it."""
    view, awaited = ctx.view, set[int]()
    for check in in_play(ctx.scene):
        named = set(filter(check.is_open_to, check.named))
        if (named & awaited) if check.named else _has_takers(view, check):
            label = view.system.checks.button(view.t, check)
            label = check_wording.button(view, check) if check.had_company else label
            ctx.offer(Choice(label, action("try", check=check.id), wait=_key(check)))
        awaited |= named


def _has_takers(view: AnyView, check: AnyCheck) -> bool:
    players = check.named or [each.id for each in view.in_scene if not each.npc]
    is_untried = not players or any(map(check.is_open_to, players))
    return is_untried and not is_left_behind(view, check)


def _key(check: AnyCheck) -> str:
    return f"check {check.id}"


def waits(
    ctx: Context[SheetT, SceneT],
    moves: Callable[[Character[SheetT], AnyCheck], list[Choice]],
    busy: Container[int] = (),
) -> list[Wait]:
    """A wait for each open check, and for each character that it names, unless they are `busy`."""

    def labelled_moves(hero: Character[SheetT], check: AnyCheck) -> list[Choice]:
        choices = moves(hero, check)
        for choice in choices if check.label and ctx.scene.checks[1:] else ():
            choice.label += f" · {check.label}"
        return choices

    return [Wait(_key(check), _WAIT) for check in ctx.scene.checks] + [
        Wait(
            f"{_key(check)} {who}",
            _WAIT,
            as_text(ctx[who]),
            [ctx[who]],
            partial(labelled_moves, ctx[who], check),
            action("skip_check", hero=who, check=check.id),
        )
        for check in in_play(ctx.scene)
        for who in check.named
        if who in ctx.game.characters and who not in busy and check.is_open_to(who)
    ]
