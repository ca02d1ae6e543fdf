"""How Risus sheets, rolls and exchanges read."""

from luktao.chat.replies import Meter, Row
from luktao.engine import cast, fights
from luktao.engine.context import Context
from luktao.table.game import Character
from luktao.text.args import without_particles
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.risus import aftermath, exchanges
from luktao_rules.risus.exchanges import Clash, Throws
from luktao_rules.risus.rolling import NO_CLICHE, Hand, Move, Throw
from luktao_rules.risus.scene import SPARE_DICE, Harm, Scene
from luktao_rules.risus.sheet import Cliche, Sheet

Ctx = Context[Sheet, Scene]
Hero = Character[Sheet]

_FACES_SHOWN = 40
_CLICHES_AT_A_GLANCE = 6


def _cliche_row(cliche: Cliche, *notes: str) -> Row:
    meter = Meter("pips", cliche.dice, cliche.full)
    return Row(" · ".join(filter(None, (str(cliche), *notes))), meter)


def luck(ctx: Ctx, sheet: Sheet) -> str:
    name = f"{ctx.t('risus.lucky_shots')} ({sheet.lucky_name})" if sheet.lucky_name else ""
    return f"{name or ctx.t('risus.lucky_shots')} {sheet.lucky_left}/{sheet.lucky_shots}"


def sheet_rows(ctx: Ctx, hero: Hero) -> list[Row]:
    sheet, t = hero.sheet, ctx.t
    rows = [Row(sheet.description, style="muted")] if sheet.description else []
    for cliche in sheet.cliches:
        rows.append(_cliche_row(cliche, cliche.tools and t("risus.row.tools", text=cliche.tools)))
        rows += [Row(cliche.note, style="muted")] if cliche.note else []
    if sheet.lucky_shots:
        rows.append(Row(luck(ctx, sheet)))
    fields = {
        "risus.row.tools": ", ".join(map(str, sheet.gear)),
        "risus.row.hook": sheet.hook,
        "risus.row.tale": sheet.tale,
        "risus.row.note": "; ".join(sheet.notes),
        "risus.row.defends_with": sheet.defends_with,
    }
    rows += [Row(t(label, text=text)) for label, text in fields.items() if text]
    spent, allowed = sheet.cost(), sheet.allowance(ctx.budget("budget"))
    if not hero.npc and spent < allowed:
        rows.append(Row(t("risus.sheet.unspent", count=allowed - spent), style="muted"))
    return rows


def glance_rows(ctx: Ctx, hero: Hero) -> list[Row]:
    sheet, fight = hero.sheet, ctx.scene.fight
    hurt_first = sorted(sheet.cliches, key=lambda each: not each.lost)[:_CLICHES_AT_A_GLANCE]
    shown = [each for each in sheet.cliches if each in hurt_first]
    rows = [_cliche_row(each) for each in shown if each.lost or each is shown[0]]
    others = [str(each) for each in shown[1:] if not each.lost]
    others += ["…"] if len(sheet.cliches) > len(shown) else []
    rows += [Row(" · ".join(others))] if others else []
    if fight and NO_CLICHE in fight.condition(hero.id).spare_lost:
        rows.append(Row(rating(ctx, hero.id, NO_CLICHE)))
    return rows + ([Row(luck(ctx, sheet), style="muted")] if sheet.lucky_shots else [])


def over_budget(ctx: Ctx, hero: Hero) -> list[str]:
    sheet, cap = hero.sheet, ctx.budget("cap")
    spent, allowed = sheet.cost(), sheet.allowance(ctx.budget("budget"))
    faults = [
        ctx.t("risus.sheet.over_cap", name=each.name, cap=cap) for each in sheet.over_cap(cap)
    ]
    if spent > allowed:
        faults.insert(
            0, ctx.t("risus.sheet.over", count=spent - allowed, spent=spent, allowed=allowed)
        )
    return faults


def rating(ctx: Ctx, who: int, name: str) -> str:
    """A cliché as it now stands, or the stand-in of someone who has none."""
    if cliche := ctx[who].sheet.find(name):
        return str(cliche)
    fight = ctx.scene.fight
    left = fight.spare(who, Move(NO_CLICHE)) if fight else SPARE_DICE
    return str(Cliche(ctx.t.option("none"), SPARE_DICE, SPARE_DICE - left))


def extras(ctx: Ctx, move: Move, *, pump_dice: int = 0) -> list[str]:
    t = ctx.t
    pump = f"{t.option('pump')} {move.pump}" + (f" (+{pump_dice})" if pump_dice > move.pump else "")
    return [
        *([pump] if move.pump else []),
        *map(str, move.gear),
        *([f"{t.option('lucky')}+1"] if move.lucky else []),
        *([t.option("inappropriate")] if move.fit != "ordinary" else []),
    ]


