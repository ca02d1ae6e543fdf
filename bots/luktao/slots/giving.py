"""What `/give` reads: what, how much of it, to whom and from whom, in any order."""

import re
from collections import defaultdict
from typing import Annotated, Any

from luktao.play import counters, stage
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name, short_names
from luktao.play.pauses import Blocked
from luktao.reading.counts import name_and_count
from luktao.reading.exact import read_inner
from luktao.reading.loose.lexicon import lexicon
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Flag, Names, OneOf, Term
from luktao.reading.typed import Typed
from luktao.slots.belongings import HowMany
from luktao.table.actions import Action, Choice
from luktao.table.figure import Figure
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.word_patterns import whole_word
from luktao_rules.refusal import Refusal

PARTY = 0
"""In place of a character's id."""
_DESCRIBED = re.compile(r"[^\d(]+\([^\d()][^()]*\)")


def _awards(view: AnyView) -> dict[str, str]:
    """The counters that the GM starts by giving some: money, and XP if the game has no `/exp`."""
    has_its_own = "exp" in view.rulebook.forms[view.system.name]
    experience = dict.fromkeys(() if has_its_own else spellings("command", "exp"), "XP")
    return {name_key(name): name for name in spellings("things", "money")} | experience


def _things(view: AnyView, givers: list[Figure], *, has_a_number: bool) -> Names[list[str]]:
    """Each way to name something that can be given, with all that it could be."""
    sheets = filter(None, map(view.known.sheet, givers))
    items = [name_and_count(each.name)[0] for sheet in sheets for each in view.system.items(sheet)]
    named: dict[str, list[str]] = defaultdict(list)
    # From the GM, what is only like something held is something new.
    for name in dict.fromkeys(items if not view.is_gm or view.actor else ()):
        for short in short_names(name):
            named[short].append(name)
    # A description in brackets is no part of what an item is called.
    for name in dict.fromkeys(items):
        if name not in (called := named[name.partition("(")[0].strip() or name]):
            called.append(name)
    awards = _awards(view) if view.is_gm and has_a_number else {}
    exact = {key: [name] for key, name in awards.items()}
    exact |= {key: [name] for key, name in counters.by_name(view.known).items()}
    exact |= {name_key(name): [name] for name in items}
    return Names(named | exact, exact=True)


def _money_meant(view: AnyView, text: str, givers: list[Figure]) -> str | None:
    """`20 บาท`, or a player's bare `20`, is of the counter for money. The GM may start one."""
    unit = whole_word("things", "coins") if view.is_gm else ""
    if not re.search(rf"\d ?{unit}", text, re.IGNORECASE):
        return None
    new = view.t.word("things", "money") if view.is_gm and not view.own else None
    return next(filter(None, (counters.money_of(view, each) for each in givers)), new)


def _after_part_of_a_name(
    typed: Typed[AnyView], text: str, to: Names[int], things: Names[list[str]], *others: Term[Any]
) -> str:
    """Part of the taker's name counts only if the rest is a gift, since ให้ begins much talk."""
    taker = Names({each.name: each.id for each in typed.view.figures}, optional=True)
    had = [(term, term.values.copy()) for term in (things, *others)]
    if not typed.read_part(text, taker, things, *others) and things:
        to.values += taker.values
        return ""
    for term, values in had:
        term.values = values
    return text


