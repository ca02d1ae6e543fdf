"""The buttons for choosing a roll. Only legal moves, the likely one first."""

from collections.abc import Iterator

from msgspec.structs import replace

from luktao.games.risus import options
from luktao.games.risus.aliases import View
from luktao.games.risus.wishes import ANY, Wish
from luktao.play import fights
from luktao.table.actions import Action, Choice, action
from luktao.table.figure import Figure
from luktao.telling.phrases import shown
from luktao_rules.risus import teams
from luktao_rules.risus.rolling import NO_CLICHE
from luktao_rules.risus.scene import Fight

_CLICHES_SHOWN = 4
_TARGETS_SHOWN = 4
_TARGETS_SHARED = 3


def _buttons(hero: Figure, move: Action, wishes: dict[str, Wish]) -> list[Choice]:
    """`move` is an action with a `using` slot."""
    who = (hero.id,)
    return [
        Choice(label, move.filled(using=wish), characters=who) for label, wish in wishes.items()
    ]


def cliches(view: View, hero: Figure, move: Action, wish: Wish = ANY) -> list[Choice]:
    """One button a cliché, the highest first, each with the boosts of `wish`."""
    sheet = view.sheet(hero)
    if not sheet or not sheet.usable():
        return _buttons(
            hero, move, {view.t("risus.button.none" if sheet else "risus.button.best"): wish}
        )
    able = [each for each in sheet.usable() if each.dice >= wish.pump] or sheet.usable()
    ways = {_label(view, str(e), wish.pump, e.dice): replace(wish, cliche=e.name) for e in able}
    return _buttons(hero, move, ways)


def _label(view: View, cliche: str, pump: int, dice: int) -> str:
    if pump and pump == dice and view.scene.fight:
        return view.t("risus.button.last_pump", cliche=cliche, dice=pump)
    return view.t("risus.button.pump", cliche=cliche, count=pump) if pump else cliche


def boosts(view: View, hero: Figure, cliche: str, move: Action) -> list[Choice]:
    """That cliché with a pump, luck or gear."""
    sheet, t = view.sheet(hero), view.t
    if not sheet or not (found := sheet.find(cliche)):
        return []
    pumps = (n for n in (1, 2) if n <= found.dice)
    wishes = {_label(view, cliche, n, found.dice): Wish(cliche, pump=n) for n in pumps}
    if sheet.lucky_left:
        wishes[f"{cliche} {t.option('lucky')}"] = Wish(cliche, lucky=True)
    if sheet.quest_left and options.is_on(view, options.QUESTING):
        wishes[f"{cliche} {t.option('quest')}"] = Wish(cliche, quest=True)
    for gear in [each for each in sheet.gear if each.bonus][:1]:
        wishes[f"{cliche} {gear}"] = Wish(cliche, gear=(gear.name,))
    return _buttons(hero, move, wishes)


def best_boosted(view: View, hero: Figure, move: Action) -> list[Choice]:
    sheet = view.sheet(hero)
    return boosts(view, hero, sheet.usable()[0].name, move) if sheet and sheet.usable() else []


def ways_to_roll(view: View, hero: Figure, move: Action, wish: Wish = ANY) -> list[Choice]:
    """For a contest or a fight. Each further cliché's own boosts are a tap away."""
    if wish.is_boosted:
        return cliches(view, hero, move, wish)
    sheet, t = view.sheet(hero), view.t
    choices = cliches(view, hero, move)[:_CLICHES_SHOWN] + best_boosted(view, hero, move)
    if not sheet or not sheet.usable():
        return choices
    more = {t("risus.button.pump_another"): Wish(pump=1)} if sheet.usable()[1:] else {}
    more[t("risus.button.inappropriate")] = Wish(inappropriate=True)
    more[t("risus.button.none")] = Wish(NO_CLICHE)
    return choices + _buttons(hero, move, more)


