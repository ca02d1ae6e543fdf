"""Takes one step out of a game's past, and works out what later steps rest on it.

Each later step's change is made again on the game as it would have been, and its own `before` is
rewritten to match. What is left is the past of a game in which that step was never made.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from luktao.play.context import NO_GAME
from luktao.play.system import AnySystem
from luktao.table import limits
from luktao.table.codec import decode, encode
from luktao.table.figure import Figure
from luktao.table.game import AnyGame
from luktao.table.merging import Merge
from luktao.table.undo import ABSENT, CHARACTERS, SCENES, Parts, UndoStep, parts_of, put_back
from luktao_rules.turns import AnyFight

_SET_OUTRIGHT = "new", "npc", "edit"
"""These set a value, so their change is not added to an earlier one as a wound's is."""
_WHO_CAN_FIGHT = "who can fight"
"""A token that a new fight depends on and a fall affects, since a fight leaves out the fallen."""


@dataclass
class Reversal:
    system: str
    parts: Parts
    """What to put back into the game as it now is."""
    undone: list[UndoStep]
    later: list[UndoStep] = field(default_factory=list)
    """The later steps that stay, rewritten as they are now to be stored."""


class Ledger:
    """The steps from the one to be undone to the newest, and the game that they led to."""

    def __init__(self, system: AnySystem, game: Raw, steps: list[UndoStep]) -> None:
        self._system, self._game, self._steps = system, game, steps
        self._one_system = all(each.system == system.name for each in steps)
        self._afters: list[Parts] = []
        state = parts_of(game)
        for step in reversed(steps):
            self._afters.append({path: state.get(path, ABSENT) for path in step.before})
            state |= step.before
        self._afters.reverse()

    def with_all_that_rests_on_it(self) -> Reversal:
        """Undo the first step and each later one that depends on it, until they are too many."""
        first = self._steps[0]
        if len(self._steps) == 1:
            return Reversal(first.system, first.before, [first])
        found, affected = Reversal(first.system, Parts(), []), set[Hashable]()
        for step, after in zip(self._steps, self._afters, strict=True):
            may_stand = self._one_system and step is not first
            if may_stand and not affected & self._reads(step, after):
                merge = Merge(adds_up=False)
                remade = self._remade(found.parts, step, after, merge)
                if not (merge.overlaps or affected & self._values_changed(step, after, remade)):
                    _keep(found, step, remade)
                    continue
            found.parts = step.before | found.parts
            found.undone.append(step)
            if len(found.undone) > limits.UNDONE_AT_ONCE:
                break
            if self._one_system:
                affected |= self._affects(step, after)
        return found

    def alone(self, is_sound: Callable[[Reversal], bool]) -> Reversal | None:
        """Undo only the first step, and merge the later ones in. None if they need it."""
        if not self._one_system:
            return None
        ways = map(self._alone_but_for, self._scenes_to_leave())
        return next((each for each in ways if each and is_sound(each)), None)

    def _scenes_to_leave(self) -> list[set[str]]:
        """Which scenes to leave as they now are, the best choice first.

        A wound can be taken back without rewinding a fight that has moved on.
        """
        first, after, now = self._steps[0], self._afters[0], parts_of(self._game)
        if not self._values_changed(first, after, first.before):
            return [set()]
        scenes = set(filter(_is_a_scene, first.before))
        moved_on = {
            path
            for path in scenes
            if len({self._round(path, e.get(path, ABSENT)) for e in (first.before, after, now)}) > 1
        }
        return [moved_on, scenes]

    def _alone_but_for(self, left: set[str]) -> Reversal | None:
        first = self._steps[0]
        parts = {path: part for path, part in first.before.items() if path not in left}
        found = Reversal(first.system, parts, [first])
        for step, after in zip(self._steps[1:], self._afters[1:], strict=True):
            remade = Parts()
            for path in found.parts.keys() & after.keys():
                merge = Merge(adds_up=step.command not in _SET_OUTRIGHT)
                remade |= self._remade({path: found.parts[path]}, step, after, merge)
                # A scene's values make sense only together, so none of them can simply prevail.
                if merge.is_impossible or (merge.overlaps and _is_a_scene(path)):
                    return None
            _keep(found, step, remade)
        return found

    def _reads(self, step: UndoStep, after: Parts) -> set[Hashable]:
        """Tokens for what a step may have depended on, apart from the values that it changed."""
        changed = _characters(step.before)
        named = changed.union(step.about) if step.settled else set(step.about) - changed
        read: set[Hashable] = {*named, *_repeatable(step), *filter(_is_a_scene, step.before)}
        read |= {("place", who) for who in changed if self._was_moved(who, step, after)}
        fights = self._fights(step, after).values()
        return read | ({_WHO_CAN_FIGHT} if any(now and not was for was, now in fights) else set())

    def _affects(self, step: UndoStep, after: Parts) -> set[Hashable]:
        affected: set[Hashable] = {*_characters(step.before), *_repeatable(step)}
        for who, value in self._values_changed(step, after, step.before):
            affected |= {(who, value), ("edit", who)}
        for path, (was, now) in self._fights(step, after).items():
            for who in _standing(was) ^ _standing(now):
                affected |= {who, ("place", who)}
            affected |= {path} if bool(was) != bool(now) else set()
        for path in (f"{CHARACTERS}/{who}" for who in _characters(step.before)):
            if self._can_fight(path, step.before[path]) and not self._can_fight(path, after[path]):
                affected.add(_WHO_CAN_FIGHT)
        return affected

    def _fights(self, step: UndoStep, after: Parts) -> dict[str, tuple[Any, Any]]:
        """In each scene that it changed, the fight before it and after it, if there was one."""
        return {
            path: (self._value(path, step.before[path]).fight, self._value(path, after[path]).fight)
            for path in filter(_is_a_scene, step.before)
        }

    def _was_moved(self, who: int, step: UndoStep, after: Parts) -> bool:
        """Removed, sent off, retired or the like, which would have taken it out of a fight."""
        was, now = (each[f"{CHARACTERS}/{who}"] for each in (step.before, after))
        return ABSENT in (was, now) or _whereabouts(was) != _whereabouts(now)

    def _can_fight(self, path: str, part: Raw) -> bool:
        return part != ABSENT and not self._system.has_fallen(self._value(path, part))

    def _values_changed(self, step: UndoStep, after: Parts, among: Parts) -> set[tuple[int, str]]:
        """The values that a step changed, by label: a wound and a new maximum both count as HP."""
        changed = set()
        for who in _characters(among):
            path = f"{CHARACTERS}/{who}"
            if ABSENT not in (step.before[path], after[path]):
                sheets = (self._value(path, each[path]).sheet for each in (step.before, after))
                was, now = (self._system.values(each).items() for each in sheets)
                changed |= {(who, name) for name, _ in was ^ now}
        return changed

    def _remade(self, parts: Parts, step: UndoStep, after: Parts, merge: Merge) -> Parts:
        """Make a step's change again on `parts`. Returns only the parts that it changed."""
        remade = Parts()
        for path in parts.keys() & after.keys():
            versions = (self._game_of(path, each[path]) for each in (step.before, parts, after))
            game = merge(*versions)
            for character in game.characters.values() if merge.overlaps else ():
                self._system.keep_in_bounds(character.sheet)
            blank = self._system.scene_type()
            game.scenes = {key: each for key, each in game.scenes.items() if each != blank}
            remade[path] = parts_of(Raw(encode(game))).get(path, ABSENT)
        return remade

    def _game_of(self, path: str, part: Raw) -> AnyGame:
        """A game that has only this part, so that what was stored as a default is there."""
        if part == ABSENT and _is_a_scene(path):
            part = Raw(encode(self._system.scene_type()))
        return decode(put_back(NO_GAME, {path: part}), self._system.game_type)

    def _value(self, path: str, part: Raw) -> Any:
        game = self._game_of(path, part)
        return next(iter((game.scenes or game.characters).values()))

    def _round(self, path: str, part: Raw) -> tuple[int, int] | None:
        fight = self._value(path, part).fight
        return (fight.id, fight.round) if fight else None


def _keep(reversal: Reversal, step: UndoStep, remade: Parts) -> None:
    before = step.before | {path: reversal.parts[path] for path in remade}
    reversal.later.append(replace(step, before=before))
    reversal.parts |= remade


def _repeatable(step: UndoStep) -> set[Hashable]:
    """Tokens for an edit or a heal. Repeating one changes nothing, so comparing would miss it."""
    kind = "edit" if step.command in _SET_OUTRIGHT else step.command
    return {(kind, who) for who in _characters(step.before) if kind in ("edit", "heal")}


def _whereabouts(character: Raw) -> Figure:
    return replace(decode(character, Figure), revision=0, played=False, approved=False)


def _standing(fight: AnyFight | None) -> set[int]:
    return set(fight.standing() if fight else ())


def _is_a_scene(path: str) -> bool:
    return path.startswith(f"{SCENES}/")


def _characters(parts: Parts) -> set[int]:
    paths = (path.partition("/") for path in parts)
    return {int(key) for group, _, key in paths if group == CHARACTERS}
