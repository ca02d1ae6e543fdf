"""`/count`: money, bullets and whatever else a character or the party keeps count of."""

from itertools import product

from luktao.chat.replies import Row
from luktao.play import cards, cast, counters, dispatch, stacks
from luktao.play.context import AnyContext
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import refuse_leftovers
from luktao.slots.counting import CounterName
from luktao.table import limits
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import shown
from luktao.text.fold import name_key, one_line
from luktao_rules.counter import LARGEST_NUMBER, Counter
from luktao_rules.refusal import Refusal

commands = Commands()

_MOST_LISTED = 12
_MOST_WITH_BUTTONS = 4


@commands.add("count", "characters", private=True, leftover=refuse_leftovers("count.usage"))
def count(
    ctx: AnyContext,
    name: CounterName = "",
    hero: AnyCharacter | None = None,
    party: bool = False,
    everyone: bool = False,
    sign: str = "",
    amount: int | None = None,
    full: int | None = None,
    off: bool = False,
    says: str = "",
    page: int = 1,
) -> Pause | None:
    if not name or (amount is None and not off):
        _show(ctx, name, [hero] if hero or party else [None, *ctx.view.figures], page)
        return None
    holders = [hero] if hero or party else _holders(ctx, name, everyone=everyone)
    if isinstance(holders, Question):
        return holders
    first = holders[0]
    if ctx.remote and not (first and first.veiled):
        raise Refusal("private.group_only")
    if first:
        cast.require_theirs(ctx, first)
    old = counters.find(ctx.view, first, name)
    if amount is None:
        return _close(ctx, holders, name)
    if max(amount, full or 0) > LARGEST_NUMBER or amount > (full or amount):
        raise Refusal("count.bad_number", most=f"{LARGEST_NUMBER:,}")
    if first and not (old or everyone) and stacks.find(ctx.system.items(first.sheet), name):
        return _count_an_item(ctx, first, name, sign, amount)
    for holder in (each for each in holders if not counters.find(ctx.view, each, name)):
        _require_can_start(ctx, holder, name, sign)
    if not sign and any(counters.find(ctx.view, each, name) for each in holders):
        choices = [ctx.again(f"{each}{amount}", sign=each) for each in "-+="]
        return Question("count.which_way", choices, counter=name, amount=amount)
    if sign != "-" and _is_a_gain(old, sign, amount, full) and (waiting := _for_the_gm(ctx, first)):
        return waiting
    ctx.narrate(says)
    for at, holder in enumerate(holders):
        _change(ctx, holder, name, sign, amount, full, told=at < _MOST_LISTED)
    return None


def _holders(ctx: AnyContext, name: str, *, everyone: bool) -> list[AnyCharacter | None] | Question:
    """Whose counter is meant: the speaker's, or else the party's.

    The GM's new one is the party's.
    """
    view = ctx.view
    if everyone:
        dispatch.require_gm(ctx)
        return [*cast.targeted(ctx, cast.Targets(everyone=True))]
    if view.own and (view.actor or counters.find(view, view.own, name)):
        return [cast.actor(ctx)]
    if counters.find(view, None, name):
        return [None]
    if not ctx.is_gm:
        return [cast.actor(ctx)]
    having = [each for each in view.figures if view.sheet(each) and counters.find(view, each, name)]
    if not having:
        return [None]
    choices = [ctx.again(each.name, hero=each) for each in having[: _MOST_LISTED - 1]]
    choices.append(ctx.again(ctx.t("count.party"), party=True))
    return Question("count.whose", choices, counter=name)


def _require_can_start(ctx: AnyContext, holder: AnyCharacter | None, name: str, sign: str) -> None:
    values = ctx.system.values(holder.sheet) if holder and ctx.view.sheet(holder) else {}
    if name_key(name) in map(name_key, values):
        raise Refusal("count.on_the_sheet", counter=name)
    if sign == "-":
        raise _no_such(ctx, holder, name)


def _is_a_gain(old: Counter | None, sign: str, amount: int, full: int | None) -> bool:
    if old is None:
        return bool(amount)
    return sign == "+" or amount > old.value or full not in (None, old.full)


