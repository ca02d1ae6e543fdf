"""Putting items on a sheet and taking them off, in any game. Like items are one stack."""

from collections.abc import Iterable
from itertools import count as numbers
from typing import Any, TypeVar

from msgspec.structs import replace

from luktao.play import cast, usables
from luktao.play.context import AnyContext
from luktao.reading.counts import name_and_count
from luktao.table.facts import Words
from luktao.table.game import AnyCharacter
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal
from luktao_rules.stack import MOST_IN_A_STACK, Stack

StackT = TypeVar("StackT", bound=Stack)


def take(ctx: AnyContext, hero: AnyCharacter, name: str, count: int | None = 1) -> Any:
    """Take so many of an item from a character, or all for None, and return them as a stack."""
    carried = ctx.system.items(hero.sheet)
    restack(carried)
    if (stack := find(carried, name)) is None:
        raise cast.not_carried(hero, name)
    taken = replace(stack, count=stack.count if count is None else count)
    taken.check_count()
    if taken.count > stack.count:
        if not ctx.view.sheet(hero):
            raise Refusal("character.veiled", name=hero.name)
        raise Refusal("item.too_few", name=hero.name, item=stack.name, count=stack.count)
    stack.count -= taken.count
    carried[:] = [each for each in carried if each.count]
    return taken


def put(carried: list[StackT], new: StackT) -> StackT:
    """Add a stack that was handed over, and return it.

    A different thing of that name is numbered.
    """
    restack(carried)
    names = (f"{new.name}{number}" if number > 1 else new.name for number in numbers(1))
    name = next(e for e in names if not (old := find(carried, e)) or _are_alike(old, new))
    return _add(carried, replace(new, name=name))


def gain(carried: list[StackT], gained: Iterable[StackT]) -> list[StackT]:
    """Add new items, and return what was gained.

    A known name adds to its stack, and a new description of it replaces the old.
    """
    restack(carried)
    had = []
    for new in gained:
        old = find(carried, new.name)
        if not old and (old := next((e for e in carried if _describes(e.name, new.name)), None)):
            new = replace(new, name=old.name)
        is_redescribed = old and not (_are_alike(old, new) or _are_alike(type(new)(new.name), new))
        if not old and (old := next((e for e in carried if _describes(new.name, e.name)), None)):
            is_redescribed = True
        if old and is_redescribed:
            had.append(replace(new, count=new.count if new.count > 1 else old.count))
            carried[carried.index(old)] = replace(had[-1])
        else:
            had.append(replace(_add(carried, new), count=new.count))
    return had


def tell_gain(ctx: AnyContext, hero: AnyCharacter, gained: list[StackT]) -> None:
    texts = (ctx.system.item_text(ctx.t, each) for each in gained)
    ctx.tell("item.gained", name=hero, item=Words(", ".join(texts)))
    carried = ctx.system.items(hero.sheet)
    say_how_many(ctx, hero, [each for each in gained if each not in carried])
    if ctx.view.sheet(hero):
        usables.say_what_they_do(ctx, hero.sheet, usables.called(ctx, hero.sheet, gained))


def say_how_many(ctx: AnyContext, hero: AnyCharacter, moved: list[StackT]) -> None:
    """How many a character now has of some items, if any, and if that is no secret."""
    carried = ctx.system.items(hero.sheet) if ctx.view.sheet(hero) else []
    now = filter(None, (find(carried, each.name) for each in moved))
    if texts := dict.fromkeys(f"{each.name} x{each.count}" for each in now):
        ctx.say("item.now", name=hero, items=", ".join(texts))


def rewrite(carried: list[StackT], written: list[StackT]) -> None:
    """What a sheet's text says of an item replaces what was there, and the rest of it stays."""
    restack(carried)
    restack(written := [replace(each) for each in written])
    others = [each for each in carried if not find(written, each.name)]
    for new in written:
        old = find(carried, new.name)
        if not old and (old := described(others, new.name)):
            others.remove(old)
            rest = old.name[len(new.name) :].strip()
            if _adds_to(old.name, new.name) and not find(written, rest):
                new.name = old.name
        if not old:
            carried.append(new)
            continue
        is_redescribed = _key(new.name) != _key(old.name) or not _are_alike(old, new)
        if new.count == 1 and is_redescribed:
            new.count = old.count
        carried[carried.index(old)] = new


def described(carried: list[StackT], name: str) -> StackT | None:
    """The one item whose name differs from `name` only by a description, if there is one."""
    bare = name.partition("(")[0].strip()
    alike = [e for e in carried if _adds_to(e.name, bare) or _adds_to(name, e.name)]
    return alike[0] if len(alike) == 1 else None


def find(carried: list[StackT], name: str) -> StackT | None:
    key = _key(name)
    alike = [each for each in carried if _key(each.name) == key]
    return next((each for each in alike if each.name == name), alike[0] if alike else None)


def restack(carried: list[StackT]) -> None:
    """Tidy a list from an older sheet, which may have a count in a name, or the same item twice."""
    stacks: list[StackT] = []
    for each in carried:
        name, count = name_and_count(each.name)
        if each.count == 1 <= count <= MOST_IN_A_STACK:
            each.name, each.count = name, count
        if (old := find(stacks, each.name)) and _are_alike(old, each):
            old.count += each.count
        else:
            stacks.append(each)
    carried[:] = stacks


def _add(carried: list[StackT], new: StackT) -> StackT:
    new.check_count()
    if old := find(carried, new.name):
        old.count += new.count
        return old
    carried.append(replace(new))
    return carried[-1]


def _key(name: str) -> str:
    """The key on which items stack, which ignores a count and an English plural."""
    return name_key(name_and_count(name)[0]).removesuffix("s")


def _describes(name: str, bare: str) -> bool:
    """Whether `name` is `bare` with a description, as `potion (heals 2 HP)` is of `potion`."""
    return "(" in name and _key(name.partition("(")[0]) == _key(bare)


def _adds_to(name: str, bare: str) -> bool:
    """As `bow 20 arrows` does to `bow`. With no number, `rope ladder` is another thing."""
    is_longer = name.lower().startswith(f"{bare.lower()} ")
    has_a_number = any(map(str.isdigit, name[len(bare) :].partition("(")[0]))
    return _describes(name, bare) or (is_longer and has_a_number)


def _are_alike(one: StackT, other: StackT) -> bool:
    return replace(one, name=other.name, count=other.count) == other
