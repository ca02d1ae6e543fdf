"""Who is acting, who is brought into a scene, and who may change a sheet."""

from collections.abc import Iterable
from copy import deepcopy
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from luktao.play import dispatch, safekeeping, stage
from luktao.play.context import AnyContext, Context
from luktao.play.game_view import AnyView, GameView
from luktao.play.lookup import find_named, unused_name
from luktao.play.pauses import Blocked, ForTheGm, Question
from luktao.reading.slots import NothingToActOn
from luktao.table import limits
from luktao.table.actions import Choice, action
from luktao.table.facts import Text
from luktao.table.figure import Figure
from luktao.table.game import AnyCharacter, Character, SceneT, SheetT
from luktao.telling.phrases import as_text
from luktao.text.fold import one_line
from luktao_rules.refusal import Refusal


def anyone(view: AnyView) -> None:
    """For `needs`: with no characters at the table, a game's verb is only an emote."""
    if not view.known.figures:
        raise NothingToActOn("character.nobody")


def actor(ctx: Context[SheetT, SceneT]) -> Character[SheetT]:
    return ctx[acting(ctx.view).id]


def acting(view: AnyView) -> Figure:
    if figure := view.own:
        return figure
    if (member := view.table.members.get(view.user)) is None:
        raise Refusal("person.anonymous")
    for retired in view.owned_by(view.user):
        require_in_play(view, retired)
    way_out = Choice(view.t("button.new"), action("new"))
    if member.set_aside:
        way_out = Choice(view.t.command("claim"), action("claim"))
        raise Blocked("character.was_removed", way_out, name=member.name)
    if view.is_gm and (party := stage.party(view)):
        line = view.t.command("as", party[0].name, "…")
        raise Blocked("character.none_for_the_gm", way_out, name=member.name, line=line)
    raise Blocked("character.none", way_out, name=member.name or view.t("person.someone"))


def require_in_play(view: AnyView, figure: Figure) -> None:
    if figure.retired:
        raise Blocked("retire.is_retired", way_back(view, figure), name=figure.name)


def way_back(view: AnyView, retired: Figure) -> Choice:
    label = view.t("button.unretire", name=retired.name)
    return Choice(label, action("retire", hero=retired, off=True))


def sidekicks(view: AnyView, hero: Figure) -> list[Figure]:
    return [each for each in view.figures if each.serves == hero.id]


def with_sidekicks(ctx: AnyContext, *heroes: Figure) -> list[AnyCharacter]:
    """The heroes and their sidekicks, but for any sidekick that another player now plays."""
    theirs = (e for hero in heroes for e in sidekicks(ctx.view, hero) if e.owner == hero.owner)
    return [ctx[who] for who in dict.fromkeys(each.id for each in (*heroes, *theirs))]


def speaker_name(ctx: AnyContext) -> Text:
    return as_text(ctx.view.own or ctx.person(ctx.user))


def readable(view: GameView[SheetT, SceneT], figure: Figure) -> Character[SheetT]:
    if character := view.with_sheet(figure):
        return character
    raise Refusal("character.veiled", name=figure.name)


def summon(ctx: AnyContext, *characters: Figure) -> None:
    """Bring characters into this scene, unless a fight holds them in another."""
    for character in () if ctx.remote else characters:
        require_in_play(ctx.view, character)
        if character.npc and not stage.is_here(ctx.view, character):
            character.in_wings = False
            character.new_on_stage = ctx.view.fight_of(character.id) is None
        if character.hidden:
            # While it was hidden, a player may have taken the same name.
            make_name_unique(ctx, character)
            character.hidden = False
        if character.scene != ctx.scene_id and ctx.view.fight_of(character.id) is None:
            character.scene = ctx.scene_id


def make_name_unique(ctx: AnyContext, newcomer: Figure) -> None:
    newcomer.name = unused_name(newcomer.name, partial(name_taken, ctx.view.but(actor=0)))


def acts(ctx: AnyContext, character: Figure) -> None:
    """A character makes a move: it now counts as played, and comes into this scene."""
    character.played = True
    summon(ctx, character)


