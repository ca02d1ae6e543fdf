"""`/npc`: making NPCs, copying them, and calling on those that exist."""

from copy import deepcopy

from luktao.commands.sheets import (
    add_character,
    checked_name,
    content_of,
    free_names,
    rewrite,
    which_game,
)
from luktao.play import cards, cast, counters, dispatch, fields, fights, sides, stage
from luktao.play.context import AnyContext
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.slots.lineups import Newcomers
from luktao.slots.sheets import (
    Batch,
    NewcomersSheets,
    NpcSheets,
    Roster,
)
from luktao.table.game import AnyCharacter
from luktao.telling.phrases import joined, listed
from luktao.text.fold import fold
from luktao_rules.refusal import Refusal

commands = Commands()


@commands.add("npc", "gm", gm=True, seats_gm=True, private=True, takes_lines=True)
def npc(
    ctx: AnyContext, batch: NpcSheets, or_else: Roster | None = None, joining: bool = False
) -> Question | None:
    if or_else:
        return which_game(ctx, "batch", {each.written.system: each for each in (batch, or_else)})
    joining &= bool(ctx.scene.fight)
    cast_so_far: list[AnyCharacter] = []
    for each in (batch, *batch.others):
        cast_so_far += _bring_on(ctx, each, cast_so_far, joining=joining)
    newcomers = [each.id for each in cast_so_far if ctx.view.fight_of(each.id) is None]
    if ctx.remote or not newcomers:
        return None
    join = ctx.button("button.join_fight", "fight/add", newcomers=Newcomers(newcomers))
    if joining:
        dispatch.perform(ctx, join.action)
    elif ctx.scene.fight:
        ctx.say("npc.not_fighting_yet")
        ctx.offer(join)
    elif any(each.is_foe for each in cast_so_far):
        ctx.offer(ctx.button("button.fight", "fight"))
    return None


@commands.form("enter/new")
@commands.form("fight/new", keywords=("add",), needs=fights.in_a_fight)
def new_arrivals(
    ctx: AnyContext, batch: NewcomersSheets, or_else: Roster | None = None, joining: bool = False
) -> Question | None:
    return npc(ctx, batch, or_else, joining)


def _bring_on(
    ctx: AnyContext, batch: Batch, just_made: list[AnyCharacter], *, joining: bool
) -> list[AnyCharacter]:
    """Make, rewrite or call on one kind of NPC. Returns them, unless they were only rewritten."""
    written, model = batch.written, dispatch.character(ctx, batch.like) if batch.like else None
    content = None if model else content_of(ctx, written)
    if model and model.hidden and batch.copies == 1 and not ctx.remote:
        prepared = (e for e in ctx.view.known.figures if e.hidden and e.kind == written.name)
        return _call_on(ctx, ctx.characters(prepared) or [model])
    several = batch.copies > 1 or bool(model and model.name != written.name)
    # One who is fighting already cannot be the one who comes in.
    several |= joining and any(
        fold(ctx[who].name) == fold(written.name) for who in ctx.scene.fight.standing()
    )
    names = free_names(ctx, written.name, batch.copies) if several else [written.name]
    if old := cast.name_taken(ctx.view, names[0]):
        if not old.npc or old.hidden != ctx.remote or any(e.id == old.id for e in just_made):
            raise Refusal("character.name_taken", name=old.name)
        if ctx.view.has_fallen(old) and not (model and old.in_wings):
            del ctx.game.characters[old.id]
        elif model:
            return _call_on(ctx, [model])
        else:
            rewrite(ctx, ctx[old.id], content, written)
            return _call_on(ctx, [ctx[old.id]], shown=True) if old.in_wings else []
    sheet = _rested(ctx, model) if model else ctx.system.sheet_from(ctx, content, None, True)
    made = [add_character(ctx, name, deepcopy(sheet)) for name in names]
    for each in made:
        each.kind = checked_name(written.name) if several else model.kind if model else ""
        each.veiled |= bool(model and model.veiled)
        fields.write(each, model.fields if model else written.fields)
        each.counters = counters.refilled(model.counters) if model else []
        each.ally = bool(model and model.ally and not several)
    span = joined(" – ", [made[0], *made[1:][-1:]])
    ctx.tell("npc.hidden" if ctx.remote else "npc.made", names=span)
    cards.show_new_npc(ctx, made[0], written.unread)
    return made


def _call_on(
    ctx: AnyContext, npcs: list[AnyCharacter], *, shown: bool = False
) -> list[AnyCharacter]:
    """Bring existing NPCs on stage as they are, but heal any that have fallen."""
    first = npcs[0]
    stays = ctx.remote or stage.is_here(ctx.view, first) or not stage.free(ctx.view, npcs)
    raised = not ctx.remote and sides.raise_the_fallen(ctx, npcs)
    cast.summon(ctx, *npcs)
    if stays:
        ctx.say("npc.already_here", name=first)
    elif not raised:
        ctx.tell("stage.entered", names=listed(npcs))
    if not shown:
        cards.show_sheet(ctx, first)
    return npcs


def _rested(ctx: AnyContext, model: AnyCharacter) -> object:
    sheet = deepcopy(model.sheet)
    ctx.system.rest(sheet)
    return sheet
