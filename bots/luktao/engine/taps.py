"""Buttons: a tap runs the action behind it, unless it is stale, doubled or someone else's."""

import re
from hashlib import blake2s

from msgspec.structs import replace

from luktao.chat.events import Event, Message, Tap
from luktao.chat.replies import MOST_BUTTONS, Button
from luktao.engine import running
from luktao.engine.steps import step
from luktao.play import waits
from luktao.play.context import AnyContext
from luktao.play.draft import Page
from luktao.play.pauses import Blocked
from luktao.reading.answers import typed_label
from luktao.reading.exact import Reading
from luktao.table import limits
from luktao.table.actions import Action, Choice, Offer, action
from luktao.table.codec import decode, encode
from luktao.table.logs import OFFERS, PRIVATE_OFFERS, RECENT_OFFERS
from luktao.table.table import Asked, Member
from luktao.telling.phrases import listed, shown
from luktao.telling.times import MINUTE
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal

_DATA = re.compile(r"([0-9]{1,12})-([0-9]{1,2})-([0-9a-f]{10})")
_TYPED_MARK = "🔘"
_LONGEST_LABEL = 60
_TIME_TO_ANSWER = 10 * MINUTE


def _seal(ctx: AnyContext, offer: bytes) -> str:
    """Ties a button to this table and to what it stood for, since a restore reuses numbers."""
    return blake2s(ctx.table.id.encode() + offer, digest_size=5).hexdigest()


def _offers_here(ctx: AnyContext) -> tuple[str, int]:
    """The log of this chat's offers, and the id of its newest."""
    table = ctx.table
    return (PRIVATE_OFFERS, table.private_offers) if ctx.in_private else (OFFERS, table.offers)


def make_buttons(ctx: AnyContext, page: Page) -> tuple[Button, ...]:
    if not page.choices or ctx.message_id in ctx.table.unsent_at:
        return ()
    unique = {(encode(each.action), each.characters): each for each in page.choices}
    choices = list(unique.values())[:MOST_BUTTONS]
    commands, table = ctx.rulebook.commands[ctx.table.system], ctx.table
    for choice in choices:
        choice.action.game = choice.action.game or commands[choice.action.command].game
        if choice.wait in table.prompts:
            choice.prompt = table.prompts[choice.wait].id
        if ctx.in_private:
            choice.user = ctx.user
    if ctx.in_private:
        table.private_offers += 1
    else:
        table.offers += 1
    log, newest = _offers_here(ctx)
    offer = Offer(newest, ctx.world.now, choices, page.one_answer, ctx.message_id)
    offer.topic = page.place.topic
    seal = _seal(ctx, ctx.logs.append(log, offer, limits.OFFERS))
    _note_who_is_asked(ctx, page, newest)
    nameless = table.taps_are_nameless and not page.place.private
    return tuple(
        _button(each, f"{offer.id}-{position}-{seal}", as_message=nameless and not each.discreet)
        for position, each in enumerate(choices)
    )


def _button(choice: Choice, data: str, *, as_message: bool) -> Button:
    label = one_line(choice.label, _LONGEST_LABEL)
    if as_message:
        return Button(label, says=f"{label} {_TYPED_MARK}{data}")
    return Button(label, data, discreet=choice.discreet)


def _note_who_is_asked(ctx: AnyContext, page: Page, offer: int) -> None:
    """For a while, these people may type a button's label with no slash."""
    for member in filter(None, map(ctx.table.members.get, page.asked)):
        member.asked = Asked(offer, ctx.in_private, ctx.world.now + _TIME_TO_ANSWER)


def may_be_answering(member: Member | None, text: str, now: float) -> bool:
    asked = member and member.asked
    return bool(asked and asked.until > now) and len(text) <= _LONGEST_LABEL


def typed_answer(ctx: AnyContext, text: str, *, plain: bool) -> str | None:
    """The data of the button whose label was typed. With no slash, only a question's counts."""
    member, (_, newest) = ctx.table.members.get(ctx.user), _offers_here(ctx)
    if len(text) > _LONGEST_LABEL or not newest or (plain and text.isdigit()):
        return None
    asked = member.asked if member and may_be_answering(member, text, ctx.world.now) else None
    ages = [newest - asked.offer] if asked and asked.privately == ctx.in_private else []
    for age in ages if plain else dict.fromkeys([*ages, 0]):
        if stored := _stored_offer(ctx, age):
            offer = decode(stored, Offer)
            choices = enumerate(offer.choices)
            labels = {at: each.label for at, each in choices if _may_be_typed(ctx, each, plain)}
            position = typed_label(text, labels, takes_yes=age in ages and not plain)
            if position is not None:
                return f"{offer.id}-{position}-{_seal(ctx, stored)}"
    return None


def _may_be_typed(ctx: AnyContext, choice: Choice, plain: bool) -> bool:
    command = ctx.rulebook.commands[ctx.table.system].get(choice.action.command)
    try:
        _character_for_tapper(ctx, choice)
    except Refusal:
        return False
    return _is_live(ctx, choice) and not (plain and command and command.destructive)


def typed_tap(event: Event) -> Tap | None:
    """The tap that a message stands for, if a button sent it."""
    if not isinstance(event, Message) or _TYPED_MARK not in event.text:
        return None
    if not _DATA.fullmatch(data := event.text.rpartition(_TYPED_MARK)[2].strip()):
        return None
    envelope = {name: getattr(event, name) for name in Event.__struct_fields__}
    return Tap(**envelope, data=data)


