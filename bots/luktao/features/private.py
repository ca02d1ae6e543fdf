"""`/table`: which group's table a private chat leads to."""

from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.needs import SenderTables
from luktao.engine.signals import Ask
from luktao.table.codec import Unreadable, decode, decode_table
from luktao.table.records import Choice
from luktao.table.table import Table
from luktao.text.fold import one_line
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import NothingToActOn, Refusal

feature = Feature()

_NAMES_SHOWN = 3
_LONGEST_TITLE = 40


@feature.command("table", "post", private=True)
def table(ctx: AnyContext) -> None:
    if not ctx.place.private:
        raise NothingToActOn("table.private_only")
    tables = _tables_of_sender(ctx)
    if not tables:
        raise Refusal("table.none")
    titles = {each.id: _title(ctx, each) for each in tables}
    named, off = Names(_by_title(titles), unlisted={id_: id_ for id_ in titles}), Flag("off")
    unknown = ctx.args.read(named, off)
    if off:
        ctx.step.chosen_table = ""
        ctx.say("table.left")
    elif named.value or (len(tables) == 1 and not unknown):
        ctx.step.chosen_table = chosen = named.value or tables[0].id
        ctx.say("table.chosen", title=titles[chosen])
        is_gm = any(each.id == chosen and each.gm == ctx.user for each in tables)
        ctx.say("table.for_the_gm" if is_gm else "table.for_a_player")
    else:
        choices = [
            Choice(f"✓ {title}" if id_ == ctx.table.id else title, ctx.t.command("table", id_))
            for id_, title in titles.items()
        ]
        raise Ask("table.which", choices)


def _tables_of_sender(ctx: AnyContext) -> list[Table]:
    """The most lately played first. One that cannot be read must not bar the way to the others."""
    tables = []
    for state in ctx.fetch(SenderTables()):
        try:
            tables.append(decode_table(state))
        except Unreadable:
            continue
    mine = [each for each in tables if ctx.user in each.members]
    return sorted(mine, key=lambda each: (-each.members[ctx.user].minute, each.title))


def _by_title(titles: dict[str, str]) -> dict[str, str]:
    """A title that two tables share names neither."""
    shown = list(titles.values())
    return {title: id_ for id_, title in titles.items() if shown.count(title) == 1}


def _title(ctx: AnyContext, table: Table) -> str:
    """LINE's events do not name their group, so it may have to go by who plays there."""
    if table.title:
        return one_line(table.title, _LONGEST_TITLE)
    game = decode(table.game, ctx.rulebook.systems[table.system].game_type)
    names = [each.name for each in game.characters.values() if not each.npc]
    names = names or [each.name for each in table.members.values() if each.name]
    return one_line(", ".join(names[:_NAMES_SHOWN]), _LONGEST_TITLE) or ctx.t("table.untitled")
