"""Who is at the table: seating a speaker, noting who has left, and holding each to a pace."""

from luktao.chat.events import Person
from luktao.play.context import AnyContext
from luktao.table import limits
from luktao.table.table import Member, Table
from luktao.table.world import SenderName
from luktao.telling.times import DAY, HOUR, MINUTE
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_LONGEST_NAME = 40


class Ignored(Exception):
    """Raised to drop a flooder's message silently, once they have been told to slow down."""


def seat(ctx: AnyContext, person: Person, *, by_command: bool) -> Member:
    member, now = ctx.table.members.get(person.id) or add(ctx, person.id), int(ctx.world.now)
    name = person.name
    if not name and now - member.named_at > (DAY if member.name else MINUTE):
        name, member.named_at = ctx.world.fetch(SenderName()), now
    if name and name != member.name:
        member.name = one_line(name, _LONGEST_NAME)
    member.handle = person.handle
    if member.gone and not ctx.remote:
        # What they sent before they left can arrive after the notice that they have.
        sent_at = ctx.event.sent_at
        is_back = sent_at > ctx.table.left_at.get(person.id, 0) if sent_at else by_command
        member.gone = not is_back
    return member


def of(ctx: AnyContext, named: Person) -> Member:
    """The member for a person who was named, added if they have never spoken to the bot."""
    if named.id not in ctx.table.members:
        add(ctx, named.id).name = named.name
    if (member := ctx.table.members[named.id]).gone:
        raise Refusal("person.has_left", name=named.name)
    return member


def add(ctx: AnyContext, user: str) -> Member:
    table = ctx.table
    if len(table.members) >= limits.ONLOOKERS:
        staying = {*table.gms, *(each.owner for each in ctx.game.characters.values())}
        others = (each for each in table.members.values() if each.id not in staying)
        idle = [each for each in others if not (each.saved or each.set_aside)]
        if len(idle) >= limits.ONLOOKERS:
            del table.members[min(idle, key=lambda each: (each.played, each.minute)).id]
    table.members[user] = Member(user, gone=user in table.left_at)
    return table.members[user]


def note_withdrawn(ctx: AnyContext, times: dict[str, float], key: str) -> None:
    """Note when a member left or a message was unsent, since their posts may arrive later."""
    times[key] = ctx.event.sent_at or ctx.world.now
    if len(times) > limits.LATELY_WITHDRAWN:
        del times[next(iter(times))]


def forget_withdrawn(table: Table, now: float) -> None:
    """Forget day-old notices of leaving and unsending: no platform delivers a post that late."""
    for times in (table.left_at, table.unsent_at):
        for key in [key for key, at in times.items() if at < now - DAY]:
            del times[key]


def is_gm_due_to_be_noted(table: Table, user: str, now: float) -> bool:
    """Any post shows that the GM is not lost, but once an hour is often enough to note it."""
    return bool(user) and user == table.gm and now - table.members[user].minute > HOUR


def note_heard(member: Member, now: float) -> None:
    if not 0 <= now - member.minute < MINUTE:
        member.minute, member.commands = int(now), 0


def keep_pace(ctx: AnyContext, commands: int) -> None:
    note_heard(member := ctx.me, ctx.world.now)
    if not ctx.world.live:
        return
    most = limits.GM_COMMANDS_A_MINUTE if ctx.is_gm else limits.COMMANDS_A_MINUTE
    if member.commands > most:
        raise Ignored
    member.commands += commands
    if member.commands > most:
        raise Refusal("command.too_fast", name=ctx.person(member.id).text, most=most)
