"""Who may have the GM's seat. It opens the table's secrets, so nobody takes those alone."""

from luktao.chat.events import Person
from luktao.play.context import AnyContext
from luktao.play.pauses import Question
from luktao.table.actions import Choice, action
from luktao.table.facts import Entry
from luktao.table.logs import JOURNAL
from luktao.table.world import SenderIsAdmin


def seat(ctx: AnyContext, user: str) -> None:
    table = ctx.table
    table.gm, table.last_gm, table.gm_votes = user, "", {}
    table.second_gms = [each for each in table.second_gms if each != user]
    ctx.tell("gm.seated", name=ctx.person(user))


def depose(ctx: AnyContext, heir: str) -> None:
    """The second GMs go with the one who chose them."""
    for user in (each for each in ctx.table.second_gms if each != heir):
        ctx.tell("gm.second_no_more", name=ctx.person(user))
    ctx.table.second_gms = []
    seat(ctx, heir)


def vacate(ctx: AnyContext, user: str) -> None:
    """A second GM already knows the secrets, and so moves up with nobody's agreement."""
    table = ctx.table
    staying = [each for each in table.gms if each != user]
    if staying:
        table.gm, *table.second_gms = staying
    else:
        table.gm, table.last_gm = "", user


def fill_empty_seat(ctx: AnyContext, heir: str) -> Question | None:
    """Seat `heir`, or ask for a player's agreement. A player who names another has given theirs."""
    needed = must_agree(ctx, heir)
    if needed and ctx.user not in needed and not ctx.world.fetch(SenderIsAdmin()):
        name = ctx.person(heir).text
        agree = Choice(ctx.t("button.agree_gm", name=name), action("gm", named=Person(heir, name)))
        return Question("gm.needs_agreement", [agree], name=name)
    seat(ctx, heir)
    return None


def must_agree(ctx: AnyContext, heir: str) -> set[str]:
    """The players, of whom any one must agree. Nobody, if the seat shows its heir nothing new."""
    others = ctx.table.players_besides(heir, ctx.table.gm)
    knows_them = heir == ctx.table.last_gm or ctx.table.is_gm(heir)
    return others if others and not knows_them and _has_secrets(ctx, heir) else set()


def _has_secrets(ctx: AnyContext, heir: str) -> bool:
    """Whether the seat would show its heir something that they do not know."""
    game = ctx.game
    if any(each.veiled for each in game.characters.values()):
        return True
    prepared = game.prepared.checks if game.prepared else []
    if {*(each.user for each in game.secret_notes), *(each.author for each in prepared)} - {heir}:
        return True
    revealed = set()
    for entry in ctx.logs.holding(JOURNAL, Entry, "author_and_gm", "reveals"):
        revealed.add(entry.reveals)
        is_anothers = entry.secret and entry.user != heir
        if is_anothers and entry.numbers and entry.numbers[0] not in revealed:
            return True
    return False
