"""`/board`: a link to the whole table on one page, or that page as a file."""

from luktao.play import dispatch
from luktao.play.context import AnyContext
from luktao.reading.commands import Commands
from luktao.table import board_links
from luktao.table.table import BoardLink
from luktao.table.world import BoardAddress, FreshKey
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.add("board", "post", only_shows=True, private=True, everyday_word=True)
def board(ctx: AnyContext) -> None:
    if not (address := ctx.world.fetch(BoardAddress())):
        _send_as_a_file(ctx)
        return
    table, now = ctx.table, int(ctx.world.now)
    user = ctx.me.id if ctx.place.private else board_links.GROUP
    # The group's link keeps its key, since it may be pinned. A personal one gets a new key.
    kept = None if user else board_links.working(table, now).get(user)
    key = kept.key if kept else ctx.world.fetch(FreshKey())
    table.board_links[user] = BoardLink(key, now + board_links.lifetime(user))
    link = f"{address.rstrip('/')}/board/{table.id}.{key}"
    ctx.say("board.personal_link" if user else "board.group_link", link=link)


def _send_as_a_file(ctx: AnyContext) -> None:
    from luktao.board.drawing import as_a_file

    ctx.say("board.personal_file" if ctx.place.private else "board.group_file")
    ctx.attach("board.html", "text/html", as_a_file(ctx))


@commands.form("board/off", keywords=("off",), only_shows=False, destructive=True)
def revoke(ctx: AnyContext) -> None:
    """The GM revokes every link. A player, in private, revokes their own."""
    links = ctx.table.board_links
    if ctx.place.private and not ctx.is_gm:
        if not links.pop(ctx.me.id, None):
            raise Refusal("board.no_own_link")
        ctx.say("board.own_revoked")
        return
    dispatch.require_gm(ctx)
    links.clear()
    ctx.say("board.revoked")
