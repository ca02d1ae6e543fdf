"""Who is on stage and who waits in the wings, and whom that puts in a fight."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.table.figure import Figure
from luktao.telling.phrases import listed
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

Group = list[Figure]
FigureT = TypeVar("FigureT", bound=Figure)


def party(view: AnyView) -> Group:
    """The players' characters in every scene, less the retired and those whose player has left."""
    gone = {each.id for each in view.table.members.values() if each.gone}
    return [each for each in view.figures if not (each.npc or each.retired or each.owner in gone)]


def is_here(view: AnyView, figure: Figure) -> bool:
    return figure.scene == view.scene_id and not (figure.in_wings or figure.hidden)


def free(view: AnyView, figures: Iterable[Figure]) -> Group:
    return [each for each in figures if view.fight_of(each.id) is None]


def ready(view: AnyView, figures: Iterable[Figure]) -> Group:
    able = (each for each in figures if not (view.has_fallen(each) or view.is_away(each.owner)))
    return free(view, able)


def our_side(view: AnyView) -> Group:
    """The party and allies who can fight here. If none of the party is here, those of any scene."""
    players = party(view)
    allies = [each for each in view.figures if each.ally and not (each.in_wings or each.hidden)]
    is_new = not any(is_here(view, each) for each in players)
    coming = {view.scene_id, *view.table.closed_topics}
    return ready(view, (each for each in players + allies if is_new or each.scene in coming))


def foes_on_stage(view: AnyView) -> Group:
    return ready(view, (each for each in view.in_scene if each.is_foe))


def their_side(view: AnyView) -> Group:
    foes = foes_on_stage(view)
    return [each for each in foes if each.new_on_stage] or foes


def by_kind(figures: Iterable[FigureT]) -> list[list[FigureT]]:
    kinds: dict[str | int, list[FigureT]] = {}
    for each in figures:
        kinds.setdefault(each.kind or each.id, []).append(each)
    return list(kinds.values())


def group_name(group: Sequence[Figure]) -> str:
    return f"{group[-1].kind or group[-1].name} ×{len(group)}" if group[1:] else group[0].name


def preferring(group: Group, *tests: Callable[[Figure], object]) -> Group:
    """Narrowed by each test in turn, unless it would leave nobody."""
    for test in tests:
        group = list(filter(test, group)) or group
    return group


def name_who_is_elsewhere(ctx: AnyContext) -> None:
    """Say whom `all` has left out, when it meant only those in this scene."""
    view = ctx.view
    if others := [each for each in party(view) if not is_here(view, each)]:
        ctx.say("stage.left_out", names=listed(others))


def require_not_fighting_elsewhere(view: AnyView, figure: Figure) -> None:
    if view.fight_of(figure.id) not in (None, view.scene_id):
        raise Refusal("fight.elsewhere", name=figure.name)


def take_out_of_fights(ctx: AnyContext, figures: Sequence[Figure]) -> None:
    """Take them out of every fight, even one they fell in, or healing would return them to it."""
    for scene_id, scene in list(ctx.game.scenes.items()):
        if leavers := [e.id for e in figures if scene.fight and e.id in scene.fight.fighters]:
            with ctx.visiting(scene_id):
                ctx.system.combat.withdraw(ctx, leavers)


def send_off(ctx: AnyContext, npcs: Sequence[Figure]) -> None:
    take_out_of_fights(ctx, npcs)
    for each in npcs:
        each.in_wings, each.new_on_stage = True, False


def after_a_fight(ctx: AnyContext, fight: AnyFight) -> None:
    """Send the beaten foes off stage. A fallen ally stays, and so does a foe who yielded."""
    foes = (each for each in ctx.view.in_scene if each.is_foe and each.id in fight.fighters)
    send_off(ctx, [each for each in foes if fight.fighters[each.id].may_return])


def clear(ctx: AnyContext) -> None:
    """Send every scene's NPCs off stage, except those in a fight that is still going on."""
    fights = [scene.fight for scene in ctx.game.scenes.values() if scene.fight]
    busy = {who for fight in fights for who in fight.fighters}
    npcs = [e for e in ctx.view.figures if e.npc and not (e.in_wings or e.id in busy)]
    send_off(ctx, npcs)
    if npcs:
        ctx.tell("stage.exited", names=listed(npcs))
    if allies := [each for each in npcs if each.ally]:
        ctx.offer(ctx.button("button.allies_come_along", "enter", heroes=allies))
