"""Changes to a sheet between rolls: edits, gear, healing and harm."""

from luktao.engine import cast, things
from luktao.engine.command import Feature
from luktao.engine.signals import Ask
from luktao.games.risus import grammar, views
from luktao.games.risus.options import cliche_names
from luktao.games.risus.views import Ctx, Hero
from luktao.table.records import Choice
from luktao.text.fold import name_key, one_line
from luktao.text.terms import Names, Number
from luktao_rules.refusal import Refusal
from luktao_rules.risus.rolling import NO_CLICHE, Move
from luktao_rules.risus.sheet import MOST_DICE, Cliche, Gear, Sheet

feature = Feature("help.risus")


def merge(sheet: Sheet, changes: Sheet) -> None:
    """What play has done to a cliché, or to the luck, outlasts any edit."""
    for new in changes.cliches:
        old = next((c for c in sheet.cliches if name_key(c.name) == name_key(new.name)), None)
        if old is None:
            sheet.cliches.append(new)
        elif not new.full:
            sheet.cliches.remove(old)
        else:
            old.full, old.double_pump = new.full, new.double_pump
            old.lost = min(new.full, max(old.lost, new.lost))
            old.earned = min(old.earned, new.full)
            old.tools, old.note = new.tools or old.tools, new.note or old.note
    _add_gear(sheet, changes.gear)
    sheet.notes += [each for each in changes.notes if each not in sheet.notes]
    for field in ("description", "hook", "tale", "lucky_name", "lucky_shots"):
        setattr(sheet, field, getattr(changes, field) or getattr(sheet, field))
    sheet.lucky_spent = min(sheet.lucky_shots, max(sheet.lucky_spent, changes.lucky_spent))
    sheet.check_limits()


def rewritten(old: Sheet, new: Sheet) -> Sheet:
    """Only what the new sheet says, with the wear that the old one had."""
    had = {name_key(each.name): each for each in old.cliches}
    kept = [had.get(name_key(each.name)) or Cliche(each.name, each.full) for each in new.cliches]
    for cliche in kept:
        cliche.tools = cliche.note = ""
    sheet = Sheet(
        kept, lucky_spent=old.lucky_spent, defends_with=old.defends_with, grants=old.grants
    )
    merge(sheet, new)
    return sheet


def _add_gear(sheet: Sheet, gear: list[Gear]) -> None:
    sheet.gear = list({name_key(each.name): each for each in sheet.gear + gear}.values())


@feature.command("item", "characters", private=True)
def item(ctx: Ctx) -> None:
    hero, drop, text = things.read_thing(ctx, lambda sheet: (each.name for each in sheet.gear))
    sheet = hero.sheet
    if drop:
        carried = {name: each for each in sheet.gear for name in (each.name, str(each))}
        ctx.args.read(dropped := Names(carried, exact=not cast.may_read(ctx, hero)))
        if not dropped.value:
            raise Refusal("item.not_carried", name=hero.name, typed=one_line(text, 40))
        sheet.gear.remove(dropped.value)
        ctx.tell("item.dropped", name=hero.name, item=str(dropped.value))
        return
    gear = grammar.read_gear(text)
    if not gear:
        raise Refusal("risus.item.usage")
    _add_gear(sheet, gear)
    sheet.check_limits()
    if any(each.bonus for each in gear):
        ctx.args.accept()
        cast.require_approval(ctx, hero)
    ctx.tell("item.gained", name=hero.name, item=", ".join(map(str, gear)))


def _read_change(ctx: Ctx, command: str, sign: str) -> tuple[list[Hero], str | None, int | None]:
    cliche, amount = cliche_names(ctx, cast.visible(ctx), optional=True), Number(sign=sign)
    heroes = cast.read_targets(ctx, command, cliche, amount)
    if cliche.value:
        having = [each for each in heroes if each.sheet.find(cliche.value)]
        if not having:
            raise Refusal("risus.not_their_cliche", name=heroes[0].name, cliche=cliche.value)
        heroes = having
    return heroes, cliche.value, amount.value


@feature.command("heal", "gm", gm=True, applies=cast.anyone)
def heal(ctx: Ctx) -> None:
    heroes, named, amount = _read_change(ctx, "heal", "+")
    dice, healed = MOST_DICE if amount is None else amount, False
    for hero in heroes:
        hurt = [each for each in hero.sheet.cliches if each.lost and named in (None, each.name)]
        for cliche in hurt:
            cliche.heal(dice)
        names = [each.name for each in hurt]
        fight = ctx.scene.fight
        if fight and not named and fight.condition(hero.id).spare_lost.get(NO_CLICHE):
            fight.heal_spare(hero.id, NO_CLICHE, dice)
            names.append(NO_CLICHE)
        if names:
            healed = True
            _tell_change(ctx, "risus.healed", hero, [views.rating(ctx, hero.id, n) for n in names])
    if not healed:
        ctx.say("heal.nothing_to_heal")


@feature.command("hurt", "gm", gm=True, applies=cast.anyone)
def hurt(ctx: Ctx) -> None:
    heroes, named, amount = _read_change(ctx, "hurt", "-")
    dice, fight = 1 if amount is None else amount, ctx.scene.fight
    for hero in heroes:
        usable = hero.sheet.usable() or hero.sheet.cliches[:1]
        if not named and len(usable) > 1 and len(heroes) == 1 and cast.may_read(ctx, hero):
            lines = {str(c): ctx.t.command("hurt", hero.name, c.name, dice) for c in usable}
            choices = [Choice(label, line) for label, line in lines.items()]
            raise Ask("risus.hurt.which", choices, name=hero.name)
        cliche = hero.sheet.find(named or "") or usable[0]
        if fight and fight.stands(hero.id):
            fight.harm(ctx.sheets, hero.id, Move(cliche.name), dice)
        else:
            cliche.lose(dice)
        _tell_change(ctx, "risus.hurt", hero, [str(cliche)])


def _tell_change(ctx: Ctx, message: str, hero: Hero, ratings: list[str]) -> None:
    ctx.tell(message, name=hero.name, now=" · ".join(ratings) if cast.may_read(ctx, hero) else "")
