"""`/new`, `/edit` and `/remove`, and the writing of a sheet, which `/npc` shares."""

from collections.abc import Sequence
from itertools import count, islice
from typing import Annotated, Any

from msgspec import convert
from msgspec.structs import replace

from luktao.chat.replies import MOST_BUTTONS, Row
from luktao.play import cards, cast, fields, orders, purses, safekeeping
from luktao.play.context import AnyContext
from luktao.play.pauses import ForTheGm, Pause, Question
from luktao.play.system import Written
from luktao.reading.commands import Commands
from luktao.reading.slots import a_number, refuse_unknown
from luktao.slots.groups import Removed
from luktao.slots.help import GameName
from luktao.slots.sheets import (
    Changes,
    Edited,
    NameAlone,
    PlayersSheet,
    require_system,
)
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.game import AnyCharacter, Character
from luktao.table.table import Expected
from luktao.telling.phrases import listed
from luktao.text.fold import name_key, one_line
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.form("new/sheet", rank=1)
def new_from_sheet(
    ctx: AnyContext, written: PlayersSheet, or_else: Written | None = None
) -> Pause | None:
    if or_else:
        return which_game(ctx, "written", {each.system: each for each in (written, or_else)})
    owner, content = ctx.me.id, content_of(ctx, written)
    name = written.name or ctx.person(owner).text
    if taken := cast.name_taken(ctx.view, name):
        if taken.owner != owner:
            raise Refusal("character.name_taken", name=taken.name)
        if waiting := rewrite(ctx, ctx[taken.id], content, written):
            return waiting
        hero = ctx[taken.id]
    else:
        cast.require_room_for_theirs(ctx)
        first_tries = [each for each in ctx.view.active_of(owner) if not each.played]
        hero = add_character(
            ctx, name, ctx.system.sheet_from(ctx, content, None, False), owner=owner
        )
        fields.write(hero, written.fields)
        purses.count_money(ctx, hero)
        ctx.me.character = hero.id
        ctx.tell("character.made", name=hero, player=ctx.person(owner))
        ctx.system.house.sheet_written(ctx, hero)
        cards.show_sheet(ctx, hero, written.unread)
        ctx.offer(*(_renaming(ctx, hero, *each) for each in written.other_splits))
        for each in first_tries[:1]:
            label = ctx.t("button.remove_the_other", name=each.name)
            ctx.offer(Choice(label, action("remove", heroes=[each.id]), owner))
    ctx.offer(*ctx.system.suggestions(ctx.view, hero))
    return None


def _renaming(ctx: AnyContext, hero: AnyCharacter, name: str, ability: str) -> Choice:
    """A button that moves words between a character's name and its first ability's."""
    renamed = ctx.system.abilities(hero.sheet)[0].name, ability
    mend = action("edit", hero=hero, changes=Written(None, name, renamed=renamed))
    return Choice(ctx.t("button.name_is", name=name), mend, hero.owner)


@commands.form("new/ready")
def new_ready_made(
    ctx: AnyContext, number: Annotated[int, a_number(after="ready")], game: GameName = ""
) -> None:
    system = ctx.rulebook.systems[game or ctx.system.name]
    if not 1 <= number <= system.ready_made:
        raise Refusal("sheet.no_such_ready_made", most=system.ready_made)
    written = system.read_sheet(ctx.t(f"{system.name}.ready.{number}"), npc=False)
    written.system = system.name
    if cast.name_taken(ctx.view, written.name):
        written.name = free_names(ctx, written.name, 1, start=2)[0]
    new_from_sheet(ctx, written)


@commands.add("new", "characters", private=True, takes_lines=True)
def show_form(ctx: AnyContext, game: GameName = "", name: NameAlone = "") -> None:
    system, t = ctx.rulebook.systems[game or ctx.system.name], ctx.t
    require_system(ctx.view, system)
    if system is not ctx.system and not any(each.checks for each in ctx.game.scenes.values()):
        # Switch now, so that help fits the form. The choice is final only with a sheet.
        ctx.start_game(system, ctx.game.options)
    ctx.me.expected = Expected("new", name)
    options = {each.word: ctx.view.option(each) for each in system.options}
    form = system.house.form(ctx) or f"{system.name}.form"
    ctx.say(form, name=name or t("sheet.name_here"), **options)
    for number in range(1, system.ready_made + 1):
        ready = action("new/ready", number=number, game=system.name)
        ctx.offer(Choice(t(f"{system.name}.ready.{number}.label"), ready))
    for other in ctx.rulebook.systems:
        if other != system.name and not ctx.game.chosen:
            label = t("button.other_system", system=t(f"{other}.title"))
            ctx.offer(Choice(label, action("new", game=other)))


def which_game(ctx: AnyContext, slot: str, readings: dict[str, object]) -> Question:
    titles = {ctx.t(f"{game}.title"): each for game, each in readings.items()}
    choices = [ctx.again(title, **{slot: each}, or_else=None) for title, each in titles.items()]
    return Question("sheet.which_game", choices)


@commands.add("edit", "characters", private=True, takes_lines=True)
def edit(
    ctx: AnyContext, hero: Edited, changes: Changes, kin: list[AnyCharacter] | None = None
) -> Pause | None:
    copy = _edited(ctx, hero, changes)
    if kin and changes.name:
        choices = [ctx.again(each.name, hero=each, kin=[]) for each in (hero, *kin)]
        return Question("character.whom", choices[:MOST_BUTTONS], command=ctx.t.command("edit"))
    for each in kin or ():
        cast.change(ctx, _edited(ctx, each, changes))
    return _save(ctx, copy, changes.unread, cards.sheet_rows(ctx.view, hero), kin or ())


