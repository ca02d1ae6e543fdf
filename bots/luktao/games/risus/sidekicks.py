"""A sidekick is a line on its hero's sheet until the table allows them, and then a character."""

from copy import deepcopy

from luktao.games.risus import grammar, options, rows, upkeep
from luktao.games.risus.aliases import Ctx, Hero
from luktao.play import cast
from luktao.play.lookup import find_named
from luktao.table import limits
from luktao.table.game import Character
from luktao.telling.phrases import about
from luktao.text.fold import name_key
from luktao_rules.risus.sheet import MOST_SIDEKICKS, Sheet


def bring_into_play(ctx: Ctx, hero: Hero) -> None:
    """Make a character of each sidekick line. If one cannot be made, the reply says why."""
    if hero.npc or not options.is_on(ctx.view, options.SIDEKICKS):
        return
    for line in list(hero.sheet.sidekicks):
        written = grammar.read_sidekick(line)
        name = written.name
        old = find_named(cast.sidekicks(ctx.view, hero), name)
        if not old and cast.name_taken(ctx.view, name):
            ctx.say("character.name_taken", name=name)
        elif not old and not _has_room(ctx, hero):
            ctx.say("risus.sidekick.no_room", name=name, most=MOST_SIDEKICKS)
        else:
            hero.sheet.sidekicks.remove(line)
            _write(ctx, hero, ctx[old.id] if old else _new(ctx, hero, name), written.content)


def _has_room(ctx: Ctx, hero: Hero) -> bool:
    view = ctx.view
    return (
        not hero.serves
        and len(cast.sidekicks(view, hero)) < MOST_SIDEKICKS
        and len(view.owned_by(hero.owner)) < limits.CHARACTERS_A_PLAYER
        and len(view.known.figures) < limits.CHARACTERS
    )


def _new(ctx: Ctx, hero: Hero, name: str) -> Hero:
    new = Character(id=ctx.game.next_id(), name=name, sheet=Sheet(), serves=hero.id)
    new.owner, new.scene = hero.owner, hero.scene
    new.retired, new.claimed = hero.retired, hero.claimed
    ctx.game.characters[new.id] = new
    return new


def _write(ctx: Ctx, hero: Hero, sidekick: Hero, written: Sheet) -> None:
    was, sheet = deepcopy(sidekick.sheet), sidekick.sheet
    kept = {name_key(each.name) for each in written.cliches}
    sheet.cliches = [each for each in sheet.cliches if name_key(each.name) in kept]
    upkeep.merge(sheet, written)
    sheet.bought_with = sheet.price_as_a_sidekick(funky=options.is_on(ctx.view, options.FUNKY))
    if sheet != was:
        line = about(sidekick, rows.sidekick_line(sidekick))
        ctx.tell("risus.sidekick.joined", name=hero, sidekick=line)


def count_as_played(ctx: Ctx, copy: Hero, written: Sheet) -> None:
    """Make an edit to the sidekicks need the GM once any has rolled, even if the hero has not."""
    if written.sidekicks:
        copy.played |= any(each.played for each in cast.sidekicks(ctx.view, copy))
