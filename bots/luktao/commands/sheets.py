"""Writing sheets: making characters and NPCs, changing them, and removing them."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import count, islice
from typing import Annotated, Any

from msgspec import Struct, convert

from luktao.chat.replies import Row
from luktao.commands.help import GAME
from luktao.commands.lineup import Newcomers
from luktao.play import cards, cast
from luktao.play.naming import by_name, name_taken, whom_of
from luktao.play.pauses import ForTheGm
from luktao.play.system import AnyContext, AnySystem, AnyView, Written
from luktao.reading.commands import Commands
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Menu, Slot, Typed, refuse_unknown
from luktao.reading.terms import Names, Number
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter, Character
from luktao.table.table import Expected
from luktao.telling.phrases import joined, listed
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line, plain
from luktao_rules.refusal import Refusal

commands = Commands()

_COPIES = re.compile(r"(?<![a-z])[x×*] ?([0-9]{1,6}) *$", re.IGNORECASE | re.MULTILINE)


def _checked_text(typed: Typed[AnyView], text: str) -> str:
    if len(text) > limits.SHEET:
        typed.accept()
        raise Refusal("sheet.too_long", most=limits.SHEET)
    return plain(text)


def _read_sheet(typed: Typed[AnyView], text: str, *, npc: bool) -> Written:
    text, view = _checked_text(typed, text), typed.view
    system = view.rulebook.claimant(text, view.system)
    if system.claims(text):
        typed.accept()
    _require_system(view, system)
    written = system.read_sheet(text, npc=npc)
    written.system = system.name
    return written


def _require_system(view: AnyView, system: AnySystem) -> None:
    if view.is_chosen and system is not view.system:
        raise Refusal(
            "sheet.other_system",
            theirs=view.t(f"{system.name}.title"),
            ours=view.t(f"{view.system.name}.title"),
            line=view.t.command("game", system.name),
        )


def _content(ctx: AnyContext, written: Written) -> Any:
    """A first sheet settles which game the table plays."""
    system = ctx.rulebook.systems[written.system]
    _require_system(ctx.view, system)
    if system is not ctx.system:
        ctx.start_game(system, ctx.game.options)
    ctx.game.chosen = True
    return convert(written.content, system.written_type)


def _players_sheet(typed: Typed[AnyView]) -> Written | None:
    if not (typed.body.strip() or any(map(str.isdigit, typed.text))):
        return None
    repeats_name = typed.text and name_key(typed.body.partition("\n")[0]) == name_key(typed.text)
    return _read_sheet(typed, typed.body if repeats_name else typed.whole, npc=False)


@commands.form("new/sheet", rank=1)
def new_from_sheet(
    ctx: AnyContext, written: Annotated[Written, Slot(parse=_players_sheet)]
) -> ForTheGm | None:
    owner, content = ctx.me.id, _content(ctx, written)
    name = written.name or ctx.person(owner).text
    if taken := name_taken(ctx.view, name):
        if taken.owner != owner:
            raise Refusal("character.name_taken", name=taken.name)
        if waiting := _rewrite(ctx, ctx[taken.id], content, written.unread):
            return waiting
        hero = ctx[taken.id]
    else:
        if len(ctx.view.owned_by(owner)) >= limits.CHARACTERS_A_PLAYER:
            raise Refusal("character.too_many_yours", most=limits.CHARACTERS_A_PLAYER)
        hero = _add(ctx, name, ctx.system.sheet_from(ctx, content, None, False), owner=owner)
        ctx.me.character = hero.id
        ctx.tell("character.made", name=hero, player=ctx.person(owner))
        cards.show_sheet(ctx, hero, written.unread)
    ctx.offer(*ctx.system.suggestions(ctx.view, hero))
    return None


@commands.form("new/ready")
def new_ready_made(
    ctx: AnyContext,
    number: Annotated[int, Slot(lambda view: Number(after="ready"))],
    game: Annotated[str, GAME] = "",
) -> None:
    system = ctx.rulebook.systems[game or ctx.system.name]
    if not 1 <= number <= system.ready_made:
        raise Refusal("sheet.no_such_ready_made", most=system.ready_made)
    written = system.read_sheet(ctx.t(f"{system.name}.ready.{number}"), npc=False)
    written.system = system.name
    if name_taken(ctx.view, written.name):
        written.name = _free_names(ctx, written.name, 1, start=2)[0]
    new_from_sheet(ctx, written)


def _name_alone(typed: Typed[AnyView]) -> str | None:
    return one_line(typed.text, limits.NAME) if typed.unread else None


@commands.add("new", "characters", private=True, takes_lines=True)
def show_form(
    ctx: AnyContext,
    game: Annotated[str, GAME] = "",
    name: Annotated[str, Slot(parse=_name_alone)] = "",
) -> None:
    system, t = ctx.rulebook.systems[game or ctx.system.name], ctx.t
    _require_system(ctx.view, system)
    ctx.me.expected = Expected("new", name)
    options = {each.word: ctx.view.option(each) for each in system.options}
    ctx.say(f"{system.name}.form", name=name or t("sheet.name_here"), **options)
    for number in range(1, system.ready_made + 1):
        ready = action("new/ready", number=number, game=system.name)
        ctx.offer(Choice(t(f"{system.name}.ready.{number}.label"), ready))
    for other in ctx.rulebook.systems:
        if other != system.name and not ctx.game.chosen:
            label = t("button.other_system", system=t(f"{other}.title"))
            ctx.offer(Choice(label, action("new", game=other)))


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > limits.NAME:
        raise Refusal("character.name_too_long", most=limits.NAME)
    if not name_key(name):
        raise Refusal("character.needs_name")
    return name


def _add(ctx: AnyContext, name: str, sheet: object, *, owner: str = "") -> AnyCharacter:
    characters = ctx.game.characters
    if len(characters) >= limits.CHARACTERS:
        raise Refusal("character.too_many", most=limits.CHARACTERS)
    new = Character(id=ctx.game.next_id(), name=_checked_name(name), sheet=sheet, owner=owner)
    new.npc, new.scene = not owner, ctx.scene_id
    new.hidden = new.veiled = ctx.remote and not owner
    characters[new.id] = new
    return new


def _free_names(ctx: AnyContext, stem: str, wanted: int, start: int = 1) -> list[str]:
    taken = {name_key(each.name) for each in ctx.view.figures}
    names = (f"{stem}{number}" for number in count(start))
    return list(islice((name for name in names if name_key(name) not in taken), wanted))


def _rewrite(
    ctx: AnyContext, hero: AnyCharacter, content: Any, unread: list[str]
) -> ForTheGm | None:
    copy = cast.to_change(ctx, hero)
    copy.sheet = ctx.system.sheet_from(ctx, content, copy, hero.npc)
    return _save(ctx, copy, unread)


def _save(
    ctx: AnyContext, copy: AnyCharacter, unread: list[str], before: Sequence[Row] = ()
) -> ForTheGm | None:
    copy.approved = ctx.step.approved or copy.owner != ctx.user
    if waiting := cast.change(ctx, copy):
        return waiting
    ctx.tell("character.edited", name=copy)
    cards.show_sheet(ctx, copy, unread, before)
    return None


class _Batch(Struct):
    written: Written
    copies: int


def _npcs(typed: Typed[AnyView]) -> _Batch:
    """`x3` ends any line, and `3 ตัว` only the first, since a description may count things too."""
    if typed.empty:
        raise Refusal(f"{typed.view.system.name}.npc_usage")
    first, newline, rest = _checked_text(typed, typed.whole).partition("\n")
    counters = "|".join(spellings("option", "copies"))
    first = re.sub(rf"(?<![0-9])([0-9]+) ?(?:{counters})$", r" x\1", without_particles(first))
    found = _COPIES.search(text := first + newline + rest)
    if not 1 <= (copies := int(found[1]) if found else 1) <= limits.CHARACTERS:
        raise Refusal("character.too_many", most=limits.CHARACTERS)
    return _Batch(_read_sheet(typed, _COPIES.sub("", text, count=1), npc=True), copies)


@commands.add("npc", "gm", gm=True, seats_gm=True, private=True, takes_lines=True)
def npc(ctx: AnyContext, batch: Annotated[_Batch, Slot(parse=_npcs)]) -> None:
    written, several, content = batch.written, batch.copies > 1, _content(ctx, batch.written)
    names = _free_names(ctx, written.name, batch.copies) if several else [written.name]
    if old := name_taken(ctx.view, names[0]):
        if not old.npc or old.hidden != ctx.remote:
            raise Refusal("character.name_taken", name=old.name)
        if not ctx.view.has_fallen(old):
            _rewrite(ctx, ctx[old.id], content, written.unread)
            return
        del ctx.game.characters[old.id]
    sheet = ctx.system.sheet_from(ctx, content, None, True)
    made = [_add(ctx, name, deepcopy(sheet)) for name in names]
    for each in made:
        each.kind = _checked_name(written.name) if several else ""
    span = joined(" – ", [made[0], *made[1:][-1:]])
    ctx.tell("npc.hidden" if ctx.remote else "npc.made", names=span)
    cards.show_sheet(ctx, made[0], written.unread)
    if not ctx.remote and ctx.scene.fight:
        newcomers = Newcomers([each.id for each in made])
        ctx.offer(ctx.button("button.join_fight", "fight/add", newcomers=newcomers))
    elif not ctx.remote:
        ctx.offer(ctx.button("button.fight", "fight"))


def _changes(typed: Typed[AnyView]) -> Written:
    system = typed.view.system
    text = _checked_text(typed, f"{typed.unread}\n{typed.body}".strip())
    if not text:
        raise Refusal(f"{system.name}.edit_usage")
    written = system.read_changes(typed, text)
    written.system = system.name
    return written


_EDITED = Slot(lambda view: Names(by_name(view), exact=not view.is_gm, optional=True))


@commands.add("edit", "characters", private=True, takes_lines=True)
def edit(
    ctx: AnyContext,
    *,
    hero: Annotated[AnyCharacter | None, _EDITED] = None,
    changes: Annotated[Written, Slot(parse=_changes)],
) -> ForTheGm | None:
    hero = hero or cast.actor(ctx)
    copy = cast.to_change(ctx, hero)
    ctx.system.amend(ctx, copy, _content(ctx, changes))
    if changes.name:
        if name_taken(ctx.view, changes.name) not in (None, hero):
            raise Refusal("character.name_taken", name=changes.name)
        copy.name = _checked_name(changes.name)
    return _save(ctx, copy, changes.unread, cards.sheet_rows(ctx.view, hero))


def _removable(view: AnyView) -> Names[Figure]:
    return Names(by_name(view), limits.CHARACTERS if view.is_gm else 1)


def _ask_whom_to_remove(view: AnyView) -> Menu:
    mine = view.figures if view.is_gm else view.owned_by(view.user)
    return whom_of([(each.name, [each]) for each in mine])


@commands.add(
    "remove",
    "characters",
    private=True,
    destructive=True,
    leftover=refuse_unknown("character.nothing_to_remove"),
)
def remove(
    ctx: AnyContext,
    heroes: Annotated[list[AnyCharacter], Slot(_removable, ask=_ask_whom_to_remove)],
) -> ForTheGm | None:
    for hero in heroes:
        cast.require_theirs(ctx, hero)
        if cast.needs_the_gm(ctx, hero):
            return ForTheGm(hero.id)
    ctx.tell("character.removed", names=listed(heroes))
    for hero in heroes:
        ctx.game.characters.pop(hero.id, None)
    return None
