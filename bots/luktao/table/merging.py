"""The three-way merge that replays later steps after an old one is undone. It knows no game."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from luktao.table.codec import encode
from luktao_rules.counter import Counter
from luktao_rules.stack import Stack

T = TypeVar("T")

_MISSING: Any = object()
_STAMPS = "revision", "attended", "approved"
"""Fields that only note the latest change, so that two changes to one are no overlap."""
_STAYS_SET = "played"
"""A field that stays set once it is, since any later change would have set it too."""


@dataclass
class Merge:
    """Where both sides changed one value, the later prevails, unless amounts are to add up."""

    adds_up: bool
    overlaps: bool = False
    """Set once both sides have changed the same value."""
    is_impossible: bool = False
    """The later change is to a thing that is no longer there, or spends more than there now is."""

    def __call__(self, base: T, changed: T, later: T) -> T:
        """`later` was made from `base`. Returns what it would have made from `changed`."""
        if changed == base:
            return later
        if later == base:
            return changed
        merged: T = self._both(base, changed, later)
        return merged

    def _both(self, base: Any, changed: Any, later: Any) -> Any:
        if self.adds_up and (amount := _amount_field(base, changed, later)):
            return self._stock(amount, base, changed, later)
        if type(base) is type(changed) is type(later):
            if isinstance(base, Struct) and _id(base) == _id(changed) == _id(later):
                return self._fields(base, changed, later)
            if isinstance(base, dict):
                return self._members(base, changed, later)
            if isinstance(base, list):
                return list(self._members(*map(_keyed, (base, changed, later))).values())
            if type(base) is int and self.adds_up:
                self.overlaps, total = True, later + changed - base
                return total if min(base, changed, later) < 0 else max(0, total)
        self.overlaps = True
        self.is_impossible |= changed is _MISSING and later is not _MISSING
        return later

    def _stock(self, amount: str, *versions: Any) -> Any:
        """Merge a stack or a counter by adding up its amount. A missing one counts as 0."""
        self.overlaps = True
        model = next(each for each in reversed(versions) if each is not _MISSING)
        was, one, other = (getattr(each, amount, 0) for each in versions)
        total = other + one - was
        stock = self._fields(*(model if each is _MISSING else each for each in versions))
        stock = replace(stock, **{amount: total})
        if isinstance(stock, Stack):
            self.is_impossible |= total < 0
            return stock if total > 0 else _MISSING
        if isinstance(stock, Counter) and min(was, one, other) >= 0:
            self.is_impossible |= total < 0 and not stock.full
            stock.change(0)
        return _MISSING if versions[-1] is _MISSING else stock

    def _fields(self, base: Struct, changed: Struct, later: Struct) -> Struct:
        def merged(name: str) -> object:
            was, one, other = (getattr(each, name) for each in (base, changed, later))
            prevails = name == _STAYS_SET or (name in _STAMPS and other != was)
            return other if prevails else self(was, one, other)

        return replace(later, **{name: merged(name) for name in later.__struct_fields__})

    def _members(
        self, base: dict[Any, Any], changed: dict[Any, Any], later: dict[Any, Any]
    ) -> dict[Any, Any]:
        order, place = list(later), 0
        for key in changed:
            if key not in later:
                order.insert(place, key)
            place = order.index(key) + 1
        merged = {
            key: self(*(each.get(key, _MISSING) for each in (base, changed, later)))
            for key in dict.fromkeys([*order, *base])
        }
        return {key: each for key, each in merged.items() if each is not _MISSING}


def _amount_field(*versions: object) -> str:
    there = [each for each in versions if each is not _MISSING]
    kinds = ((Stack, "count"), (Counter, "value"))
    return next((name for kind, name in kinds if all(isinstance(e, kind) for e in there)), "")


def _id(thing: object) -> object:
    return getattr(thing, "id", None)


def _keyed(things: list[T]) -> dict[Hashable, T]:
    """A thing in a list is known by its id, or its name, or else by all that it is."""
    keyed: dict[Hashable, T] = {}
    seen: dict[object, int] = defaultdict(int)
    for each in things:
        key = _id(each) or getattr(each, "name", None) or encode(each)
        seen[key] += 1
        keyed[key, seen[key]] = each
    return keyed