class Targets(Struct, omit_defaults=True):
    """Whom the GM names, or every player's character."""

    named: list[int] = []
    everyone: bool = False


def targets_of(figures: Iterable[Figure]) -> Targets:
    return Targets([each.id for each in figures])


def targeted(ctx: Context[SheetT, SceneT], targets: Targets) -> list[Character[SheetT]]:
    if not targets.everyone:
        return [dispatch.character(ctx, who) for who in targets.named]
    if players := ctx.characters(stage.party(ctx.view)):
        return players
    raise Refusal("character.nobody_else")


def targeted_here(ctx: Context[SheetT, SceneT], targets: Targets) -> list[Character[SheetT]]:
    """As `targeted`, but `all` means only the players in this scene."""
    heroes = targeted(ctx, targets)
    if not targets.everyone:
        return heroes
    if here := [each for each in heroes if stage.is_here(ctx.view, each)]:
        stage.name_who_is_elsewhere(ctx)
        return here
    raise Refusal("character.nobody_else")


def require_theirs(ctx: AnyContext, figure: Figure) -> None:
    if not ctx.is_gm and figure.owner != ctx.me.id:
        raise Refusal("character.not_yours", name=figure.name)


def needs_the_gm(ctx: AnyContext, figure: Figure) -> bool:
    """Once a character has been played, its player's changes wait for the GM."""
    return figure.played and not (ctx.is_gm or ctx.step.approved)


def to_change(ctx: AnyContext, character: Character[SheetT]) -> Character[SheetT]:
    """A copy on which to work a change out, for `change` to make real."""
    require_theirs(ctx, character)
    return deepcopy(character)


def change(ctx: AnyContext, copy: AnyCharacter, *, harmless: bool = False) -> ForTheGm | None:
    if not harmless and needs_the_gm(ctx, copy):
        return ForTheGm(copy.id)
    ctx.step.wrote_text = True
    safekeeping.keep_earlier_version(ctx, ctx[copy.id])
    if not copy.npc:
        copy.revision = ctx.game.next_id()
    ctx.game.characters[copy.id] = copy
    return None


def require_room_for_theirs(ctx: AnyContext) -> None:
    if len(ctx.view.owned_by(ctx.me.id)) >= limits.CHARACTERS_A_PLAYER:
        raise Refusal("character.too_many_yours", most=limits.CHARACTERS_A_PLAYER)


def require_room_for_one_more(ctx: AnyContext) -> None:
    if len(ctx.view.known.figures) >= limits.CHARACTERS:
        raise Refusal("character.too_many", most=limits.CHARACTERS)


def challenger(
    ctx: Context[SheetT, SceneT], rivals: list[Character[SheetT]]
) -> Character[SheetT] | Question:
    """Who starts a contest against the last of `rivals`."""
    *first, target = rivals
    mine = [each for each in ctx.characters(ctx.view.playable) if each is not target]
    if not first and not ctx.view.own and len(mine) > 1:
        choices = [ctx.again(each.name, rivals=[each, target]) for each in mine]
        return Question("contest.who_starts", choices, name=target)
    starter = first[0] if first else mine[0] if mine and not ctx.view.own else actor(ctx)
    if starter is target:
        raise Refusal("contest.with_oneself")
    return starter


def for_its_mover(ctx: AnyContext, hero: Figure, choices: list[Choice]) -> list[Choice]:
    """Where the GM moves a player's character, either of them may choose."""
    if ctx.view.plays(hero):
        return choices
    if not hero.owner or ctx.in_private:
        return [replace(each, user=ctx.user, characters=()) for each in choices]
    ctx.page.calls.append(hero.owner)
    return [replace(each, user=ctx.user, characters=(hero.id,)) for each in choices]


def meet(ctx: AnyContext, starter: Figure, target: Figure) -> None:
    """A contest begins. Only the GM can fetch its target from another scene."""
    if ctx.is_gm:
        summon(ctx, target)
    acts(ctx, starter)


def name_taken(view: AnyView, name: str) -> Figure | None:
    return find_named(view.figures, name)


def not_carried(figure: Figure, typed: str) -> Refusal:
    return Refusal("item.not_carried", name=figure.name, typed=one_line(typed, 40))
