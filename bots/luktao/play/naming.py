"""What the people at a table may call its characters, and the things on their sheets."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from luktao.play import counters, usables
from luktao.play.game_view import AnyView
from luktao.reading.loose import senses
from luktao.reading.loose.lexicon import lexicon
from luktao.table.figure import Figure
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao.text.thai import dictionary

_HOW_MANY = re.compile(r"(?<=\D\D) (?:[x×] ?\d+|\d+ \S+)$")
_ABILITY, _ITEM = frozenset([senses.ABILITY]), frozenset([senses.ITEM])
_NPC, _PC = frozenset([senses.WHO, senses.NPC]), frozenset([senses.WHO, senses.PC])
_OWN = _PC | {senses.OWN}
_COUNTER = frozenset([senses.COUNTER])
_SHORTEST_NICKNAME = 4
"""In letters. A shorter part of a name, such as the มือ of มือถือ, could be mere talk."""
_SHORTEST_OPENING = 5
"""In letters, but for the `creatures` words. The หัว of หัวหน้าโจร is also anyone's head."""
_SILENCER = "\u0e4c"
_SILENT_ENDINGS = [re.compile(f"(?<=..)[ก-ฮ]{{{n}}}[ิุ]?{_SILENCER}$") for n in (1, 2)]
"""Letters that are written and not said, so that จันทร์ is typed as จัน."""
_ALIKE_MARKS, _SWAPPED_MARKS = frozenset("\u0e47\u0e4a"), {0x0E47: 0x0E4A, 0x0E4A: 0x0E47}
"""A loanword is spelt with either, as in ก็อบลิน and ก๊อบลิน."""


def _as_it_sounds(name: str) -> list[str]:
    return [ending.sub("", name) for ending in _SILENT_ENDINGS] if _SILENCER in name else []


def mentioned(view: AnyView) -> dict[str, str]:
    """From each way that this message could @ someone, to that user."""
    if view.mentions is None:
        return {}
    members = view.table.members.values()
    users = {f"@{name}": each.id for each in members for name in (each.name, each.handle) if name}
    return users | {mention.text: mention.user for mention in view.mentions}


def by_name(view: AnyView, among: Iterable[Figure] | None = None) -> dict[str, Figure]:
    """Names, @mentions, either half of John Smith, and โจร for the first of โจร1–3 still up."""
    figures = view.figures if among is None else list(among)
    named = {each.name: each for each in figures}
    kin = [each for each in figures if each.kind]
    for each in sorted(kin, key=lambda each: _distance(view, each)):
        # A lone โจร who has left the stage gives way to the copies that are on it.
        if named.setdefault(each.kind, each).in_wings and not each.in_wings:
            named[each.kind] = each
    for name, each in [*named.items()] if kin else ():
        if each.kind.endswith("s") and name.startswith(each.kind):
            # Of `3 skeletons`, one is skeleton 1.
            named.setdefault(each.kind[:-1] + name.removeprefix(each.kind), each)
    in_words = [each for each in figures if not each.npc and " " in each.name]
    given = [(each.name.split()[0], each) for each in in_words]
    given += [(last, e) for e in in_words if (last := e.name.split()[-1]).istitle()]
    for name, each in given:
        if len(name) > 2 and name.lower() != "the" and [n for n, _ in given].count(name) == 1:
            named.setdefault(name, each)
    for each in (each for each in figures if _SILENCER in each.name):
        for name in _as_it_sounds(each.name):
            named.setdefault(name, each)
    for name, each in [each for each in named.items() if not _ALIKE_MARKS.isdisjoint(each[0])]:
        named.setdefault(name.translate(_SWAPPED_MARKS), each)
    ids = {each.id for each in figures}
    for mention, user in mentioned(view).items():
        if theirs := [each for each in view.owned_by(user) if each.id in ids]:
            named[mention] = theirs[0]
    return named


def _distance(view: AnyView, figure: Figure) -> tuple[bool, bool, bool]:
    """A sort key that puts first the NPC whom its group's name likeliest means."""
    fight = view.scene.fight
    is_down = not fight.stands(figure.id) if fight else view.has_fallen(figure)
    return figure.in_wings, is_down, figure.scene != view.scene_id


