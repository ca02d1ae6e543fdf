"""Turns what a text says into a new sheet, or into changes that never undo what play has done."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import asdict, replace

from luktao.games.status import grammar, notation, options, wording
from luktao.games.status.aliases import Ctx, Hero, View
from luktao.games.status.grammar import Draft
from luktao.play import stacks, usables
from luktao.play.lookup import find_named
from luktao.play.system import Written
from luktao.reading.fields import name_and_job
from luktao.reading.typed import Typed
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line
from luktao.text.word_patterns import any_word
from luktao_rules.refusal import Refusal
from luktao_rules.status import growth
from luktao_rules.status.sheet import CMB_PARTS, Item, Sheet, Skill, Trait, Value

Named = TypeVar("Named", Trait, Skill)

_LONGEST_QUOTE = 120


def _merged(old: list[Named], new: list[Named]) -> list[Named]:
    """A new one replaces an old one of the same name."""
    return list({name_key(each.name): each for each in old + new}.values())


def read_sheet(text: str, *, npc: bool) -> Written:
    # Thai needs no colon in `มะลิ เผ่ามนุษย์`. An NPC may well be called เผ่ากินคน.
    glued_race = rf"^(.+? (?>{any_word('sheet', ['race'])}))(?=[ก-๎]{{3}})"
    draft = grammar.read(text if npc else re.sub(glued_race, r"\1: ", text))
    if not npc and not draft.values:
        raise Refusal("status.sheet.none")
    if not npc and "\n" not in text:
        draft.name, job = name_and_job(draft.name)
        draft.unread += filter(None, [job])
    return Written(draft, draft.name, draft.unread)


def read_changes(typed: Typed[View], text: str) -> Written:
    sheet = typed.view.known.sheet(typed.found["hero"])
    draft = (sheet and _about_things(sheet, text)) or grammar.read(text, name_first=False)
    if draft == Draft():
        raise Refusal("status.edit_usage")
    typed.accept()
    return Written(draft, draft.name, draft.unread)


def _about_things(sheet: Sheet, text: str) -> Draft | None:
    """`Charm Cha+1 Knife atk 2` changes two things, if the sheet has both."""
    names = "|".join(
        re.escape(each.name) for things in (sheet.skills, sheet.items) for each in things
    )
    parts = re.split(rf"(?<=[\d)]),? (?=(?:{names or '(?!)'}) )", text)
    drafts = list(filter(None, (_about_a_thing(sheet, each) for each in parts)))
    if len(drafts) < len(parts):
        return _about_a_thing(sheet, text)
    items, skills = [i for e in drafts for i in e.items], [s for e in drafts for s in e.skills]
    return Draft(items=items, skills=skills)


def _about_a_thing(sheet: Sheet, text: str) -> Draft | None:
    """In `Mail Vit+1`, what follows the name of an item or a skill is said of that."""
    if "\n" in text or notation.split_list(text) != [text]:
        return None
    item, skill = notation.read_item(text), notation.read_skill(text)
    is_carried = stacks.find(sheet.items, item.name) or stacks.described(sheet.items, item.name)
    if is_carried and (item.name != text or notation.power_in(item).is_known):
        return Draft(items=[item])
    if (old := find_named(sheet.skills, skill.name)) and skill.name != text:
        blank = asdict(Skill(skill.name))
        said = {field: each for field, each in asdict(skill).items() if each != blank[field]}
        return Draft(skills=[replace(old, **said)])
    return None


def sheet_from(ctx: Ctx, draft: Draft, old: Hero | None, npc: bool) -> Sheet:
    if old and npc and not draft.values and "cmb" not in draft.tallies:
        amend(ctx, old, draft)
        return old.sheet
    sheet = Sheet.blank(npc=npc)
    if npc and not draft.values.keys() & set(CMB_PARTS):
        _share_out_cmb(draft)
    with growth.paying(sheet, options.budget(ctx.view)):
        _apply(ctx, sheet, draft, by_gm=npc)
    _check_sums(ctx, sheet, draft)
    say_what_they_do(ctx, sheet, [*draft.skills, *draft.items])
    is_their_own_words = not (npc or old) and ctx.step.action.command != "new/ready"
    if is_their_own_words and draft.items and not any_has_a_use(ctx, sheet, draft.items):
        ctx.say("status.sheet.plain_items")
    if is_their_own_words and any(each == Skill(each.name) for each in draft.skills):
        ctx.say("status.sheet.plain_skill")
    if is_their_own_words and "sp" not in draft.values:
        ctx.say("status.sheet.no_sp")
    if old:
        _rewrite(ctx, old, sheet)
    return old.sheet if old else sheet


def _share_out_cmb(draft: Draft) -> None:
    """A GM in a hurry gives a creature only the number that it fights with."""
    share, spare = divmod(draft.tallies.get("cmb", 0), len(CMB_PARTS))
    draft.values |= {stat: Value(share + (at < spare)) for at, stat in enumerate(CMB_PARTS)}


def amend(ctx: Ctx, character: Hero, draft: Draft) -> None:
    """What the GM gives or takes costs no Points."""
    sheet = character.sheet
    by_gm, budget = ctx.is_gm and character.owner != ctx.user, options.budget(ctx.view)
    with growth.keeping_points(sheet, budget) if by_gm else growth.paying(sheet, budget):
        _apply(ctx, sheet, draft, by_gm=by_gm)
    if "point" in draft.tallies and (ctx.is_gm or character.played):
        growth.set_points(sheet, budget, draft.tallies["point"])
        sheet.check_limits()
    if ctx.view.sheet(character):
        _check_sums(ctx, sheet, draft)
        say_what_they_do(ctx, sheet, [*draft.skills, *draft.items])


def erase(sheet: Sheet, label: str) -> bool:
    before, key = (sheet.sex, sheet.race, sheet.notes), name_key(label)
    sheet.sex = "" if key in spellings("sheet", "sex") else sheet.sex
    sheet.race = "" if key in spellings("sheet", "race") else sheet.race
    sheet.notes = [] if key in spellings("sheet", "remarks") else sheet.notes
    return (sheet.sex, sheet.race, sheet.notes) != before


def any_has_a_use(ctx: Ctx, sheet: Sheet, items: list[Item]) -> bool:
    """Whether any is a weapon or armour, or has an effect that the bot applies."""
    return any(e.attack or e.passive for e in items) or usables.have_powers(ctx, sheet, items)


def say_what_they_do(ctx: Ctx, sheet: Sheet, things: list[Skill | Item]) -> None:
    usables.say_what_they_do(ctx, sheet, notation.usables(things))
    if texts := list(filter(None, map(notation.unapplied, things))):
        ctx.say("status.sheet.only_text", text=one_line(" · ".join(texts), _LONGEST_QUOTE))


def _rewrite(ctx: Ctx, character: Hero, new: Sheet) -> None:
    sheet = character.sheet
    with growth.paying(sheet, options.budget(ctx.view)), _keeping_wear(sheet):
        for stat, value in new.values.items():
            value.lost = sheet.values[stat].lost
        for field in ("values", "sex", "race", "traits", "skills", "items", "notes"):
            setattr(sheet, field, getattr(new, field))
        if not character.played and sheet.head_start:
            growth.set_level(sheet, 1)
            sheet.exp, sheet.head_start = 0, False
        if (new.level, new.exp) > (sheet.level, sheet.exp):
            growth.set_level(sheet, new.level)
            sheet.exp, sheet.head_start = new.exp, new.head_start
        sheet.wounds = max(sheet.wounds, new.wounds)
        sheet.sp_spent = max(sheet.sp_spent, new.sp_spent)


def _apply(ctx: Ctx, sheet: Sheet, draft: Draft, *, by_gm: bool) -> None:
    with _keeping_wear(sheet):
        sheet.values |= draft.values
        for stat, bonuses in draft.extra.items():
            sheet.values[stat].bonuses += bonuses
        sheet.sex, sheet.race = draft.sex or sheet.sex, draft.race or sheet.race
        for item in draft.items:
            item.name = item.name or ctx.t("status.unnamed_weapon")
        sheet.traits = _merged(sheet.traits, draft.traits)
        sheet.skills = _merged(sheet.skills, draft.skills)
        stacks.rewrite(sheet.items, draft.items)
        sheet.notes = list(dict.fromkeys(sheet.notes + draft.notes))
        traits = {name_key(each.name): each.name for each in sheet.traits}
        for bonus in (each for value in sheet.values.values() for each in value.bonuses):
            bonus.source = traits.get(name_key(bonus.source), bonus.source)
        before = sheet.level, sheet.exp
        growth.set_level(sheet, draft.tallies.get("level", sheet.level))
        sheet.exp = draft.tallies.get("exp", sheet.exp)
        if not by_gm and (after := (sheet.level, sheet.exp)) != before:
            sheet.head_start = after > (1, 0)
        sheet.wounds += max(0, sheet.hp - draft.now.get("hp", sheet.hp))
        sheet.sp_spent += max(0, sheet.sp - draft.now.get("sp", sheet.sp))


@contextmanager
def _keeping_wear(sheet: Sheet) -> Iterator[None]:
    """A new maximum neither wakes the fallen nor fells the wounded."""
    hp, wounds = sheet.hp, sheet.wounds
    yield
    if hp <= 0:
        sheet.wounds = sheet.stat("hp") - hp
    elif sheet.wounds == wounds:
        sheet.wounds = max(0, min(wounds, sheet.stat("hp") - 1))
    sheet.sp_spent = min(sheet.sp_spent, sheet.stat("sp"))
    if not sheet.skill(sheet.defends_with):
        sheet.defends_with = ""
    sheet.check_limits()


def _check_sums(ctx: Ctx, sheet: Sheet, draft: Draft) -> None:
    cmb, points = sheet.own("cmb"), sheet.points(options.budget(ctx.view))
    if draft.tallies.get("cmb", cmb) != cmb:
        ctx.say("status.sheet.cmb_differs", cmb=cmb, typed=draft.tallies["cmb"])
    if draft.tallies.get("point", points) != points:
        now = wording.points(ctx.view, sheet)
        ctx.say("status.sheet.points_differ", now=now, typed=draft.tallies["point"])
