"""A Risus character as rows of a card: the whole sheet, a glance, or one line."""

from luktao.chat.layout import phone_lines
from luktao.chat.replies import Meter, Row
from luktao.games.risus import budgets
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.wording import (
    as_it_stands,
    hand_text,
    luck,
    quest_dice,
    with_name,
    without_cliche,
)
from luktao.play import cards, cast
from luktao.telling.phrases import joined, shown
from luktao.text.fold import one_line
from luktao_rules.risus.rolling import NO_CLICHE, Hand, Move
from luktao_rules.risus.sheet import Cliche, Sheet

_CLICHES_AT_A_GLANCE = 6
_NAMES_AT_A_GLANCE = 60, 24, 18, 14, 11, 8


def _cliche_row(cliche: Cliche, *notes: str) -> Row:
    meter = Meter("pips", cliche.dice, cliche.full)
    return Row(" · ".join(filter(None, (str(cliche), *notes))), meter)


def sheet_rows(view: View, hero: Hero) -> list[Row]:
    sheet, t = hero.sheet, view.t
    rows = [Row(sheet.description, style="muted", detail=True)] if sheet.description else []
    for cliche in sheet.cliches:
        rows.append(_cliche_row(cliche, cliche.tools and t("risus.row.tools", text=cliche.tools)))
        rows += [Row(cliche.note, style="muted")] if cliche.note else []
    if sheet.lucky_shots:
        rows.append(Row(luck(view.t, sheet)))
    if sheet.quest_dice:
        rows.append(Row(": ".join(filter(None, (quest_dice(t, sheet), sheet.quest)))))
    rows += _sidekick_rows(view, hero)
    fields = {
        "risus.row.tools": ", ".join(map(str, sheet.gear)),
        "risus.row.hook": sheet.hook,
        "risus.row.tale": sheet.tale,
        "risus.row.note": "; ".join(sheet.notes),
        "risus.row.defends_with": sheet.defends_with,
    }
    rows += [Row(t(label, text=text), detail=True) for label, text in fields.items() if text]
    rows += [Row(each, style="muted") for each in budgets.unspent(view, hero)]
    return rows


def sidekick_line(sidekick: Hero) -> str:
    cliches = sidekick.sheet.cliches
    name = [] if cliches[0].name == sidekick.name else [sidekick.name]
    return ", ".join([*name, *map(str, cliches)])


def _sidekick_rows(view: View, hero: Hero) -> list[Row]:
    """As they are written, so that a card can be pasted back."""
    in_play = filter(None, map(view.with_sheet, cast.sidekicks(view, hero)))
    lines = list(map(sidekick_line, in_play))
    rows = [Row(view.t("risus.row.sidekick", text=each)) for each in lines + hero.sheet.sidekicks]
    if served := view.figure(hero.serves):
        rows.append(Row(view.t("risus.row.serves", name=served.name), style="muted"))
    return rows


def _spare_left(view: View, hero: Hero) -> list[str]:
    """What someone without a cliché has left, once they have lost any of it."""
    fight = view.scene.fight
    if fight and NO_CLICHE in fight.condition(hero.id).spare_lost:
        return [without_cliche(view.t, fight.spare(hero.id, Move()))]
    return []


def _at_a_glance(sheet: Sheet) -> list[Cliche]:
    hurt_first = sorted(sheet.cliches, key=lambda each: not each.lost)[:_CLICHES_AT_A_GLANCE]
    return [each for each in sheet.cliches if each in hurt_first]


def glance_rows(view: View, hero: Hero) -> list[Row]:
    sheet, kept = hero.sheet, _at_a_glance(hero.sheet)
    rest = [str(each) for each in kept if not each.lost]
    rest += ["…"] if len(sheet.cliches) > len(kept) else []
    rest += _spare_left(view, hero) + ([luck(view.t, sheet)] if sheet.lucky_shots else [])
    rest += [quest_dice(view.t, sheet)] if sheet.quest_dice else []
    hurt = [_cliche_row(each) for each in kept if each.lost]
    return hurt + ([Row(" · ".join(rest))] if rest else [])


def party_rows(view: View, hero: Hero) -> list[Row]:
    """Long names are cut short, until it fits two lines of a phone."""
    sheet, kept = hero.sheet, _at_a_glance(hero.sheet)
    rest = ["…"] if len(sheet.cliches) > len(kept) else []
    rest += _spare_left(view, hero) + ([f"🍀{sheet.lucky_left}"] if sheet.lucky_shots else [])
    rest += [f"🧭{sheet.quest_left}"] if sheet.quest_dice else []
    for longest in _NAMES_AT_A_GLANCE:
        ratings = (one_line(e.name, longest) + str(e).removeprefix(e.name) for e in kept)
        if phone_lines(text := " ".join([*ratings, *rest])) <= cards.LINES_AT_A_GLANCE:
            break
    return [Row(text)] if text else []


def line_row(ctx: Ctx, hero: Hero, in_team: Hand | None) -> Row:
    """In a fight: what it brings to its team and whatever is hurt, or else its best."""
    sheet, fight = hero.sheet, ctx.scene.fight
    fighting = fight and fight.stands(hero.id)
    notable = [each for each in sheet.cliches if each.lost or not fighting]
    if not (notable or in_team):
        notable = sheet.usable()[:1]
    ratings = {
        each.name: as_it_stands(ctx, hero.id, each.name) for each in notable[:_CLICHES_AT_A_GLANCE]
    }
    if in_team:
        ratings.pop(in_team.move.cliche, None)
        ratings = {in_team.move.cliche: hand_text(ctx, in_team)} | ratings
    (name, first), *others = ratings.items()
    texts = [with_name(hero, name, first), *dict(others).values(), *_spare_left(ctx.view, hero)]
    meter = None if in_team or texts[1:] else Meter("pips", notable[0].dice, notable[0].full)
    return Row(shown(joined(" · ", texts)), meter)
