"""`/give`: items and counters change hands in one step, which makes none and loses none."""

from copy import deepcopy

from luktao.chat.replies import MOST_BUTTONS
from luktao.play import cast, counters, dispatch, stacks
from luktao.play.context import AnyContext
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import refuse_leftovers
from luktao.slots.giving import PARTY, Given
from luktao.table.actions import Action, Choice, action
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import about, shown
from luktao_rules.counter import Counter
from luktao_rules.refusal import Refusal

commands = Commands()

_AMOUNTS_OFFERED = 1, 5, 10, 20, 50, 100


@commands.add("give", "characters", needs=cast.anyone, leftover=refuse_leftovers("give.usage"))
def give(
    ctx: AnyContext,
    name: Given = "",
    to: int | None = None,
    source: int | None = None,
    count: int | None = None,
    whole: bool = False,
    gain: Action | None = None,
) -> Pause | None:
    view = ctx.view
    if source is None and ctx.is_gm and not (view.actor or _has(ctx, name)):
        if gain:
            return _ask_where_from(ctx, name, to, gain)
        return _award(ctx, name, to, count, everyone=whole)
    if source is None and name and not _has(ctx, name) and counters.find(view, None, name):
        source = PARTY
    giver = cast.actor(ctx) if source is None else _holder(ctx, source)
    if giver:
        cast.require_theirs(ctx, giver)
    if not name:
        return _ask_what(ctx, giver)
    counter = counters.find(view, giver, name)
    if not (counter or (giver and stacks.find(ctx.system.items(giver.sheet), name))):
        raise Refusal("give.not_held", name=shown(counters.whose(ctx, giver)), typed=name)
    if to is None and giver is None and view.own:
        to = view.own.id
    if to is None:
        party = [ctx.again(ctx.t("count.party"), to=PARTY)] if counter and giver else []
        return _ask_whom(ctx, giver, *party)
    if (taker := _holder(ctx, to)) is giver:
        raise Refusal("give.to_oneself")
    # An unplayed sheet is free to edit, so a player could use one to enrich their other character.
    is_supplier = giver and taker and taker.owner == giver.owner and not giver.played
    if giver and taker and is_supplier and cast.needs_the_gm(ctx, taker):
        return ForTheGm(giver.id)
    if counter:
        return _pay(ctx, giver, taker, counter, counter.value if whole else count)
    if not (giver and taker):
        raise Refusal("give.party_has_no_items")
    return _hand_over(ctx, giver, taker, name, None if whole else 1 if count is None else count)


def _holder(ctx: AnyContext, who: int) -> AnyCharacter | None:
    return None if who == PARTY else dispatch.character(ctx, who)


def _has(ctx: AnyContext, name: str) -> bool:
    """Whether the speaker's own character holds it. With no name, whether they have one."""
    if (own := ctx.view.own) is None:
        return False
    carried = ctx.system.items(ctx[own.id].sheet)
    return not name or bool(counters.find(ctx.view, own, name) or stacks.find(carried, name))


def _award(
    ctx: AnyContext, name: str, to: int | None, count: int | None, *, everyone: bool
) -> Pause | None:
    """What the GM gives from nobody's hands is a gain."""
    if not name or count is None:
        raise Refusal("give.gm_usage")
    if to is None and not everyone:
        return _ask_whom(ctx, None, ctx.again(ctx.t.word("option", "all"), whole=True))
    whose = {"hero": to or None, "party": to == PARTY, "everyone": everyone}
    return dispatch.run_inner(ctx, action("count", name=name, sign="+", amount=count, **whose))


def _ask_where_from(ctx: AnyContext, name: str, to: int | None, gain: Action) -> Pause | None:
    """The GM names an item that someone already has."""
    view, items = ctx.view, ctx.system.items
    sheets = ((each, view.sheet(each)) for each in view.figures if each.id != to)
    holders = [each for each, sheet in sheets if sheet and stacks.find(items(sheet), name)]
    if not holders:
        return dispatch.run_inner(ctx, gain)
    choices = [Choice(ctx.t("button.new_item"), gain, ctx.user)]
    for each in holders[: MOST_BUTTONS - 1]:
        choices.append(ctx.again(ctx.t("button.from", name=each.name), source=each.id))
    return Question("give.where_from", choices, thing=name)


def _ask_what(ctx: AnyContext, giver: AnyCharacter | None) -> Question:
    sheet = giver and cast.readable(ctx.view, giver).sheet
    things = [*(ctx.system.items(sheet) if sheet else ()), *counters.held(ctx.view, giver)]
    if not things:
        raise Refusal("give.nothing", name=shown(counters.whose(ctx, giver)))
    choices = [ctx.again(str(each), name=each.name) for each in things[:MOST_BUTTONS]]
    return Question("give.what", choices)


def _ask_whom(ctx: AnyContext, giver: AnyCharacter | None, *besides: Choice) -> Question:
    others = sorted((e for e in ctx.view.in_scene if e is not giver), key=lambda each: each.npc)
    choices = [ctx.again(each.name, to=each.id) for each in others[: MOST_BUTTONS - 1]]
    choices += besides
    if not choices:
        raise Refusal("character.nobody_else")
    return Question("give.whom", choices)


def _pay(
    ctx: AnyContext,
    giver: AnyCharacter | None,
    taker: AnyCharacter | None,
    counter: Counter,
    amount: int | None,
) -> Question | None:
    if amount is None and counter.value:
        is_open = not giver or ctx.view.sheet(giver)
        amounts = [each for each in _AMOUNTS_OFFERED if each < counter.value or not is_open]
        choices = [ctx.again(str(each), count=each) for each in amounts]
        return Question(
            "give.how_much", [*choices, ctx.again(ctx.t("button.all_of_it"), whole=True)]
        )
    if counter.value and not amount:
        raise Refusal("give.usage")
    counters.spend(ctx, giver, counter, amount := amount or 1)
    theirs = counters.open_for(ctx, taker, counter.name)
    if amount > theirs.room:
        raise Refusal("give.no_room", name=shown(counters.whose(ctx, taker)), thing=counter.name)
    theirs.change(amount)
    names = counters.whose(ctx, giver), counters.whose(ctx, taker)
    paid = counters.open_text(giver, f"{counter.name} {amount}")
    ctx.tell("give.done", name=names[0], thing=paid, other=names[1])
    for holder, name, now in zip((giver, taker), names, (counter, theirs), strict=True):
        if not holder or ctx.view.sheet(holder):
            ctx.say("item.now", name=name, items=str(now))
    return None


def _hand_over(
    ctx: AnyContext, giver: AnyCharacter, taker: AnyCharacter, name: str, count: int | None
) -> ForTheGm | None:
    giver, taker = deepcopy(giver), deepcopy(taker)
    given = stacks.take(ctx, giver, name, count)
    stack = stacks.put(ctx.system.items(taker.sheet), given)
    try:
        ctx.system.check_limits(taker.sheet)
    except Refusal as refusal:
        raise Refusal("give.no_room", name=taker.name, thing=given.name) from refusal
    if not taker.npc and (waiting := ctx.system.past_a_maximum(ctx, taker)):
        return ForTheGm(giver.id, waiting.reason)
    ctx.game.characters |= {giver.id: giver, taker.id: taker}
    ctx.step.wrote_text = True
    thing = about(giver, ctx.system.item_text(ctx.t, given))
    ctx.tell("give.done", name=giver, thing=thing, other=taker)
    stacks.say_how_many(ctx, giver, [given])
    stacks.say_how_many(ctx, taker, [stack] if stack != given else [])
    return None
