"""Changes to a sheet between rolls: edits, gear, healing and harm."""

from typing import Annotated

from luktao.games.risus import grammar, wording
from luktao.games.risus.aliases import Ctx, Hero
from luktao.games.risus.slots import AnyCliche, NewGear
from luktao.play import cast, stacks, usables
from luktao.play.lookup import find_named
from luktao.play.pauses import ForTheGm, Question
from luktao.reading.commands import Commands
from luktao.reading.slots import a_number
from luktao.slots.characters import Owner, Whom, refuse_strangers
from luktao.slots.groups import Healed
from luktao.telling.phrases import about, from_sheet
from luktao.text.fold import name_key
from luktao_rules.refusal import Refusal
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.sheet import MOST_DICE, Cliche, Sheet

commands = Commands("risus")


def merge(sheet: Sheet, changes: Sheet) -> None:
    """Apply an edit. It never gives back lost dice or spent luck."""
    for new in changes.cliches:
        old = find_named(sheet.cliches, new.name)
        if old is None:
            sheet.cliches.append(new)
        elif not new.full:
            sheet.cliches.remove(old)
        else:
            old.sizes_earned *= old.sides == new.sides
            old.full, old.double_pump, old.sides = new.full, new.double_pump, new.sides
            old.lost = min(new.full, max(old.lost, new.lost))
            old.earned = min(old.earned, new.full)
            old.tools, old.note = new.tools or old.tools, new.note or old.note
    stacks.rewrite(sheet.gear, changes.gear)
    sheet.notes += [each for each in changes.notes if each not in sheet.notes]
    for field in (
        "description",
        "hook",
        "tale",
        "lucky_name",
        "lucky_shots",
        "quest",
        "quest_dice",
    ):
        setattr(sheet, field, getattr(changes, field) or getattr(sheet, field))
    sheet.lucky_spent = min(sheet.lucky_shots, max(sheet.lucky_spent, changes.lucky_spent))
    sheet.quest_spent = min(sheet.quest_dice, max(sheet.quest_spent, changes.quest_spent))
    lines = {
        name_key(grammar.read_sidekick(e).name): e for e in sheet.sidekicks + changes.sidekicks
    }
    sheet.sidekicks = list(lines.values())
    sheet.check_limits()


def rename(sheet: Sheet, old: str, new: str) -> None:
    """Rename a cliché, and follow it in standing orders, advancement and effects."""
    if (cliche := sheet.find(old)) is None:
        raise Refusal("tap.stale")
    if find_named((each for each in sheet.cliches if each is not cliche), new):
        raise Refusal("risus.sheet.twice", name=new)
    grammar.check_name(new)
    cliche.name = new
    sheet.defends_with = new if sheet.defends_with == old else sheet.defends_with
    sheet.just_won = [(new if name == old else name, added) for name, added in sheet.just_won]
    for effect in sheet.effects:
        effect.changes = {new if k == old else k: by for k, by in effect.changes.items()}


def erase(sheet: Sheet, label: str) -> bool:
    field = grammar.labels().id_of(label)
    if field == "note" and sheet.notes:
        sheet.notes = []
    elif field == "sidekick" and sheet.sidekicks:
        sheet.sidekicks = []
    elif field == "questing" and sheet.quest_dice:
        sheet.quest, sheet.quest_dice, sheet.quest_spent = "", 0, 0
    elif field in ("description", "hook", "tale") and getattr(sheet, field):
        setattr(sheet, field, "")
    else:
        return False
    return True


def rewritten(old: Sheet, new: Sheet) -> Sheet:
    """The new sheet, keeping the old one's lost dice, spent luck, effects and advancement."""
    had = {name_key(each.name): each for each in old.cliches}
    kept = [had.get(name_key(each.name)) or Cliche(each.name, each.full) for each in new.cliches]
    for cliche in kept:
        cliche.tools = cliche.note = ""
    sheet = Sheet(
        kept, lucky_spent=old.lucky_spent, defends_with=old.defends_with, grants=old.grants
    )
    sheet.effects, sheet.quest_spent = old.effects, old.quest_spent
    sheet.bought_with = old.bought_with
    merge(sheet, new)
    return sheet


@commands.add("item", "characters", private=True, fillers=("add",))
def item(ctx: Ctx, hero: Owner, gear: NewGear) -> ForTheGm | None:
    hero = cast.to_change(ctx, hero)
    gear = stacks.gain(hero.sheet.gear, gear)
    hero.sheet.check_limits()
    counts = any(each.bonus for each in gear) or usables.have_powers(ctx, hero.sheet, gear)
    if waiting := cast.change(ctx, hero, harmless=not counts):
        return waiting
    stacks.tell_gain(ctx, hero, gear)
    return None


def _having(heroes: list[Hero], cliche: str) -> list[Hero]:
    if having := [each for each in heroes if not cliche or each.sheet.find(cliche)]:
        return having
    raise Refusal("risus.not_their_cliche", name=heroes[0].name, cliche=cliche)


@commands.add(
    "heal",
    "gm",
    gm=True,
    needs=cast.anyone,
    leftover=refuse_strangers,
    pairs_up="targets",
    offered_to_gm=True,
)
def heal(
    ctx: Ctx,
    targets: Healed,
    cliche: AnyCliche = "",
    dice: Annotated[int, a_number(sign="+")] = MOST_DICE,
) -> None:
    fight, healed = ctx.scene.fight, False
    for hero in _having(cast.targeted(ctx, targets), cliche):
        hurt = [each for each in hero.sheet.cliches if each.lost and cliche in ("", each.name)]
        for each in hurt:
            each.heal(dice)
        names = [each.name for each in hurt]
        if fight and not cliche and fight.condition(hero.id).spare_lost.get(NO_CLICHE):
            fight.heal_spare(hero.id, NO_CLICHE, dice)
            names.append(NO_CLICHE)
        if names:
            healed = True
            tell_change(ctx, "risus.healed", hero, names)
    if not healed:
        ctx.say("heal.nothing_to_heal")


@commands.add(
    "hurt",
    "gm",
    gm=True,
    needs=cast.anyone,
    leftover=refuse_strangers,
    pairs_up="targets",
    offered_to_gm=True,
)
def hurt(
    ctx: Ctx, targets: Whom, cliche: AnyCliche = "", dice: Annotated[int, a_number(sign="-")] = 1
) -> Question | None:
    fight, (first, *others) = ctx.scene.fight, _having(cast.targeted_here(ctx, targets), cliche)
    if not (cliche or others) and (sheet := ctx.view.sheet(first)) and sheet.usable()[1:]:
        choices = [ctx.again(str(each), cliche=each.name) for each in sheet.usable()]
        return Question("risus.hurt.which", choices, name=first)
    for hero in (first, *others):
        struck = hero.sheet.find(cliche) or (hero.sheet.usable() or hero.sheet.cliches)[0]
        if fight and fight.stands(hero.id):
            fight.harm(ctx.sheets, hero.id, Move(struck.name), dice)
        else:
            struck.lose(dice)
        cast.summon(ctx, hero)
        tell_change(ctx, "risus.hurt", hero, [struck.name])
    return None


def tell_change(ctx: Ctx, message: str, hero: Hero, cliches: list[str]) -> None:
    now = " · ".join(wording.rating(ctx, hero.id, name).text for name in cliches)
    if cliches == [hero.name] and not hero.veiled:
        ctx.tell(message, name=about(hero, now), now="")
    else:
        ctx.tell(message, name=hero, now=from_sheet(hero, now))