def _giving(typed: Typed[AnyView]) -> str | None:
    view = typed.view
    people = {name: each.id for name, each in by_name(view).items()}
    people = dict.fromkeys(spellings("things", "party"), PARTY) | people
    leads = spellings("things", "from")
    source = Names({a + name: who for a in leads for name, who in people.items()}, exact=True)
    says_from_whom = any(name_key(each) in name_key(typed.text) for each in source.named)
    givers = view.figures if view.is_gm and not view.actor else [*filter(None, [view.own])]
    things = _things(view, givers, has_a_number=any(map(str.isdigit, typed.text)))
    to, count, whole = Names(people, exact=True), HowMany(), Flag("all")
    spare = OneOf(["mine", "each"], 3, kind="things")
    rest = typed.read_part(typed.text, source, to, things, whole, spare, *count.terms)
    if rest and not to and things.could_be_in(name_key(typed.text)):
        rest = _after_part_of_a_name(typed, rest, to, things, whole, spare, *count.terms)
    if not (things or rest) and (money := _money_meant(view, typed.text, givers)):
        things.values.append([money])
    if rest and view.is_gm and not (says_from_whom or view.actor) and (new := _described(typed)):
        return new
    if rest and view.is_gm and not (to or things or says_from_whom or view.actor):
        _offer_as_a_gain(typed)
    is_a_players = bool(view.own) and not view.is_gm
    only_says_whom = is_a_players and not rest and count.result() is None
    # Left to the loose reader, a player's amount that is amiss could be taken for a gain.
    is_amiss = is_a_players and any(map(str.isdigit, rest))
    if not (says_from_whom or only_says_whom or (things and (is_amiss or not rest))):
        return None
    typed.accept()
    if rest:
        raise Refusal("give.usage")
    typed.found |= {"to": to.value, "source": source.value, "count": count.result()}
    typed.found["whole"] = whole.value
    name = things.value[0] if things.value and not things.value[1:] else None
    if name and to.value and view.is_gm and not (source or view.actor):
        typed.found["gain"] = _as_a_gain(typed, view[to.value], name, count.result() or 1)
    return name


def _described(typed: Typed[AnyView]) -> str | None:
    """The GM's `Ann potion (heals 2 HP) x2` can only be a new item, whatever its words say."""
    view, (whom, _, thing) = typed.view, typed.text.partition(" ")
    taker, everyone = Names(by_name(view), optional=True), Flag("all")
    name = name_and_count(thing)[0]
    is_described = _DESCRIBED.match(thing) or (name != thing and any(map(str.isdigit, name)))
    has_a_number = any(map(str.isdigit, thing))
    if not has_a_number or typed.read_part(whom, taker, everyone):
        return None
    if not (is_described or (taker.value and _is_a_better_weapon(view, taker.value, thing))):
        return None
    typed.accept()
    text = f"{taker.value.name} {thing}" if taker.value else typed.text
    typed.found["gain"] = read_inner(typed.anew(view, "", ""), view, "item", text)
    typed.found["to"] = taker.value.id if taker.value else None
    return name


def _is_a_better_weapon(view: AnyView, taker: Figure, thing: str) -> bool:
    """`sword +1`, for someone whose sheet rolls a sword's attack and its damage."""
    rolls = view.system.dice_names(view.but(actor=taker.id))
    weapons = [name_key(name) for name, dice in rolls.items() if ";" in dice]
    return name_key(thing.rpartition("+")[0]) in weapons


def _offer_as_a_gain(typed: Typed[AnyView]) -> None:
    """Part of a name and one more word may be a gift, or may be talk, as `ให้ เสือ เดินนำ` is."""
    view, (whom, _, thing) = typed.view, without_particles(typed.text).partition(" ")
    if not thing or re.search(r"[ \d]", thing) or name_key(thing) in lexicon().senses:
        return
    taker = Names(by_name(view, stage.party(view)), optional=True)
    if not typed.read_part(whom, taker) and taker.value:
        gain = read_inner(typed.anew(view, "", ""), view, "item", f"{taker.value.name} {thing}")
        typed.accept()
        label = view.t.command("item", taker.value.name, thing)
        raise Blocked("command.did_you_mean_it", Choice(label, gain, view.user))


def _as_a_gain(typed: Typed[AnyView], taker: Figure, name: str, count: int) -> Action | None:
    """What the GM gives, taken for a new item."""
    view = typed.view
    if name in (*_awards(view).values(), *counters.names(view.known)):
        return None
    return read_inner(typed.anew(view, "", ""), view, "item", f"{taker.name} {name} x{count}")


Given = Annotated[str, Slot(parse=_giving)]
