"""D&D's scores, written without the modifiers that its rolls use."""

from luktao.games.free.upkeep import Ctx, Hero
from luktao.play import cast
from luktao.play.pauses import ForTheGm
from luktao.reading.commands import Commands
from luktao.telling.phrases import from_sheet
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.free.sheet import Sheet, Stat

commands = Commands("free")

_AVERAGE = 10


def abilities(sheet: Sheet) -> list[Stat]:
    stats = sheet.stats if sheet.is_for_a_d20 else []
    return [e for e in stats if name_key(e.name) in spellings("ability", "names") and not e.full]


def bare(sheet: Sheet) -> list[Stat]:
    return [each for each in abilities(sheet) if not each.is_modifier]


@commands.add("add_modifiers")
def add_modifiers(ctx: Ctx, hero: Hero) -> ForTheGm | None:
    """Turn `Str 16` into `Str 16 (+3)`. Only a button does, since other games use bare scores."""
    copy = cast.to_change(ctx, hero)
    for each in bare(copy.sheet):
        score, each.value = each.value, (each.value - _AVERAGE) // 2
        each.written, each.is_modifier = f"{score} ({each.value:+})", True
    if waiting := cast.change(ctx, copy):
        return waiting
    now = " · ".join(map(str, abilities(copy.sheet)))
    ctx.tell("free.modifiers_added", name=copy, now=from_sheet(copy, now))
    return None
