"""A Status character as rows of a card: the whole sheet, a glance, or one line."""

from luktao.chat.replies import Meter, Row
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.games.status.wording import dotted, item, skill, standing, value
from luktao.text.catalog import Language
from luktao_rules.status.sheet import (
    CMB_PARTS,
    POOLS,
    STATS,
    VALUES,
    Sheet,
    Value,
    label,
)


def _own_and_now(sheet: Sheet, stat: str, makeup: str = "") -> str:
    own, now = sheet.own(stat), sheet.stat(stat)
    return f"{label(stat)} {own}{makeup}" + (f"→{now}" if now != own else "")


def _makeup(t: Language, parts: Value) -> str:
    if not parts.bonuses and not parts.lost:
        return ""
    terms = [f"{each.amount:+} {each.source}".strip() for each in parts.bonuses]
    terms += [f"-{parts.lost} {t('status.row.scar')}"] if parts.lost else []
    return f" ({parts.learned}{' '.join(terms)})"


def _pool_row(sheet: Sheet, pool: str, makeup: str) -> Row:
    now = sheet.hp if pool == "hp" else sheet.sp
    return Row(value(sheet, pool) + makeup, Meter("bar", max(0, now), sheet.stat(pool)))


def _condition(t: Language, sheet: Sheet) -> list[Row]:
    word = "status.row.dead" if sheet.dead else "status.row.unconscious"
    return [Row(t(word), style="warning")] if sheet.down else []


def _pools(hero: Hero) -> list[str]:
    """An NPC that has no SP is not shown any."""
    return [pool for pool in POOLS if hero.sheet.stat(pool) or not hero.npc]


def glance_rows(view: View, hero: Hero) -> list[Row]:
    sheet = hero.sheet
    values = dotted(*(value(sheet, stat) for stat in (*_pools(hero), "cmb")))
    rows = [Row(values, Meter("pips", max(0, sheet.hp), sheet.stat("hp")))]
    rows += [] if hero.npc else [Row(standing(view, sheet))]
    return rows + _condition(view.t, sheet)


def party_rows(view: View, hero: Hero) -> list[Row]:
    sheet = hero.sheet
    tallies = [value(sheet, stat) for stat in (*_pools(hero), "cmb")]
    stats = " ".join(f"{label(stat)}{sheet.stat(stat)}" for stat in STATS)
    rows = [Row(" ".join([*tallies, f"Lv.{sheet.level}"])), Row(stats)]
    return rows + _condition(view.t, sheet)


def columns(sheet: Sheet) -> dict[str, str]:
    values = (value(sheet, stat).partition(" ") for stat in (*POOLS, "cmb", *STATS))
    return {name: amount for name, _, amount in values} | {"Lv": str(sheet.level)}


def line_row(ctx: Ctx, hero: Hero) -> Row:
    stats = *_pools(hero), ctx.scene.fight.stat if ctx.scene.fight else "cmb"
    return Row(" ".join([hero.name, *(value(hero.sheet, stat) for stat in stats)]))


def sheet_rows(view: View, hero: Hero) -> list[Row]:
    sheet, t = hero.sheet, view.t
    makeups = {stat: _makeup(t, sheet.values[stat]) for stat in VALUES}
    shown = {stat: _own_and_now(sheet, stat, makeups[stat]) for stat in STATS}
    about = dotted(
        sheet.sex and t("status.row.sex", text=sheet.sex),
        sheet.race and t("status.row.race", text=sheet.race),
    )
    rows = [Row(about, style="muted")] if about else []
    rows += [Row(standing(view, sheet))] if not hero.npc or sheet.level > 1 or sheet.exp else []
    rows += [_pool_row(sheet, each, makeups[each]) for each in _pools(hero)]
    for trio in (CMB_PARTS, STATS[len(CMB_PARTS) :]):
        texts = [shown[stat] for stat in trio]
        rows += map(Row, texts if any(makeups[stat] for stat in trio) else [dotted(*texts)])
    rows += [Row(_own_and_now(sheet, "cmb"), style="heading"), *_condition(t, sheet)]
    lists = [("trait", " — ".join(filter(None, (each.name, each.note)))) for each in sheet.traits]
    lists += [("skill", dotted(skill(t, each), each.note)) for each in sheet.skills]
    lists += [("items", ", ".join(item(t, each) for each in sheet.items))]
    lists += [("defends_with", sheet.defends_with)]
    lists += [("when_felled", sheet.when_felled and t.option(sheet.when_felled))]
    rows += [Row(t(f"status.row.{kind}", text=text)) for kind, text in lists if text]
    asides = [t("status.row.falls", count=sheet.falls)] if sheet.falls else []
    asides += [
        t("status.row.trait_points", name=trait.name, points=left)
        for trait in sheet.traits
        if trait.points and (left := sheet.trait_points_left(trait)) > 0
    ]
    rows += [Row(text, style="muted") for text in asides]
    return rows + [Row(text, style="muted", detail=True) for text in sheet.notes]