def hand_text(ctx: Ctx, hand: Hand) -> str:
    """Why there are that many dice, in the order that they are counted."""
    t = ctx.t
    if hand.rating:
        words = [hand.rating, *([t("risus.hand.spare", dice=hand.spare)] if hand.spare else [])]
    else:
        words = [str(Cliche(t.option("none"), SPARE_DICE, SPARE_DICE - hand.spare))]
    words += [t.option("half")] if hand.move.half else []
    words += [t("risus.hand.doubled")] if hand.doubled else []
    return " ".join(words + extras(ctx, hand.move, pump_dice=hand.pump_dice))


def move_text(ctx: Ctx, who: int, move: Move) -> str:
    half = [ctx.t.option("half")] if move.half else []
    return " ".join([rating(ctx, who, move.cliche), *half, *extras(ctx, move)])


def faces_text(faces: list[int]) -> str:
    return " ".join(map(str, faces[:_FACES_SHOWN])) + (" …" if faces[_FACES_SHOWN:] else "")


def echo(ctx: Ctx, narration: str) -> None:
    """Narration is never read for options, so say so when it ends with a pump."""
    ctx.echo(narration)
    ending = name_key(without_particles(narration)) if narration else ""
    if ending[-1:].isdigit() and ending[:-1].endswith(spellings("option", "pump")):
        ctx.say("risus.roll.pump_too_late")


def tell_throw(ctx: Ctx, thrown: Throw, name: str = "") -> None:
    ctx.tell(
        "risus.throw.sixes" if thrown.sixes_only else "roll.result",
        dice=f"{name} {hand_text(ctx, thrown.hand)}".strip(),
        faces=faces_text(thrown.faces),
        total=thrown.total,
    )


def harm_text(ctx: Ctx, harm: Harm) -> str:
    hero, now = ctx[harm.who], rating(ctx, harm.who, harm.cliche)
    if harm.spare and harm.cliche != NO_CLICHE and ctx.scene.fight:
        left = ctx.scene.fight.spare(harm.who, Move(harm.cliche))
        now += " " + ctx.t("risus.hand.spare", dice=left) if left else ""
    return now if hero.name == harm.cliche else f"{hero.name} {now}"


def changes(ctx: Ctx, harms: list[Harm]) -> list[str]:
    return list({(each.who, each.cliche): harm_text(ctx, each) for each in harms}.values())


def _tell_side(ctx: Ctx, throws: Throws) -> None:
    for who, thrown in throws.items():
        named = len(throws) > 1 and ctx[who].name != thrown.hand.move.cliche
        tell_throw(ctx, thrown, ctx[who].name if named else "")
    if len(throws) > 1:
        ctx.tell("risus.team.total", total=exchanges.total(throws))


def _side_name(ctx: Ctx, throws: Throws) -> str:
    first, fight = next(iter(throws)), ctx.scene.fight
    return fights.unit_name(ctx, fight.unit(first) if fight and len(throws) > 1 else [first])


def tell_clash(ctx: Ctx, clash: Clash, narration: str = "") -> None:
    attacker, defender = (_side_name(ctx, side) for side in (clash.attack, clash.defence))
    header = "risus.contest.header" if clash.contest else "risus.attack.header"
    ctx.tell(header, attacker=attacker, defender=defender, number=ctx.next_roll())
    echo(ctx, narration)
    if clash.first_spare_dice:
        ctx.tell("risus.fight.desperate")
    _tell_side(ctx, clash.attack)
    _tell_side(ctx, clash.defence)
    changed = changes(ctx, [*filter(None, [clash.harm]), *clash.pumps])
    lucky = [who for who, each in (clash.attack | clash.defence).items() if each.hand.move.lucky]
    changed += [luck(ctx, ctx[who].sheet) for who in lucky if cast.may_read(ctx, ctx[who])]
    if not clash.margin:
        message = "risus.clash.draw"
    else:
        message = "risus.clash.won_big" if clash.damage > 1 else "risus.clash.won"
    winner = attacker if clash.margin > 0 else defender
    ctx.tell(message, name=winner, changes="".join(f" · {each}" for each in changed)[2:])


def tell_consequence(ctx: Ctx, consequence: aftermath.Consequence) -> None:
    match consequence:
        case aftermath.Fell(who):
            ctx.tell("fight.fell", name=ctx[who].name)
        case aftermath.Returned(who):
            ctx.tell("fight.returned", name=ctx[who].name)
        case aftermath.LossPlaced(harm):
            ctx.tell("risus.team.loss_placed", change=harm_text(ctx, harm))
        case aftermath.Disbanded(harms):
            ctx.tell("risus.team.disbanded", changes=" · ".join(changes(ctx, harms)))
        case aftermath.Alone(who):
            ctx.tell("team.alone", name=ctx[who].name)
        case aftermath.CalledOff(attacker):
            ctx.tell("risus.called_off", name=ctx[attacker].name)
