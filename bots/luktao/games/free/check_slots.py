"""A check that names no die, on a sheet that shows it to be a d20: `/roll Dex save dc 13`."""

import re
from typing import Annotated

from luktao.games.free.slots import View, rolled_for
from luktao.reading.exact import read_inner
from luktao.reading.scanner import Scanner
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, Unclear
from luktao.reading.typed import Typed
from luktao.slots.dice import holds_dice
from luktao.table.actions import Action
from luktao.text.catalog import spellings, vocabulary
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word
from luktao_rules.free.sheet import Sheet

_BONUS = re.compile(r"(?<!\d)[+-][0-9]{1,2}(?!\S)")
_EXTRA_DIE = re.compile(r"(?<!\d)[+-] ?1?d[0-9]{1,2}(?!\S)")
"""As Guidance and Bless add."""


def _d20_sheet(view: View) -> Sheet | None:
    figure = rolled_for(view)
    sheet = view.sheet(figure) if figure else None
    return sheet if sheet and sheet.is_for_a_d20 else None


def _modifiers(view: View) -> Names[str]:
    stats = sheet.stats if (sheet := _d20_sheet(view)) else []
    named = {each.name: each.name for each in stats if each.is_modifier}
    return Names(named, optional=True).anywhere()


def _on_a_d20(typed: Typed[View]) -> Action | None:
    view, name, rest = typed.view, typed.found["roll"], typed.unread
    figure = rolled_for(view)
    if holds_dice(rest) or not (figure and (sheet := _d20_sheet(view.known))):
        return None
    text = f"1d20+{name} {rest}" if name else _off_the_sheet(sheet, rest, figure.npc)
    text = _with_a_save(sheet, typed.text) or text
    roll = read_inner(typed, view, "roll", text) if text else None
    if roll and name_key(typed.unread) in vocabulary("skill_of"):
        typed.accept()
    return roll


def _with_a_save(sheet: Sheet, text: str) -> str | None:
    """The sheet's `Wis save`, in either order and either language."""
    rest, is_a_save = re.subn(any_word("free", ["save"]), " ", text, count=1, flags=re.IGNORECASE)
    ability, _, rest = rest.strip().partition(" ")
    stat = sheet.stat(f"{ability} save") if is_a_save else None
    return f"1d20+{stat.name} {rest}" if stat and stat.is_modifier else None


def _with_an_extra_die(typed: Typed[View]) -> Action | None:
    """`Stealth +1d4` is a check. Beside a bare ability, dice are likelier damage."""
    view, extra = typed.view, _EXTRA_DIE.search(typed.text)
    if not (extra and (sheet := _d20_sheet(view))):
        return None
    text = _EXTRA_DIE.sub("", typed.text, 1)
    if holds_dice(text):
        return None
    check = _with_a_save(sheet, text) or _off_the_sheet(sheet, text, is_an_npcs=False)
    is_an_ability = name_key(text.partition(" ")[0]) in spellings("ability", "names")
    is_a_skill = name_key(text).startswith(tuple(vocabulary("skill_of")))
    if not check and (is_a_skill or (extra[0].endswith("d4") and not is_an_ability)):
        rest = Scanner(text).read(name := _modifiers(view))
        check = f"1d20+{name.value} {rest}" if name else None
    if not check:
        return None
    return read_inner(typed, view, "roll", check.replace("1d20", f"1d20{extra[0]}", 1))


def _with_its_bonus_restated(typed: Typed[View]) -> Action | None:
    """Ask whether `Dex +2`, from someone whose Dex is +2, adds 2 in all or 2 more."""
    if holds_dice(typed.text) or not (bonus := _BONUS.search(typed.text)):
        return None
    rest, sheet = typed.read(name := _modifiers(typed.view)), _d20_sheet(typed.view)
    stat = sheet.stat(name.value) if sheet and name.value else None
    if not (stat and stat.value == int(bonus[0]) != 0):
        return None
    typed.accept()
    if (dice := typed.meanings.get(bonus[0])) is None:
        raise Unclear(bonus[0], [f"1d20{bonus[0]}", f"1d20{bonus[0] * 2}"])
    return read_inner(typed, typed.view, "roll", f"{dice} {_BONUS.sub('', rest, 1)}")


def _off_the_sheet(sheet: Sheet, text: str, is_an_npcs: bool) -> str | None:
    """The roll for a check that the sheet lacks: a d20 with the bonus typed, or its ability's.

    An NPC rolls a bare d20 without either, since a stat block leaves out what is +0.
    """
    key, skills = name_key(text), vocabulary("skill_of")
    skill = next((each for word, each in skills.items() if key.startswith(word)), "")
    ability = skill.partition(".")[0]
    is_a_check = skill or key.startswith(spellings("ability", "names") + spellings("free", "save"))
    on_sheet = [name_key(e.name) for e in sheet.stats] + [name_key(e.name) for e in sheet.rolls]
    if not is_a_check or key.startswith(tuple(on_sheet)):
        return None
    if bonus := _BONUS.search(text):
        return f"1d20{bonus[0]} {_BONUS.sub('', text, 1)}"
    modifiers = [each for each in sheet.stats if each.is_modifier]
    meant = [each for each in modifiers if skills.get(name_key(each.name)) == skill]
    meant += [each for each in modifiers if name_key(each.name) in _spellings_of(ability)]
    if meant:
        return f"1d20+{meant[0].name} {text}"
    return f"1d20 {text}" if is_an_npcs or (skill and not _spellings_of(ability)) else None


def _spellings_of(ability: str) -> list[str]:
    return [each for each in spellings("ability", "names") if ability and each.startswith(ability)]


Check = Annotated[Action, Slot(_modifiers, _on_a_d20)]
WithABonus = Annotated[
    Action, Slot(parse=lambda typed: _with_its_bonus_restated(typed) or _with_an_extra_die(typed))
]
Tapped = Annotated[str, Slot(parse=lambda typed: None)]
"""Only a button fills it."""
