"""How Risus rolls and exchanges read."""

from string import digits

from luktao.games.risus.aliases import Ctx, Hero
from luktao.play import effects, fights
from luktao.table.facts import About, Text
from luktao.telling.phrases import about, from_sheet, inside, joined, phrase
from luktao.text.catalog import Language
from luktao_rules.risus import aftermath
from luktao_rules.risus.exchanges import INAPPROPRIATE_DAMAGE, Clash, Throws
from luktao_rules.risus.rolling import NO_CLICHE, Hand, Move, Throw
from luktao_rules.risus.scene import SPARE_DICE, Harm
from luktao_rules.risus.scoring import HIGHEST, SUM, Run, Scoring
from luktao_rules.risus.sheet import Cliche, Sheet

_FACES_SHOWN = 40


def luck(t: Language, sheet: Sheet) -> str:
    name = f"{t('risus.lucky_shots')} ({sheet.lucky_name})" if sheet.lucky_name else ""
    return f"{name or t('risus.lucky_shots')} {sheet.lucky_left}/{sheet.lucky_shots}"


def quest_dice(t: Language, sheet: Sheet) -> str:
    return f"{t.word('sheet', 'questing')} ({sheet.quest_left}/{sheet.quest_dice})"


def with_name(hero: Hero, cliche: str, rating: str) -> Text:
    """Bandit2's Bandit(1/2) reads as Bandit2(1/2)."""
    if _is_named_after(hero, cliche):
        return about(hero, hero.name + rating.removeprefix(cliche))
    return phrase(hero, " ", about(hero, rating))


def _is_named_after(hero: Hero, cliche: str) -> bool:
    return cliche in (hero.name, hero.name.rstrip(digits)) and cliche != NO_CLICHE


def as_it_stands(ctx: Ctx, who: int, cliche: str) -> str:
    """With its spare dice, if the fight has given it any."""
    fight = ctx.scene.fight
    in_it = fight and who in fight.fighters and cliche != NO_CLICHE
    spare = fight.spare(who, Move(cliche)) if fight and in_it else 0
    now = rating(ctx, who, cliche).text
    return f"{now} {ctx.t('risus.hand.spare', dice=spare)}" if spare else now


def without_cliche(t: Language, dice: int) -> str:
    return str(Cliche(t.option("none"), SPARE_DICE, SPARE_DICE - dice))


def rating(ctx: Ctx, who: int, name: str) -> About:
    """A cliché as it now stands, or for `NO_CLICHE`, the spare dice that are left."""
    cliche, fight = ctx[who].sheet.find(name), ctx.scene.fight
    spare = fight.spare(who, Move()) if fight else SPARE_DICE
    return about(ctx[who], str(cliche or without_cliche(ctx.t, spare)))


def extras(ctx: Ctx, move: Move, *, pump_dice: int = 0) -> list[str]:
    t = ctx.t
    pump = f"{t.option('pump')} {move.pump}" + (f" (+{pump_dice})" if pump_dice > move.pump else "")
    return [
        *([pump] if move.pump else []),
        *map(str, move.gear),
        *([f"{t.option('lucky')}+1"] if move.lucky else []),
        *([f"{t.option('quest')}+1"] if move.quest else []),
        *([t.option("inappropriate")] if move.fit != "ordinary" else []),
    ]


def hand_text(ctx: Ctx, hand: Hand) -> str:
    """Why there are that many dice, in the order that they are counted."""
    t = ctx.t
    if hand.rating:
        words = [hand.rating, *([t("risus.hand.spare", dice=hand.spare)] if hand.spare else [])]
    else:
        words = [without_cliche(t, hand.spare)]
    words += [t.option("half")] if hand.move.half else []
    words += [t("risus.hand.doubled")] if hand.doubled else []
    words += map(str, hand.effects)
    return " ".join(words + extras(ctx, hand.move, pump_dice=hand.pump_dice))


def move_text(ctx: Ctx, who: int, move: Move) -> About:
    half = [ctx.t.option("half")] if move.half else []
    words = [rating(ctx, who, move.cliche).text, *half, *extras(ctx, move)]
    return about(ctx[who], " ".join(words))


def faces_text(runs: list[Run]) -> str:
    faces = ("↻".join(map(str, run)) for run in runs[:_FACES_SHOWN])
    return " ".join(faces) + (" …" if runs[_FACES_SHOWN:] else "")


def tell_throw(ctx: Ctx, dice: Text, thrown: Throw, scoring: Scoring) -> None:
    usual = "risus.throw.sixes" if thrown.helping else "roll.result"
    message = usual if scoring is SUM else f"risus.throw.{scoring.name}"
    ctx.tell_throw(message, dice, faces_text(thrown.runs), thrown.total)


def left_after(ctx: Ctx, hero: Hero, move: Move) -> list[str]:
    """Whichever of its stocks of dice a move drew on."""
    stocks = (move.lucky, luck), (move.quest, quest_dice)
    return [stock(ctx.t, hero.sheet) for is_spent, stock in stocks if is_spent]


