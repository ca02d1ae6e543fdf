"""What a step did to each character, whether or not its facts say so."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from luktao.play.context import AnyContext
from luktao.play.system import AnySystem
from luktao.table import undo
from luktao.table.codec import decode
from luktao.table.facts import Change
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao_rules.counter import Counter


def amounts(system: AnySystem, hero: AnyCharacter) -> dict[str, int]:
    """Every amount on a character, by name. A skill or an effect counts as 1."""
    sheet, values = hero.sheet, system.values(hero.sheet)
    held = {each.name: 1 for each in (*system.effects(sheet), *system.abilities(sheet))}
    carried = {each.name: each.count for each in system.items(sheet)}
    others = held | carried | counted(hero.counters)
    return values | {name: each for name, each in others.items() if name not in values}


def counted(counters: list[Counter]) -> dict[str, int]:
    return {each.name: each.value for each in counters}


def since(ctx: AnyContext, before: undo.Parts, *, same_system: bool) -> Iterator[Change]:
    """The changes from the parts in `before` to the game as it now is."""
    present = ctx.game.characters if same_system else {}
    stored = undo.characters_in(before)
    for who, was in stored.items():
        if who in present:
            yield from _between(ctx, decode(was, ctx.system.character_type), present[who])
        elif (player := decode(was, Figure).owner) in ctx.table.members:
            yield Change(who, lost_by=player)
    if ctx.step.action.word != "new":
        arrived = (e for e in present.keys() - stored.keys() if f"{undo.CHARACTERS}/{e}" in before)
        yield from (Change(who) for who in arrived if present[who].owner)


def _between(ctx: AnyContext, old: AnyCharacter, new: AnyCharacter) -> list[Change]:
    system = ctx.system
    changes = Change.between(new.id, amounts(system, old), amounts(system, new), veiled=new.veiled)
    if old.owner != new.owner:
        return [
            *changes,
            Change(new.id, lost_by=old.owner if old.owner in ctx.table.members else ""),
        ]
    if changes or not new.owner:
        return changes
    # An effect that only runs down is no news, and nor is where a character last acted.
    for was, now in zip(system.effects(old.sheet), system.effects(new.sheet), strict=False):
        if now.left <= was.left:
            was.left, was.fresh = now.left, now.fresh
    is_same = replace(old, scene=new.scene, played=new.played, revision=new.revision) == new
    return [] if is_same else [Change(new.id)]


def in_all(changes: Iterable[Change]) -> list[Change]:
    """The net effect of some changes, given oldest first."""
    net: dict[tuple[int, str], Change] = {}
    for each in changes:
        key = each.character, each.value
        net[key] = replace(net.get(key, each), after=each.after)
    return [each for each in net.values() if each.before != each.after]


def text(changes: Iterable[Change]) -> str:
    def worded(change: Change) -> str:
        if change.after is None:
            return f"−{change.value}"
        if change.before is None:
            return f"+{change.value}" + ("" if change.after == 1 else f" {change.after}")
        return f"{change.value} {change.before} → {change.after}"

    return " · ".join(worded(each) for each in changes if each.value)