def _for_the_gm(ctx: AnyContext, holder: Figure | None) -> ForTheGm | None:
    """A gain waits for the GM once the holder has played, or for the party, once anyone has."""
    if ctx.is_gm:
        return None
    asker = holder or cast.actor(ctx)
    concerned = [holder] if holder else ctx.view.figures
    return ForTheGm(asker.id) if any(cast.needs_the_gm(ctx, each) for each in concerned) else None


def _change(
    ctx: AnyContext,
    holder: AnyCharacter | None,
    name: str,
    sign: str,
    amount: int,
    full: int | None,
    *,
    told: bool,
) -> None:
    counter = counters.open_for(ctx, holder, name)
    if sign == "-":
        counters.spend(ctx, holder, counter, amount)
    else:
        counter.full = counter.full if full is None else full
        counter.change(amount if sign == "+" else amount - counter.value)
    if told:
        _tell(ctx, holder, counter, f" {sign}{amount}" if sign in ("+", "-") else "")


def _tell(ctx: AnyContext, holder: Figure | None, counter: Counter, change: str) -> None:
    ctx.tell(
        "count.pool_changed" if counter.full else "count.changed",
        name=counters.whose(ctx, holder),
        counter=counters.open_text(holder, counter.name + change),
        now=counters.sheet_text(holder, f"{' →' * bool(change)} {counter.amount}"),
    )


def _count_an_item(
    ctx: AnyContext, hero: AnyCharacter, name: str, sign: str, amount: int
) -> ForTheGm | None:
    """Money that a sheet lists among its items is counted there."""
    if sign not in ("+", "-"):
        raise Refusal("count.is_an_item", counter=name)
    if sign == "+" and (waiting := _for_the_gm(ctx, hero)):
        return waiting
    carried = ctx.system.items(hero.sheet)
    if sign == "-":
        stacks.take(ctx, hero, name, amount)
    else:
        stacks.gain(carried, [type(carried[0])(name, count=amount)])
        ctx.system.check_limits(hero.sheet)
    stack = stacks.find(carried, name)
    _tell(ctx, hero, Counter(name, stack.count if stack else 0), f" {sign}{amount}")
    return None


def _close(ctx: AnyContext, holders: list[AnyCharacter | None], name: str) -> ForTheGm | None:
    having = [(each, it) for each in holders if (it := counters.find(ctx.view, each, name))]
    if not having:
        raise _no_such(ctx, holders[0], name)
    if holders == [None] and (waiting := _for_the_gm(ctx, None)):
        return waiting
    for at, (holder, counter) in enumerate(having):
        counters.close(ctx, holder, counter)
        if at < _MOST_LISTED:
            closed = counters.open_text(holder, counter.name)
            ctx.tell("count.closed", name=counters.whose(ctx, holder), counter=closed)
    return None


def _no_such(ctx: AnyContext, holder: Figure | None, name: str) -> Refusal:
    name, whose = one_line(name, limits.COUNTER_NAME), shown(counters.whose(ctx, holder))
    return Refusal("count.no_such", name=whose, counter=name)


def _show(ctx: AnyContext, name: str, holders: list[Figure | None], page: int) -> None:
    blocks, view = [], ctx.view
    for holder in holders:
        held = [e for e in counters.held(view, holder) if name_key(name) in ("", name_key(e.name))]
        whose = shown(counters.whose(ctx, holder))
        blocks += [[Row(f"{whose}: {' · '.join(map(str, held))}")]] if held else []
        if not ctx.remote and holder is (view.own if view.own in holders else None):
            _offer_steps(ctx, holder, held[:_MOST_WITH_BUTTONS])
    if not blocks:
        raise _no_such(ctx, holders[0] or view.own, name) if name else Refusal("count.usage")
    cards.show_page(ctx, "count", ctx.t("count.title"), blocks, page, name=name)


def _offer_steps(ctx: AnyContext, holder: Figure | None, held: list[Counter]) -> None:
    for name, sign in product((each.name for each in held), "-+"):
        step = {"name": name, "hero": holder, "party": not holder, "sign": sign, "amount": 1}
        ctx.offer(ctx.again(f"{name} {sign}1", **step))
