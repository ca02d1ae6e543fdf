"""Writing sheets: making characters and NPCs, changing them, and removing them."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import count, islice
from typing import Any

from luktao.chat.replies import Row
from luktao.engine import cards, cast
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.dispatch import adopt_system
from luktao.engine.signals import Ask
from luktao.engine.system import AnySystem, Written
from luktao.table import limits
from luktao.table.game import AnyCharacter, Character
from luktao.table.records import Choice
from luktao.text.args import Args, without_particles
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line, plain
from luktao.text.terms import Names, Number, OneOf
from luktao_rules.refusal import Refusal

feature = Feature()

_COPIES = re.compile(r"(?<![a-z])[x×*] ?([0-9]{1,6}) *$", re.IGNORECASE | re.MULTILINE)


@feature.command("new", "characters", private=True, takes_sheet=True)
def new(ctx: AnyContext) -> None:
    args, owner = ctx.args, ctx.me.id
    named_system, ready = OneOf(ctx.rulebook.systems), Number(after="ready")
    name = args.text
    if not args.body.strip() and not Args(args.text).read(named_system, ready):
        args.accept()
        name = ""
    system = ctx.rulebook.systems[named_system.value] if named_system.value else ctx.system
    if ready.value is not None:
        written = _ready_made(ctx, system, ready.value)
    elif args.body.strip() or any(map(str.isdigit, name)):
        repeats_name = name and name_key(args.body.partition("\n")[0]) == name_key(name)
        written = _read(ctx, args.body if repeats_name else args.whole, npc=False)
    else:
        _show_form(ctx, system, name)
        return
    name = written.name or ctx.person(owner)
    if character := cast.name_taken(ctx, name):
        if character.owner != owner:
            raise Refusal("character.name_taken", name=character.name)
        _rewrite(ctx, character, written)
    else:
        if len(cast.owned_by(ctx, owner)) >= limits.CHARACTERS_A_PLAYER:
            raise Refusal("character.too_many_yours", most=limits.CHARACTERS_A_PLAYER)
        character = _add(ctx, name, written.sheet, owner=owner)
        ctx.me.character = character.id
        ctx.tell("character.made", name=character.name, player=ctx.person(owner))
        cards.show_sheet(ctx, character, written.unread)
    ctx.offer(*ctx.system.suggestions(ctx, character))


def _show_form(ctx: AnyContext, system: AnySystem, name: str) -> None:
    _require_system(ctx, system)
    name = one_line(name, limits.NAME)
    ctx.me.expects = f"new {name}"
    budgets = {
        each.word: ctx.table.settings.budgets.get(each.word, each.default)
        for each in system.budgets
    }
    ctx.say(f"{system.name}.form", name=name or ctx.t("sheet.name_here"), **budgets)
    for number in range(1, system.ready_made + 1):
        line = ctx.t.command("new", ctx.t.option(system.name), ctx.t.option("ready"), number)
        ctx.offer(Choice(ctx.t(f"{system.name}.ready.{number}.label"), line))
    for other in ctx.rulebook.systems.values():
        if other is not system and not ctx.game.chosen:
            label = ctx.t("button.other_system", system=ctx.t(f"{other.name}.title"))
            ctx.offer(Choice(label, ctx.t.command("new", ctx.t.option(other.name))))


def _ready_made(ctx: AnyContext, system: AnySystem, number: int) -> Written[Any]:
    if not 1 <= number <= system.ready_made:
        raise Refusal("sheet.no_such_ready_made", most=system.ready_made)
    written = _read(ctx, ctx.t(f"{system.name}.ready.{number}"), npc=False)
    if cast.name_taken(ctx, written.name):
        written.name = _free_names(ctx, written.name, 1, start=2)[0]
    return written


def _require_system(ctx: AnyContext, system: AnySystem) -> None:
    if ctx.game.chosen and system is not ctx.system:
        raise Refusal(
            "sheet.other_system",
            theirs=ctx.t(f"{system.name}.title"),
            ours=ctx.t(f"{ctx.system.name}.title"),
            line=ctx.t.command("game", system.name),
        )


def _checked_text(ctx: AnyContext, text: str) -> str:
    if len(text) > limits.SHEET:
        ctx.args.accept()
        raise Refusal("sheet.too_long", most=limits.SHEET)
    return plain(text)


def _read(ctx: AnyContext, text: str, *, npc: bool) -> Written[Any]:
    text = _checked_text(ctx, text)
    system = ctx.rulebook.claimant(text, ctx.system)
    if system.claims(text):
        ctx.args.accept()
    _require_system(ctx, system)
    adopt_system(ctx, text)
    ctx.game.chosen = True
    return ctx.system.read_sheet(ctx, text, npc=npc)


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
    who, secret = ctx.game.next_id(), ctx.remote and not owner
    characters[who] = Character(
        who, _checked_name(name), sheet, owner, not owner, ctx.scene_id, "", secret, secret
    )
    return characters[who]


def _free_names(ctx: AnyContext, stem: str, wanted: int, start: int = 1) -> list[str]:
    taken = {name_key(each.name) for each in cast.visible(ctx)}
    names = (f"{stem}{number}" for number in count(start))
    return list(islice((name for name in names if name_key(name) not in taken), wanted))


def _rewrite(ctx: AnyContext, character: AnyCharacter, written: Written[Any]) -> None:
    ctx.system.rewrite(ctx, character, written.sheet)
    _changed(ctx, character, written.unread)


def _changed(
    ctx: AnyContext, character: AnyCharacter, unread: list[str], before: Sequence[Row] = ()
) -> None:
    cast.require_approval(ctx, character)
    character.approved = ctx.step.approved or character.owner != ctx.user
    ctx.tell("character.edited", name=character.name)
    if cast.may_read(ctx, character):
        cards.show_sheet(ctx, character, unread, before)


@feature.command("npc", "gm", gm=True, seats_gm=True, private=True, takes_sheet=True)
def npc(ctx: AnyContext) -> None:
    if ctx.args.empty:
        raise Refusal(f"{ctx.system.name}.npc_usage")
    text, copies = _read_copies(_checked_text(ctx, ctx.args.whole))
    if not 1 <= copies <= limits.CHARACTERS:
        raise Refusal("character.too_many", most=limits.CHARACTERS)
    written = _read(ctx, text, npc=True)
    names = _free_names(ctx, written.name, copies) if copies > 1 else [written.name]
    if old := cast.name_taken(ctx, names[0]):
        if not old.npc or old.hidden != ctx.remote:
            raise Refusal("character.name_taken", name=old.name)
        if not ctx.system.fallen(old):
            _rewrite(ctx, old, written)
            return
        del ctx.game.characters[old.id]
    made = [_add(ctx, name, deepcopy(written.sheet)) for name in names]
    for each in made:
        each.kind = _checked_name(written.name) if copies > 1 else ""
    listed = names[0] if copies == 1 else f"{names[0]} – {names[-1]}"
    ctx.tell("npc.hidden" if ctx.remote else "npc.made", names=listed)
    cards.show_sheet(ctx, made[0], written.unread)
    if ctx.remote:
        return
    if ctx.scene.fight:
        ctx.offer(ctx.button("button.join_fight", "fight", ctx.t.option("add"), ", ".join(names)))
    else:
        ctx.offer(ctx.button("button.fight", "fight"))


def _read_copies(text: str) -> tuple[str, int]:
    """`x3` ends any line, and `3 ตัว` only the first, since a description may count things too."""
    first, newline, rest = text.partition("\n")
    counters = "|".join(spellings("option", "copies"))
    first = re.sub(rf"(?<![0-9])([0-9]+) ?(?:{counters})$", r" x\1", without_particles(first))
    text = first + newline + rest
    found = _COPIES.search(text)
    return _COPIES.sub("", text, count=1), int(found[1]) if found else 1


@feature.command("edit", "characters", private=True, takes_sheet=True)
def edit(ctx: AnyContext) -> None:
    named = Names(cast.by_name(ctx), exact=not ctx.is_gm, optional=True)
    text = _checked_text(ctx, f"{ctx.args.read(named)}\n{ctx.args.body}".strip())
    if not text:
        raise Refusal(f"{ctx.system.name}.edit_usage")
    if not named and ctx.system.claims(text):
        ctx.args.accept()
    character = named.value or cast.actor(ctx)
    before = ctx.system.sheet_rows(ctx, character)
    written = ctx.system.amend(ctx, character, text)
    if written.name:
        if cast.name_taken(ctx, written.name) not in (None, character):
            raise Refusal("character.name_taken", name=written.name)
        character.name = _checked_name(written.name)
    _changed(ctx, character, written.unread, before)


@feature.command("remove", "characters", private=True)
def remove(ctx: AnyContext) -> None:
    named = Names(cast.by_name(ctx), most=limits.CHARACTERS if ctx.is_gm else 1)
    if (unknown := ctx.args.read(named)) and not named:
        raise Refusal("character.nothing_to_remove", typed=one_line(unknown, 40))
    if not named:
        mine = cast.visible(ctx) if ctx.is_gm else cast.owned_by(ctx, ctx.me.id)
        raise cast.ask_whom(ctx, "remove", mine)
    leaving = {each.id: each for each in named.values}
    if ctx.args.unread:
        line = ctx.t.command("remove", *(each.name for each in leaving.values()))
        raise Ask("command.did_you_mean_it", [Choice(line, line, ctx.user)])
    ctx.tell("character.removed", names=ctx.names(leaving))
    for character in leaving.values():
        cast.require_approval(ctx, character)
        del ctx.game.characters[character.id]