def harm_text(ctx: Ctx, harm: Harm, *, named: bool = True) -> Text:
    hero = ctx[harm.who]
    now = as_it_stands(ctx, harm.who, harm.cliche)
    return with_name(hero, harm.cliche, now) if named else about(hero, now)


def changes(ctx: Ctx, harms: list[Harm]) -> list[Text]:
    return list({(each.who, each.cliche): harm_text(ctx, each) for each in harms}.values())


def _tell_side(ctx: Ctx, clash: Clash, throws: Throws) -> None:
    for who, thrown in throws.items():
        hero, hand = ctx[who], hand_text(ctx, thrown.hand)
        named = with_name(hero, thrown.hand.move.cliche, hand) if len(throws) > 1 else None
        tell_throw(ctx, named or about(hero, hand), thrown, clash.scoring)
    if len(throws) > 1:
        message = "risus.team.total"
        if clash.scoring is HIGHEST:
            message = "risus.team.highest"
        elif any(each.helping and each.hand.sides > 6 for each in throws.values()):
            message = "risus.team.funky_total"
        # As a throw, since the history takes what follows the last throw for the verdict.
        ctx.tell_throw(message, "", "", clash.total(throws))


def _side_name(ctx: Ctx, throws: Throws) -> Text:
    first, fight = next(iter(throws)), ctx.scene.fight
    return fights.unit_name(ctx.view, fight.unit(first) if fight and len(throws) > 1 else [first])


def tell_clash(ctx: Ctx, clash: Clash, narration: str = "") -> None:
    attacker, defender = (_side_name(ctx, side) for side in (clash.attack, clash.defence))
    header = "risus.contest.header" if clash.contest else "risus.attack.header"
    ctx.tell_heading(header, attacker=attacker, defender=defender)
    ctx.narrate(narration)
    if clash.first_spare_dice:
        ctx.tell("risus.fight.desperate")
    _tell_side(ctx, clash, clash.attack)
    _tell_side(ctx, clash, clash.defence)
    if not clash.margin:
        message = "risus.clash.draw"
    else:
        message = (
            "risus.clash.won_big" if clash.damage == INAPPROPRIATE_DAMAGE else "risus.clash.won"
        )
    ctx.tell(
        message, name=attacker if clash.margin > 0 else defender, changes=_what_it_cost(ctx, clash)
    )
    effects.tell_at_work(ctx, [(ctx[next(iter(clash.loser))], clash.guards)])


def _what_it_cost(ctx: Ctx, clash: Clash) -> Text:
    """The loser's cliché, to follow the verdict, and then a line for each pump or lucky shot."""
    loss, throws = clash.harm, clash.attack | clash.defence
    parts: list[Text] = [" ", ctx.t("risus.clash.fewer")] if clash.margin and clash.is_level else []
    if loss:
        # The heading has named the loser, so Bandit2 needs no more than Bandit(1/2).
        named = not _is_named_after(ctx[loss.who], loss.cliche)
        parts += [" ", harm_text(ctx, loss, named=named)]
    for pump in sorted(clash.pumps, key=lambda each: not loss or each.who != loss.who):
        dice = throws[pump.who].hand.move.pump
        if loss and loss.who == pump.who:
            parts += [" ", ctx.t("risus.pump.included", dice=dice)]
        else:
            named = len(throws) > 2 or len(clash.pumps) > 1
            parts += ["\n", _pump_cost(ctx, dice, harm_text(ctx, pump, named=named))]
    for who, thrown in throws.items():
        parts += [
            from_sheet(ctx[who], f"\n{e}") for e in left_after(ctx, ctx[who], thrown.hand.move)
        ]
    return phrase(*parts)


def _pump_cost(ctx: Ctx, dice: int, now: Text) -> Text:
    return inside(lambda now: ctx.t("risus.pump.cost", dice=dice, now=now), now)


def tell_consequence(ctx: Ctx, consequence: aftermath.Consequence) -> None:
    match consequence:
        case aftermath.Fell(who):
            sheet = ctx.view.sheet(ctx[who])
            has_dice_left = sheet and sheet.usable() and not ctx[who].npc
            ctx.tell("risus.fell" if has_dice_left else "fight.fell", name=ctx[who])
        case aftermath.Returned(who):
            ctx.tell("fight.returned", name=ctx[who])
        case aftermath.LossPlaced(harm):
            ctx.tell("risus.team.loss_placed", change=harm_text(ctx, harm))
        case aftermath.Disbanded(harms):
            ctx.tell("risus.team.disbanded", changes=joined(" · ", changes(ctx, harms)))
        case aftermath.Alone(who):
            ctx.tell("team.alone", name=ctx[who])
        case aftermath.CalledOff(attacker):
            ctx.tell("risus.called_off", name=ctx[attacker])