def _edited(ctx: AnyContext, hero: AnyCharacter, changes: Written) -> AnyCharacter:
    copy = cast.to_change(ctx, hero)
    if changes.content is not None:
        ctx.system.amend(ctx, copy, content_of(ctx, changes))
    if changes.renamed:
        # A fight keeps what it has done to each ability under that ability's name.
        if ctx.view.fight_of(hero.id) is not None:
            raise Refusal("edit.rename_after_the_fight")
        ctx.system.rename(copy.sheet, *changes.renamed)
        orders.follow_a_rename(copy, *changes.renamed)
    fields.write(copy, changes.fields)
    if label := fields.label_of(copy, changes.erased):
        del copy.fields[label]
    elif changes.erased and not ctx.system.erase(copy.sheet, changes.erased):
        raise Refusal("edit.lacks", name=hero.name, typed=one_line(changes.erased, 40))
    if changes.name:
        if cast.name_taken(ctx.view, changes.name) not in (None, hero):
            raise Refusal("character.name_taken", name=changes.name)
        copy.name = checked_name(changes.name)
    return copy


@commands.add(
    "remove",
    "characters",
    private=True,
    destructive=True,
    leftover=refuse_unknown("character.nothing_to_remove"),
)
def remove(ctx: AnyContext, heroes: Removed) -> ForTheGm | None:
    heroes = cast.with_sidekicks(ctx, *heroes)
    for hero in heroes:
        cast.require_theirs(ctx, hero)
        if cast.needs_the_gm(ctx, replace(hero, played=hero.played or hero.claimed)):
            return ForTheGm(hero.id)
    ctx.tell("character.removed", names=listed(heroes))
    for hero in heroes:
        if ctx.game.characters.pop(hero.id, None):
            safekeeping.keep_removed(ctx, hero, ctx.system.name)
    if any(hero.owner not in ("", ctx.user) for hero in heroes):
        ctx.say("claim.can_bring_back")
    return None


def content_of(ctx: AnyContext, written: Written) -> Any:
    """A sheet's content in its game's type. A table's first sheet also settles its game."""
    system = ctx.rulebook.systems[written.system]
    require_system(ctx.view, system)
    if system is not ctx.system:
        ctx.start_game(system, ctx.game.options)
    ctx.game.chosen = True
    return convert(written.content, system.written_type)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > limits.NAME:
        raise Refusal("character.name_too_long", most=limits.NAME)
    if not name_key(name):
        raise Refusal("character.needs_name")
    return name


def add_character(ctx: AnyContext, name: str, sheet: object, *, owner: str = "") -> AnyCharacter:
    game, hidden = ctx.game, ctx.remote and not owner
    cast.require_room_for_one_more(ctx)
    who = game.next_secret_id() if hidden else game.next_id()
    new = Character(id=who, name=checked_name(name), sheet=sheet, owner=owner)
    new.npc, new.scene = not owner, ctx.scene_id
    new.hidden = new.veiled = hidden
    new.new_on_stage = new.npc and not hidden
    game.characters[who], ctx.step.wrote_text = new, True
    return new


def free_names(ctx: AnyContext, stem: str, wanted: int, start: int = 1) -> list[str]:
    taken = {name_key(each.name) for each in ctx.view.figures}
    names = (f"{stem}{number}" for number in count(start))
    return list(islice((name for name in names if name_key(name) not in taken), wanted))


def rewrite(ctx: AnyContext, hero: AnyCharacter, content: Any, written: Written) -> ForTheGm | None:
    copy = cast.to_change(ctx, hero)
    copy.sheet = ctx.system.sheet_from(ctx, content, copy, hero.npc)
    copy.fields = copy.fields if hero.npc else {}
    fields.write(copy, written.fields)
    return _save(ctx, copy, written.unread)


def _is_as_approved(ctx: AnyContext, old: AnyCharacter, new: AnyCharacter) -> bool:
    """Whether an edit leaves alone all that the GM was asked to allow."""
    system, view = ctx.system, ctx.view
    has_grown = any(len(e(new.sheet)) > len(e(old.sheet)) for e in (system.abilities, system.items))
    is_as_costly = system.over_budget(view, new) == system.over_budget(view, old)
    return is_as_costly and not has_grown and system.values(new.sheet) == system.values(old.sheet)


def _save(
    ctx: AnyContext,
    copy: AnyCharacter,
    unread: list[str],
    before: Sequence[Row] = (),
    kin: Sequence[AnyCharacter] = (),
) -> ForTheGm | None:
    purses.count_money(ctx, copy, old := ctx[copy.id])
    only_fields = copy.fields != old.fields and replace(copy, fields=old.fields) == old
    if not only_fields:
        stays = old.approved and _is_as_approved(ctx, old, copy)
        copy.approved = ctx.step.approved or copy.owner != ctx.user or stays
    if waiting := cast.change(ctx, copy, harmless=only_fields):
        return waiting
    ctx.tell("character.edited", name=ctx.names([e.id for e in (copy, *kin)]) if kin else copy)
    ctx.system.house.sheet_written(ctx, copy)
    cards.show_sheet(ctx, copy, unread, before)
    return None
