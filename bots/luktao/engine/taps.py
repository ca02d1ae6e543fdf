"""Buttons: a tap runs the line behind it, unless it is stale, doubled or someone else's."""

import re

from luktao.chat.events import Tap
from luktao.chat.replies import MOST_BUTTONS, Button
from luktao.engine import calls, cast
from luktao.engine.context import AnyContext, Page
from luktao.engine.needs import RECENT_OFFERS
from luktao.engine.reading import read_post
from luktao.engine.steps import step
from luktao.table import limits
from luktao.table.codec import decode
from luktao.table.records import OFFERS, Choice, Offer
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_DATA = re.compile(r"(\w{0,6}) ([0-9]{1,12}) ([0-9]{1,2})", re.ASCII)
_LONGEST_LABEL = 60


def _stamp(ctx: AnyContext) -> str:
    """Tells this table's buttons from those of one that the chat used to lead to."""
    return "".join(filter(str.isalnum, ctx.table.id))[-6:]


def make_buttons(ctx: AnyContext, page: Page) -> tuple[Button, ...]:
    unique = {(each.line, each.characters): each for each in page.choices}
    choices = list(unique.values())[:MOST_BUTTONS]
    if not choices:
        return ()
    for choice in choices:
        if choice.wait in ctx.table.prompts:
            choice.prompt = ctx.table.prompts[choice.wait].id
        if ctx.in_private:
            choice.user = ctx.user
    ctx.table.offers += 1
    ctx.logs.append(
        OFFERS, Offer(ctx.table.offers, choices, page.one_answer, ctx.message_id), limits.OFFERS
    )
    stem = f"{_stamp(ctx)} {ctx.table.offers}"
    return tuple(
        Button(one_line(each.label, _LONGEST_LABEL), f"{stem} {position}")
        for position, each in enumerate(choices)
    )


def run_tap(ctx: AnyContext, tap: Tap) -> bool:
    """Whether the tapped message's buttons are now of no use to anyone."""
    try:
        offer, position = _find(ctx, tap.data)
        choice = ctx.tapped = offer.choices[position]
        if not _is_live(ctx, choice):
            raise Refusal("tap.stale")
        if not ctx.user:
            _offer_typed_twin(ctx, choice)
            return False
        spent = offer.id, 0 if offer.one_answer else position
        if spent in ctx.me.tapped:
            raise Refusal("tap.doubled")
        acting = _character_for_tapper(ctx, choice)
    except Refusal as refusal:
        ctx.tapped = Choice("", "")
        calls.answer(ctx, refusal)
        return False
    game, rolls = ctx.table.game, ctx.table.rolls
    calls.run_calls(ctx, read_post(ctx.rulebook, choice.line).calls, acting)
    if (ctx.table.game, ctx.table.rolls) == (game, rolls):
        return False
    if member := ctx.table.members.get(ctx.user):
        oldest = ctx.table.offers - limits.OFFERS
        member.tapped = [each for each in member.tapped if each[0] > oldest]
        if _is_live(ctx, choice):
            member.tapped.append(spent)
    if offer.one_answer and (choice.user or choice.characters):
        return True
    return bool(choice.prompt) and not any(e.prompt and _is_live(ctx, e) for e in offer.choices)


def _find(ctx: AnyContext, data: str) -> tuple[Offer, int]:
    if (parts := _DATA.fullmatch(data)) and parts[1] == _stamp(ctx):
        age, position = ctx.table.offers - int(parts[2]), int(parts[3])
        if 0 <= age < limits.OFFERS:
            recent = ctx.logs.raw(OFFERS, max(age + 1, RECENT_OFFERS.last))
            if age < len(recent):
                offer = decode(recent[-1 - age], Offer)
                if offer.id == int(parts[2]) and position < len(offer.choices):
                    return offer, position
    raise Refusal("tap.stale")


def _is_live(ctx: AnyContext, choice: Choice) -> bool:
    if not choice.wait and not choice.prompt:
        return True
    current = ctx.table.prompts.get(choice.wait) if choice.wait else ctx.table.confirmation
    return current is not None and current.id == choice.prompt


def _character_for_tapper(ctx: AnyContext, choice: Choice) -> int:
    if choice.user and choice.user != ctx.user:
        raise Refusal("tap.not_yours", name=ctx.person(choice.user))
    if not choice.characters:
        return 0
    present = [each for each in cast.visible(ctx) if each.id in choice.characters]
    if not present:
        raise Refusal("tap.stale")
    for character in present:
        if cast.player_of(ctx, character) == ctx.user:
            return character.id
    raise Refusal("tap.not_yours", name=ctx.names(each.id for each in present))


def _offer_typed_twin(ctx: AnyContext, choice: Choice) -> None:
    """LINE may not say who tapped. It always says who sent a message."""
    line = choice.line
    npcs = [each for each in cast.visible(ctx) if each.npc and each.id in choice.characters]
    if npcs:
        line = ctx.t.command("as", npcs[0].name, line)
    with step(ctx):
        ctx.say("tap.who", line=line)
        ctx.page.twins.append(Button(one_line(choice.label, _LONGEST_LABEL), says=line))
