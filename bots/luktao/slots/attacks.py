"""Whom `/attack` names: the target, and for the GM, the attacker."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

from luktao.play.fights import fighters
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.slots import Slot
from luktao.reading.terms import MARK, Folded, Names
from luktao.reading.typed import Typed
from luktao.slots.characters import with_nicknames
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter
from luktao.text.catalog import spellings
from luktao.text.thai import dictionary
from luktao_rules.turns import AnyFight


def _foes(view: AnyView) -> Names[Figure]:
    fight: AnyFight = view.scene.fight
    one_a_side = {fight.fighters[each.id].side: each.id for each in fighters(view)}
    foes = {foe: view[foe] for who in one_a_side.values() for foe in fight.enemies(who)}
    names = with_nicknames(view, foes.values(), exact=False, also=_the_team(view))
    # From a fighter, `/โจมตีโจรอย่างแรง` is no emote: it gets buttons, if not an attack.
    names.proves_intent = True
    return names.anywhere(within_words=True)


def _the_team(view: AnyView) -> dict[str, Figure]:
    """For the GM's `/attack the team`, a member of the players' only team."""
    teams = [e for e in view.scene.fight.units() if e[1:] and not view[e[0]].npc]
    if not view.is_gm or len(teams) != 1:
        return {}
    return dict.fromkeys(spellings("command", "team"), view[teams[0][0]])


def _by_part_of_name(view: AnyView, among: Iterable[Figure]) -> dict[str, Figure]:
    """Voss for Captain Voss, and เล้ง for เฮียเล้ง. A part that several have is left out."""
    owners: dict[str, dict[int, Figure]] = defaultdict(dict)
    for name, each in by_name(view, among).items():
        for part in _parts_of(name):
            owners[part][each.id] = each
    return {part: one for part, each in owners.items() for one in each.values() if len(each) == 1}


def _parts_of(name: str) -> list[str]:
    if name.isascii():
        parts = [each for each in name.split() if not each.islower() or name.islower()]
    else:
        cuts = (at for at in range(1, len(name)) if not MARK.match(name, at))
        parts = [part.strip() for at in cuts for part in (name[:at], name[at:])]
    return [each for each in parts if len(each) > 2 and each.lower() != "the"]


def _attackers(view: AnyView) -> Names[Figure]:
    """The GM may give part of an NPC's name. A group's name means the next of it yet to act."""
    mine = fighters(view) if view.is_gm else []
    to_act = [each for each in mine if view.scene.fight.has_turn(each.id)]
    parts = _by_part_of_name(view, mine) | _by_part_of_name(view, to_act)
    groups = {each.kind: each for each in reversed(to_act) if each.kind}
    return Names(parts | by_name(view) | groups, exact=True)


def _opening_name(typed: Typed[AnyView]) -> Figure | None:
    """The speaker's fighter with whose name the narration begins, if any."""
    words, names = Folded((typed.story or typed.unread).split()), _attackers(typed.view)
    found = [
        (end, each)
        for end, each in names.matches(words, 0)
        if each in fighters(typed.view) and _ends_a_word(words, end)
    ]
    return max(found, key=lambda each: each[0])[1] if found else None


def _ends_a_word(words: Folded, end: int) -> bool:
    """Thai has no spaces, so there the dictionary must know no longer word: กระ of กระโดด."""
    text, ends = words.text, range(end + 1, words.ends[words.chunk_at(end - 1)] + 1)
    return not ends or not (text[:end].isascii() or any(text[:at] in dictionary() for at in ends))


def _attacked(typed: Typed[AnyView]) -> Figure | None:
    """The target. Where the GM names two enemies, as in `/attack Boss Ann`, the first attacks.

    For a slot called `target`, beside one called `other`.
    """
    view, found = typed.view, typed.found
    first: Figure | None = found["target"]
    if view.is_gm and not found["other"] and first not in fighters(view):
        found["other"] = _opening_name(typed)
    if not (first and view.is_gm and first in fighters(view)):
        return first
    second: Figure | None = found["other"]
    if second in fighters(view):
        return first
    enemies = [view[who] for who in view.scene.fight.enemies(first.id)]
    if not second:
        # In `/attack Boss Dog bites him`, the narration begins with who attacks.
        opening = Names(by_name(view, enemies), exact=True)
        if opening.matches(Folded(typed.unread.split()), 0):
            return first
        typed.read_part(typed.unread, told := opening.anywhere(within_words=True))
        second = told.value
    if second not in enemies:
        return first
    found["other"] = first
    return second


Foe = Annotated[AnyCharacter | None, Slot(_foes, _attacked)]
Attacker = Annotated[AnyCharacter | None, Slot(_attackers)]
