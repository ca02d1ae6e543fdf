"""What `/item` and `/skill` read in any game: whose thing it is, and what is to become of it."""

from collections.abc import Callable, Iterable

from luktao.engine import cast
from luktao.engine.context import Context
from luktao.table.game import Character, SceneT, SheetT
from luktao.text.args import Args, without_particles
from luktao.text.fold import plain
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import Refusal


def whose(ctx: Context[SheetT, SceneT]) -> Names[Character[SheetT]]:
    """The GM may name anyone, and a player their own."""
    among = None if ctx.is_gm else cast.owned_by(ctx, ctx.user)
    return Names(cast.by_name(ctx, among), exact=True)


def read_thing(
    ctx: Context[SheetT, SceneT], had: Callable[[SheetT], Iterable[str]]
) -> tuple[Character[SheetT], bool, str]:
    """Whose it is, whether to drop it, and what it is, less particles."""
    named, drop = whose(ctx), Flag("drop")
    text = ctx.args.read(named, drop, Flag("add"))
    glued = [each for each in drop.words if not each.isascii() and text.startswith(each)]
    if glued and not drop:
        ctx.args.unread = text = text.removeprefix(glued[0])
    character = named.value or cast.actor(ctx)
    use, old = Flag("use"), Names({name: name for name in had(character.sheet)}, exact=True)
    Args(text).read(old, use)
    if use and old.value:
        ctx.args.accept()
        raise Refusal("item.named_to_use", thing=old.value)
    return character, bool(drop or glued), without_particles(plain(text))
