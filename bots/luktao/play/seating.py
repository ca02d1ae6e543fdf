"""Who may have the GM's seat. It opens the table's secrets, so nobody takes those alone."""

from luktao.chat.events import Person
from luktao.play.pauses import Question
from luktao.play.system import AnyContext
from luktao.table.actions import Choice, action
from luktao.table.facts import Entry
from luktao.table.logs import JOURNAL
from luktao.table.world import SenderIsAdmin


def seat(ctx: AnyContext, user: str) -> None:
    ctx.table.gm, ctx.table.last_gm, ctx.table.gm_votes = user, "", {}
    ctx.tell("gm.seated", name=ctx.person(user))


def vacate(ctx: AnyContext) -> None:
    ctx.table.gm, ctx.table.last_gm = "", ctx.table.gm


def fill_empty_seat(ctx: AnyContext, heir: str) -> Question | None:
    """The speaker's own word counts as agreement to anyone else's taking it."""
    needed = must_agree(ctx, heir)
    if needed and ctx.user not in needed and not ctx.world.fetch(SenderIsAdmin()):
        name = ctx.person(heir).text
        agree = Choice(ctx.t("button.agree_gm", name=name), action("gm", named=Person(heir, name)))
        return Question("gm.needs_agreement", [agree], name=name)
    seat(ctx, heir)
    return None


def must_agree(ctx: AnyContext, heir: str) -> set[str]:
    """The players of whom one must agree. Nobody, if the seat shows its heir nothing new."""
    others = ctx.table.players_besides(heir, ctx.table.gm)
    return others if others and heir != ctx.table.last_gm and _has_secrets(ctx, heir) else set()


def _has_secrets(ctx: AnyContext, heir: str) -> bool:
    if any(each.veiled for each in ctx.game.characters.values()):
        return True
    revealed = set()
    for entry in ctx.logs.holding(JOURNAL, Entry, "author_and_gm", "reveals"):
        revealed.add(entry.reveals)
        is_anothers = entry.secret and entry.user != heir
        if is_anothers and entry.numbers and entry.numbers[0] not in revealed:
            return True
    return False
