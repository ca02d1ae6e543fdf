"""Who is at the table: seating a speaker, and holding them to a pace."""

from luktao.chat.events import Person
from luktao.play.system import AnyContext
from luktao.table import limits
from luktao.table.table import Member
from luktao.table.world import SenderName
from luktao.telling.times import DAY, MINUTE
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_LONGEST_NAME = 40


class Ignored(Exception):
    """The speaker has already been told to slow down."""


def seat(ctx: AnyContext, person: Person) -> Member:
    members, now = ctx.table.members, int(ctx.world.now)
    if person.id not in members:
        _make_room(ctx)
        members[person.id] = Member(person.id)
    member = members[person.id]
    name = person.name
    if not name and now - member.named_at > (DAY if member.name else MINUTE):
        name, member.named_at = ctx.world.fetch(SenderName()), now
    if name and name != member.name:
        member.name = one_line(name, _LONGEST_NAME)
    member.handle, member.gone = person.handle, False
    return member


def _make_room(ctx: AnyContext) -> None:
    table = ctx.table
    if len(table.members) >= limits.ONLOOKERS:
        staying = {table.gm, *(each.owner for each in ctx.game.characters.values())}
        idle = [
            each for each in table.members.values() if each.id not in staying and not each.saved
        ]
        if len(idle) >= limits.ONLOOKERS:
            del table.members[min(idle, key=lambda each: each.minute).id]


def keep_pace(ctx: AnyContext, commands: int) -> None:
    member, now = ctx.me, int(ctx.world.now)
    if now - member.minute >= MINUTE:
        member.minute, member.commands = now, 0
    if not ctx.world.live:
        return
    most = limits.GM_COMMANDS_A_MINUTE if ctx.is_gm else limits.COMMANDS_A_MINUTE
    if member.commands > most:
        raise Ignored
    member.commands += commands
    if member.commands > most:
        raise Refusal("command.too_fast", name=ctx.person(member.id).text, most=most)
