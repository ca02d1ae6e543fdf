"""The links to a table's board, keyed by the user whose view each shows, or by `GROUP`."""

from secrets import compare_digest

from luktao.table import limits
from luktao.table.table import BoardLink, Table

GROUP = ""


def lifetime(user: str) -> int:
    return limits.KEEP_A_GROUP_LINK if user == GROUP else limits.KEEP_A_PERSONAL_LINK


def working(table: Table, now: float) -> dict[str, BoardLink]:
    """The links that still open. None do once the bot is removed, as nobody could revoke them."""

    def is_here(user: str) -> bool:
        return user == GROUP or (user in table.members and not table.members[user].gone)

    links = () if table.bot_removed else table.board_links.items()
    return {user: link for user, link in links if now < link.expires and is_here(user)}


def holder(table: Table, key: str, now: float) -> str | None:
    """Whose view a key opens, if it opens any."""
    links = working(table, now).items()
    return next((user for user, link in links if compare_digest(link.key, key)), None)