def groups_by_name(
    view: AnyView,
    named: dict[str, Figure],
    narrow: Callable[[AnyView, list[Figure]], list[Figure]] | None,
) -> dict[str, list[Figure]]:
    """The name that several NPCs share stands for those of them that `narrow` picks."""
    kin: dict[tuple[str, bool], list[Figure]] = defaultdict(list)
    for each in view.known.figures:
        if each.npc:
            kin[each.kind or each.name, each.hidden].append(each)
    alone = {each.id: [each] for each in named.values()}
    groups = {name: alone[each.id] for name, each in named.items()}
    for name, each in named.items():
        if narrow and (group := kin.get((name, each.hidden), []))[1:]:
            groups[name] = narrow(view, group)
    return groups


def short_names(name: str) -> list[str]:
    """What an item is called in passing: ประแจ for ประแจยักษ์, and potion for Healing potions."""
    first, *others = _HOW_MANY.sub("", name).split() or [name]
    if first.isascii():
        noun = name.partition(" of ")[0].split()[-1] if others else first
        return list({noun, noun.removesuffix("s"), f"{noun}s", name.removesuffix("s"), f"{name}s"})
    words = dictionary()
    ends = range(2, len(first) - 1)

    def begins_a_word(at: int) -> bool:
        return any(first[at:end] in words for end in range(at + 2, len(first) + 1))

    return [first, *(first[:at] for at in ends if first[:at] in words and begins_a_word(at))]


def nicknames(figures: Iterable[Figure]) -> dict[str, list[Figure]]:
    """What characters are called in passing, each with one of every kind that it could mean."""
    called: dict[str, list[Figure]] = defaultdict(list)
    for kind, one in {each.kind or each.name: each for each in reversed(list(figures))}.items():
        for nickname in _english_nicknames(kind) if kind.isascii() else _thai_nicknames(kind):
            called[nickname].append(one)
    return called


def _english_nicknames(name: str) -> set[str]:
    """`the baron` for Baron Grum, and `rats` for Rat pack. A word alone could be mere narration."""
    words = [each for each in name.lower().split() if len(each) > 2 and each != "the"]
    return {form for each in words for form in (f"the {each}", f"{each}s")} if words[1:] else set()


def _thai_nicknames(name: str) -> set[str]:
    """หมาป่า for หมาป่าดำ, and แพรว for น้องแพรว."""
    creatures, titles = spellings("things", "creatures"), spellings("things", "titles")
    openings = {e for e in short_names(name) if len(e) >= _SHORTEST_OPENING or e in creatures}
    untitled = {name.removeprefix(each).strip() for each in titles if name.startswith(each)}
    return openings | {each for each in untitled if len(each) >= _SHORTEST_NICKNAME}


@cache
def _words_only_for_the_party() -> list[str]:
    return [each for each in spellings("things", "party") if each not in lexicon().senses]


def kinds_by_name(view: AnyView) -> dict[str, frozenset[str]]:
    """For the loose reader: every name that the speaker can see, and what it names."""
    kinds = dict.fromkeys([*view.system.dice_names(view), *view.saved], _ABILITY)
    players = (each for each in view.in_scene if not each.npc)
    for sheet in filter(None, map(view.sheet, (*players, *view.playable))):
        kinds |= {_HOW_MANY.sub("", each.name): _ITEM for each in view.system.items(sheet)}
        for ability in view.system.abilities(sheet):
            kinds |= dict.fromkeys([ability.name, *_as_it_sounds(ability.name)], _ABILITY)
    kinds |= {k: _ITEM if is_item else _ABILITY for k, is_item in usables.short_names(view).items()}
    own = view.own
    for item in view.system.items(sheet) if own and (sheet := view.sheet(own)) else ():
        for short in (e for e in short_names(item.name) if len(e) >= _SHORTEST_NICKNAME):
            kinds.setdefault(short, _ITEM)
        if name_key(item.name) in spellings("things", "money"):
            kinds[item.name] = _ITEM | _COUNTER
    if counted := counters.by_name(view):
        kinds |= dict.fromkeys(_words_only_for_the_party(), frozenset())
        kinds |= dict.fromkeys(counted, _COUNTER)
    if fight := view.scene.fight:
        foes = {foe for e in view.playable if fight.stands(e.id) for foe in fight.enemies(e.id)}
        called = nicknames(view[who] for who in sorted(foes))
        kinds = {name: _NPC if each[0].npc else _PC for name, each in called.items()} | kinds
    # Characters come last and prevail, since a simple NPC's cliché has the NPC's name.
    for name, each in by_name(view).items():
        kinds[name] = _NPC if each.npc else _OWN if each is own else _PC
    return kinds