def run_tap(ctx: AnyContext, data: str) -> bool:
    """Run a tap. Returns whether the tapped message's buttons are now of no use to anyone."""
    if (found := _find(ctx, data)) is None:
        _offer_fresh_buttons(ctx)
        return False
    offer, position = found
    if isinstance(ctx.event, Tap) and ctx.event.topic_is_unknown:
        ctx.place, ctx.scene_id = replace(ctx.place, topic=offer.topic), offer.topic
    choice = ctx.tapped = offer.choices[position]
    # Private offers are numbered apart, so a member's list tells them by a minus sign.
    spent = -offer.id if ctx.remote else offer.id, 0 if offer.one_answer else position
    try:
        if not _is_live(ctx, choice):
            raise Refusal("tap.stale")
        if not ctx.user:
            _offer_as_a_message(ctx, choice, data)
            return False
        if spent in ctx.me.tapped:
            raise Refusal("tap.doubled")
        actor = _character_for_tapper(ctx, choice)
    except Refusal as refusal:
        running.refuse(ctx, refusal)
        return False
    game, rolls = ctx.table.game, ctx.table.rolls
    if not choice.first or running.run(ctx, [Reading(choice.first)]):
        running.run(ctx, [Reading(choice.action)], actor)
    if (ctx.table.game, ctx.table.rolls) == (game, rolls):
        return False
    for member in filter(None, map(ctx.table.members.get, _spent_for(ctx, choice))):
        member.tapped = [each for each in member.tapped if _is_kept(ctx, each[0])]
        if _is_live(ctx, choice):
            member.tapped.append(spent)
    if offer.one_answer and (choice.user or choice.characters):
        return True
    return bool(choice.prompt) and not any(e.prompt and _is_live(ctx, e) for e in offer.choices)


def _spent_for(ctx: AnyContext, choice: Choice) -> set[str]:
    """The tapper, and the other of a GM and a player who share a button."""
    shared = filter(None, map(ctx.view.figure, choice.characters if choice.user else ()))
    return {ctx.user, choice.user, *(each.owner for each in shared)}


def _is_kept(ctx: AnyContext, offer: int) -> bool:
    newest = ctx.table.private_offers if offer < 0 else ctx.table.offers
    return abs(offer) > newest - limits.OFFERS


def _find(ctx: AnyContext, data: str) -> tuple[Offer, int] | None:
    if parts := _DATA.fullmatch(data):
        _, newest = _offers_here(ctx)
        stored, position = _stored_offer(ctx, newest - int(parts[1])), int(parts[2])
        if stored and parts[3] == _seal(ctx, stored):
            offer = decode(stored, Offer)
            return (offer, position) if position < len(offer.choices) else None
    return None


def _stored_offer(ctx: AnyContext, age: int) -> bytes | None:
    if not 0 <= age < limits.OFFERS:
        return None
    log, _ = _offers_here(ctx)
    recent = ctx.logs.raw(log, max(age + 1, RECENT_OFFERS.last))
    return recent[-1 - age] if age < len(recent) else None


def _offer_fresh_buttons(ctx: AnyContext) -> None:
    """For a button that this table no longer has: too old, or from before an upgrade or restore."""
    with step(ctx):
        ctx.say("tap.forgotten")
        view, pending = ctx.view, ctx.table.confirmation
        if pending and pending.expires >= ctx.world.now and pending.user == ctx.user:
            # Its question is asked again, so that nobody confirms what they cannot see.
            ctx.offer(
                Choice(pending.action.typed or ctx.t.command("confirm"), pending.action, ctx.user)
            )
        if not ctx.remote and waits.named(ctx):
            ctx.page.shows_waits = True
        elif not ctx.remote and view.scene.checks:
            ctx.offer(Choice(ctx.t.command("try"), Action("try")))
        elif view.own:
            ctx.offer(*ctx.system.suggestions(view, ctx[view.own.id]))
        if not ctx.page.shows_waits:
            ctx.offer(Choice(ctx.t.command("help"), Action("help")))


def _is_live(ctx: AnyContext, choice: Choice) -> bool:
    if not choice.wait and not choice.prompt:
        return True
    current = ctx.table.prompts.get(choice.wait) if choice.wait else ctx.table.confirmation
    return current is not None and current.id == choice.prompt


def _character_for_tapper(ctx: AnyContext, choice: Choice) -> int:
    if not choice.characters:
        if choice.user and choice.user != ctx.user:
            raise Refusal("tap.not_yours", name=ctx.person(choice.user).text)
        return 0
    view = ctx.view
    present = list(filter(None, map(view.figure, choice.characters)))
    if not present:
        raise Refusal("tap.stale")
    for figure in present:
        if view.plays(figure):
            return figure.id
    prompt = ctx.table.prompts.get(choice.wait)
    if prompt and prompt.with_gm and ctx.is_gm:
        return present[0].id
    if choice.user == ctx.user and not ctx.in_private:
        return 0
    if ctx.is_gm and choice.wait and not (present[1:] or ctx.in_private):
        label = ctx.t("button.play_for", name=present[0].name)
        for_them = action("as", hero=present[0], then=choice.action)
        way_out = Choice(label, for_them, ctx.user, wait=choice.wait)
        raise Blocked("tap.not_yours", way_out, name=shown(listed(present)))
    raise Refusal("tap.not_yours", name=shown(listed(present)))


def _offer_as_a_message(ctx: AnyContext, choice: Choice, data: str) -> None:
    """LINE may not say who tapped. It always says who sent a message."""
    with step(ctx):
        ctx.say("tap.who")
        ctx.page.typed_buttons.append(_button(choice, data, as_message=True))