def free_targets(view: View, fight: Fight, who: int) -> list[int]:
    return [each for each in fights.targets(fight, who) if not view.scene.exchange_of(each)]


def is_busy(view: View, fight: Fight, unit: list[int]) -> bool:
    team = fight.full_team(unit[0])
    return any(map(view.scene.exchange_of, unit)) or bool(team and team.loss)


def target_choices(view: View, unit: list[int], targets: list[int], attack: Action) -> list[Choice]:
    return [
        Choice(_attack_label(view, each), attack.filled(target=each), characters=tuple(unit))
        for each in targets
    ]


def _attack_label(view: View, target: int) -> str:
    unit = fights.running(view.scene).unit(target)
    return view.t("button.attack", name=shown(fights.unit_name(view, unit)))


def typed_move(view: View, move: Action) -> list[str]:
    wish = move.slots.get("using")
    cliche = (wish.cliche or "") if isinstance(wish, Wish) else ""
    if move.word == "attack" and (target := view.figure(move.slots.get("target", 0))):
        fight = fights.running(view.scene)
        has_allies = any(who not in fight.unit(target.id) for who in fight.allies(target.id))
        is_one_of_several = has_allies and "shared_in_round" in move.slots
        return ["attack"] if is_one_of_several else ["attack", target.name, cliche]
    if move.word == "defend":
        return ["defend", cliche]
    return ["roll", cliche] if move.word in ("roll", "try") else []


def _attacks(view: View, hero: Figure, targets: list[int]) -> Iterator[Choice]:
    """Every enemy with the best cliché, and then the first enemy with the next best."""
    for target in targets[:_TARGETS_SHOWN]:
        best, *others = cliches(view, hero, action("attack", target=target))
        label = _attack_label(view, target)
        yield replace(best, label=f"{label} · {best.label}" if others else label)
    first, label = action("attack", target=targets[0]), _attack_label(view, targets[0])
    for way in cliches(view, hero, first)[1 : _CLICHES_SHOWN - 1]:
        yield replace(way, label=f"{label} · {way.label}")


def _likeliest_targets(view: View, fight: Fight, allies: list[int]) -> list[int]:
    """Those whom they last rolled against come first."""
    rivals = {fight.condition(who).rival for who in allies}
    return sorted(free_targets(view, fight, allies[0]), key=lambda e: not rivals & {*fight.unit(e)})


def shared_attacks(view: View, units: list[list[int]]) -> list[Choice]:
    """A button for each enemy. One fighter with one enemy keeps a button of their own."""
    fight, allies = fights.running(view.scene), [who for unit in units for who in unit]
    targets = _likeliest_targets(view, fight, allies)[:_TARGETS_SHARED]
    if not (units[1:] or targets[1:]):
        return []
    choices = target_choices(view, allies, targets, action("attack", shared_in_round=fight.round))
    sheets = (view.sheet(view[unit[0]]) for unit in units if not unit[1:])
    if any(sheet and sheet.usable()[1:] for sheet in sheets):
        return [replace(e, label=view.t("risus.button.with_best", attack=e.label)) for e in choices]
    return choices


def turn(view: View, unit: list[int]) -> Iterator[Choice]:
    fight, hero, t, attack = fights.running(view.scene), view[unit[0]], view.t, action("attack")
    team = fight.full_team(hero.id)
    targets = [] if is_busy(view, fight, unit) else _likeliest_targets(view, fight, unit)
    if team or not targets:
        yield from target_choices(view, unit, targets[:_TARGETS_SHOWN], attack)
    else:
        yield from _attacks(view, hero, targets)
        yield fights.move(unit, t("risus.button.other_attack"), "attack", choose=True)
    if team:
        yield fights.move(unit, t("risus.button.boost"), "team/boost")
    if team or (fight.allies(hero.id) and not teams.obstacle(view.scene, fight, hero.id, None)):
        yield fights.move(unit, t("button.my_team" if team else "button.team"), "team")
    yield fights.move(unit, t("button.pass"), "pass")
