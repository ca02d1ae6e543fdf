"""The GM's seat: taking it, handing it on, and replacing a GM who is lost."""

from luktao.chat.events import MembersLeft
from luktao.engine import cast
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.dispatch import seat_gm
from luktao.engine.needs import SenderIsAdmin
from luktao.engine.signals import Ask
from luktao.table.records import Choice
from luktao.table.table import Member
from luktao.text.fold import one_line
from luktao.text.terms import Flag, Names
from luktao.text.times import DAY
from luktao_rules.refusal import Refusal

feature = Feature()

_SILENT_DAYS = 3
"""How long a GM must have been silent for one vote to be enough."""


@feature.command("gm", "gm")
def gm(ctx: AnyContext) -> None:
    table, me = ctx.table, ctx.me
    people = {each.name: each.owner for each in cast.visible(ctx) if each.owner}
    people |= {each.name: each.id for each in table.members.values() if not each.gone}
    mentions = cast.mentioned(ctx)
    named, take, off = Names(people | mentions), Flag("take"), Flag("off")
    if (unknown := ctx.args.read(named, take, off)) and not (named or take or off):
        raise Refusal("gm.unknown", typed=one_line(unknown, 40))
    heir = named.value or me.id
    if heir not in table.members:
        name = next(text for text, user in mentions.items() if user == heir)
        table.members[heir] = Member(heir, one_line(name.lstrip("@"), 40))
    if off and ctx.is_gm:
        table.gm = ""
        ctx.tell("gm.stepped_down", name=ctx.person(me.id))
    elif not table.gm or (ctx.is_gm and heir != me.id):
        seat_gm(ctx, heir)
        going_on = ctx.tapped and "\n" in ctx.tapped.line
        if not going_on and not any(each.played for each in cast.visible(ctx)):
            ctx.say(f"{ctx.system.name}.gm_next")
    elif ctx.is_gm or heir == table.gm:
        ctx.say("gm.is", name=ctx.person(table.gm))
    elif named or take:
        _replace(ctx, heir)
    else:
        take_over = ctx.button("button.gm_lost", "gm", ctx.t.option("take"), user=me.id)
        raise Ask("gm.is", [take_over], name=ctx.person(table.gm))


def _replace(ctx: AnyContext, heir: str) -> None:
    table = ctx.table
    if ctx.fetch(SenderIsAdmin()):
        seat_gm(ctx, heir)
        return
    theirs = [each for each in ctx.game.characters.values() if each.owner not in ("", table.gm)]
    owners = {each.owner for each in theirs if each.played} or {each.owner for each in theirs}
    voters = {user for user in owners if not table.members[user].gone}
    if ctx.user not in voters:
        raise Refusal("gm.players_vote", name=ctx.person(table.gm))
    table.gm_votes[ctx.user] = heir
    votes = sum(table.gm_votes.get(voter) == heir for voter in voters)
    silent = ctx.world.now - table.members[table.gm].minute > _SILENT_DAYS * DAY
    needed = max(len(voters) // 2 + 1, 1 if silent else 2)
    if votes >= needed:
        seat_gm(ctx, heir)
    elif needed > len(voters):
        raise Refusal("gm.not_lost_yet", name=ctx.person(table.gm), days=_SILENT_DAYS)
    else:
        name = ctx.person(heir)
        ctx.tell("gm.vote", name=name, votes=votes, needed=needed)
        ctx.offer(Choice(ctx.t("button.vote", name=name), ctx.t.command("gm", name)))


@feature.on(MembersLeft)
def _members_left(ctx: AnyContext) -> None:
    assert isinstance(ctx.event, MembersLeft)
    for user in ctx.event.users:
        if member := ctx.table.members.get(user):
            member.gone = ctx.step.stirred = True
        if user == ctx.table.gm:
            ctx.table.gm = ""
            ctx.tell("gm.left", name=ctx.person(user))
            ctx.offer(ctx.button("button.gm", "gm"))
