"""A character's counters, and the party's. Where a holder is None, it is the party."""

from msgspec.structs import replace

from luktao.chat.replies import Row
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.lookup import find_named
from luktao.table import limits
from luktao.table.facts import Text, Words
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import about, as_text, from_sheet, shown
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.counter import Counter
from luktao_rules.refusal import Refusal

MARK = "🪙"
"""Heads their row on a sheet, which people paste back."""


def held(view: AnyView, holder: Figure | None) -> list[Counter]:
    """A holder's counters that the view shows, including those on the game's own sheet."""
    if holder is None:
        return view.party_counters
    hero = view.with_sheet(holder)
    return [*hero.counters, *view.system.counters(hero.sheet)] if hero else []


def find(view: AnyView, holder: Figure | None, name: str) -> Counter | None:
    """A holder's counter by name. The GM finds one on a veiled sheet too, even in the group."""
    kept = held(view.known, holder)
    return find_named(kept, name) or _only_purse(kept, name)


def _only_purse(kept: list[Counter], name: str) -> Counter | None:
    """The only counter of money, if `name` can mean it: `money` for gold, `coins` for money."""
    purses = [each for each in kept if _is_money(each.name)]
    if len(purses) != 1:
        return None
    are_coins = is_cash(purses[0].name) and name_key(name) in spellings("things", "coins")
    return purses[0] if are_coins or is_cash(name) else None


def is_cash(name: str) -> bool:
    return name_key(name) in spellings("things", "cash")


def names(view: AnyView) -> list[str]:
    return [each.name for holder in (None, *view.figures) for each in held(view, holder)]


def by_name(view: AnyView) -> dict[str, str]:
    """Each counter's name, and the plain words for money where only one counter holds it."""
    named = {name_key(each): each for each in names(view)}
    purses = [each for each in named.values() if _is_money(each)]
    gold = spellings("things", "gold")
    named = {word: named[key] for key in gold if key in named for word in gold} | named
    if len(purses) != 1:
        return named
    return dict.fromkeys(spellings("things", "cash"), purses[0]) | named


def _is_money(name: str) -> bool:
    return any(name_key(name) in spellings("things", each) for each in ("money", "coins", "cash"))


def money_of(view: AnyView, holder: Figure | None) -> str | None:
    """The counter that a bare price is paid from: the holder's money, or the party's."""
    kept = (each.name for who in (holder, None) for each in held(view, who))
    return next(filter(_is_money, kept), None)


def rows(counters: list[Counter]) -> list[Row]:
    return [Row(f"{MARK} {' · '.join(map(str, counters))}")] if counters else []


def refilled(counters: list[Counter]) -> list[Counter]:
    return [replace(each, value=each.full or each.value) for each in counters]


def open_for(ctx: AnyContext, holder: Figure | None, name: str) -> Counter:
    """The counter of that name, started at 0 if there is none."""
    old = find(ctx.view, holder, name)
    return open_on(ctx, ctx[holder.id] if holder else None, old.name if old else name)


def open_on(ctx: AnyContext, hero: AnyCharacter | None, name: str) -> Counter:
    """As `open_for`, on a character that may be a copy awaiting the GM's approval."""
    kept = hero.counters if hero else ctx.game.counters
    on_sheet = ctx.system.counters(hero.sheet) if hero else ()
    if found := find_named((*kept, *on_sheet), name):
        return found
    if len(name) > limits.COUNTER_NAME or len(kept) >= limits.COUNTERS:
        raise Refusal("count.past_limit", most=limits.COUNTERS, length=limits.COUNTER_NAME)
    kept.append(Counter(name, 0))
    ctx.step.wrote_text = True
    return kept[-1]


def close(ctx: AnyContext, holder: Figure | None, counter: Counter) -> None:
    if counter not in (kept := _kept_by(ctx, holder)):
        raise Refusal("count.on_the_sheet", counter=counter.name)
    kept.remove(counter)


def spend(ctx: AnyContext, holder: Figure | None, counter: Counter, amount: int) -> None:
    if amount > counter.value:
        if holder and not ctx.view.sheet(holder):
            raise Refusal("character.veiled", name=holder.name)
        raise Refusal("count.too_few", name=shown(whose(ctx, holder)), now=str(counter))
    counter.change(-amount)


def whose(ctx: AnyContext, holder: Figure | None) -> Text:
    return as_text(holder or ctx.t("count.party"))


def open_text(holder: Figure | None, text: str) -> Text:
    return about(holder, text) if holder else Words(text)


def sheet_text(holder: Figure | None, text: str) -> Text:
    return from_sheet(holder, text) if holder else Words(text)


def _kept_by(ctx: AnyContext, holder: Figure | None) -> list[Counter]:
    return ctx[holder.id].counters if holder else ctx.game.counters
