"""Which characters a speaker may see, name and play. Secrets leave through here or not at all."""

from collections.abc import Callable, Iterable
from typing import Any

from luktao.chat.events import Message
from luktao.engine.context import AnyContext, Context
from luktao.engine.signals import Ask, NeedsApproval
from luktao.table.game import AnyCharacter, Character, SceneT, SheetT
from luktao.table.records import Choice
from luktao.text.fold import name_key, one_line
from luktao.text.terms import Flag, Names, Term
from luktao_rules.refusal import NothingToActOn, Refusal
from luktao_rules.turns import AnyFight


def anyone(ctx: AnyContext) -> None:
    """For `applies`: with no characters at the table, a game's verb is only an emote."""
    if not visible(ctx) and not (ctx.is_gm and ctx.game.characters):
        raise NothingToActOn("character.nobody")


def sees_secrets(ctx: AnyContext) -> bool:
    return ctx.is_gm and ctx.in_private


def visible(ctx: Context[SheetT, SceneT]) -> list[Character[SheetT]]:
    everything = sees_secrets(ctx)
    return [each for each in ctx.game.characters.values() if everything or not each.hidden]


def may_read(ctx: AnyContext, character: AnyCharacter) -> bool:
    return not character.veiled or sees_secrets(ctx)


def require_readable(ctx: AnyContext, character: AnyCharacter) -> None:
    if not may_read(ctx, character):
        raise Refusal("character.veiled", name=character.name)


def in_scene(ctx: Context[SheetT, SceneT]) -> list[Character[SheetT]]:
    return [each for each in visible(ctx) if each.scene == ctx.scene_id and not each.hidden]


def player_of(ctx: AnyContext, character: AnyCharacter) -> str:
    return character.owner or ctx.table.gm


def owned_by(ctx: Context[SheetT, SceneT], user: str) -> list[Character[SheetT]]:
    """The one in use first."""
    member = ctx.table.members.get(user)
    if not member:
        return []
    owned = [each for each in ctx.game.characters.values() if each.owner == user]
    return sorted(owned, key=lambda each: each.id != member.character)


def playable(ctx: Context[SheetT, SceneT]) -> list[Character[SheetT]]:
    """Whom the speaker may be acting as, the likeliest first. The GM is likeliest an NPC."""
    if ctx.step.acting in ctx.game.characters:
        return [ctx[ctx.step.acting]]
    npcs = [each for each in in_scene(ctx) if not each.owner] if ctx.is_gm else []
    return npcs + owned_by(ctx, ctx.user)


def own(ctx: Context[SheetT, SceneT]) -> Character[SheetT] | None:
    """The speaker's character in use, unless a button or `/as` has chosen another."""
    if ctx.step.acting in ctx.game.characters:
        return ctx[ctx.step.acting]
    return next(iter(owned_by(ctx, ctx.user)), None)


def actor(ctx: Context[SheetT, SceneT]) -> Character[SheetT]:
    if character := own(ctx):
        return character
    raise _needs_character(ctx)


def _needs_character(ctx: AnyContext) -> Ask:
    return Ask("character.none", [ctx.button("button.new", "new")], name=ctx.person(ctx.me.id))


def speaker_name(ctx: AnyContext) -> str:
    character = own(ctx)
    return character.name if character else ctx.person(ctx.user)


def is_away(ctx: AnyContext, user: str) -> bool:
    member = ctx.table.members.get(user)
    return member is not None and (member.gone or member.away_until > ctx.world.now)


def mentioned(ctx: AnyContext) -> dict[str, str]:
    """From each way that this message could @ someone, to that user."""
    if "@" not in ctx.args.text:
        return {}
    members = ctx.table.members.values()
    users = {f"@{name}": each.id for each in members for name in (each.name, each.handle) if name}
    if isinstance(ctx.event, Message):
        for mention in ctx.event.mentions:
            users[mention.text] = mention.user
    return users


def by_name(
    ctx: Context[SheetT, SceneT], among: Iterable[Character[SheetT]] | None = None
) -> dict[str, Character[SheetT]]:
    """For a `Names` term: names, @mentions, John for John Smith, and โจร for the first of โจร1 to
    โจร3 left standing."""
    characters = visible(ctx) if among is None else list(among)
    named = {each.name: each for each in characters}
    kin = [each for each in characters if each.kind]
    for each in sorted(kin, key=lambda each: (_is_down(ctx, each), each.scene != ctx.scene_id)):
        named.setdefault(each.kind, each)
    given = [
        (each.name.split()[0], each) for each in characters if not each.npc and " " in each.name
    ]
    for name, each in given:
        if len(name) > 2 and name.lower() != "the" and [n for n, _ in given].count(name) == 1:
            named.setdefault(name, each)
    for mention, user in mentioned(ctx).items():
        theirs = [each for each in owned_by(ctx, user) if each in characters]
        if theirs:
            named[mention] = theirs[0]
    return named


def _is_down(ctx: AnyContext, character: AnyCharacter) -> bool:
    fight: AnyFight | None = ctx.scene.fight
    return not fight.stands(character.id) if fight else ctx.system.fallen(character)


def hidden_by_name(ctx: Context[SheetT, SceneT]) -> dict[str, Character[SheetT]]:
    """For the commands with which the GM brings a hidden NPC on, by its full name."""
    hidden = [each for each in ctx.game.characters.values() if each.hidden and ctx.is_gm]
    return by_name(ctx, hidden)


def names_on_sheets(
    ctx: Context[SheetT, SceneT],
    characters: Iterable[Character[SheetT]],
    names_of: Callable[[SheetT], Iterable[str]],
    *,
    optional: bool = False,
) -> Names[str]:
    """Those on a veiled sheet work when typed in full, and are never suggested."""
    listed: dict[str, str] = {}
    unlisted: dict[str, str] = {}
    for character in characters:
        names = {name: name for name in names_of(character.sheet)}
        (listed if may_read(ctx, character) else unlisted).update(names)
    return Names(listed, unlisted=unlisted, optional=optional)


def name_taken(ctx: AnyContext, name: str) -> AnyCharacter | None:
    key = name_key(name)
    return next((each for each in visible(ctx) if name_key(each.name) == key), None)


def fight_of(ctx: AnyContext, who: int) -> str | None:
    """The scene in whose fight a character is standing."""
    scenes = ctx.game.scenes.items()
    return next((name for name, scene in scenes if scene.fight and scene.fight.stands(who)), None)


def summon(ctx: AnyContext, character: AnyCharacter) -> None:
    """Bring a character into this scene, unless a fight holds it in another."""
    if ctx.remote:
        return
    if character.hidden:
        # Nobody could be told that the name was in use while it was a secret.
        while name_taken(ctx, character.name):
            character.name += "′"
        character.hidden = False
    if character.scene != ctx.scene_id and fight_of(ctx, character.id) is None:
        character.scene = ctx.scene_id


def acts(ctx: AnyContext, character: AnyCharacter) -> None:
    character.played = True
    summon(ctx, character)


def require_approval(ctx: AnyContext, character: AnyCharacter) -> None:
    """For changes to a sheet. Call it once the change is known to make sense."""
    if ctx.is_gm or ctx.step.approved:
        return
    if character.owner != ctx.me.id:
        raise Refusal("character.not_yours", name=character.name)
    if character.played:
        raise NeedsApproval(character.id)


def read_targets(
    ctx: Context[SheetT, SceneT], command: str, *terms: Term[Any]
) -> list[Character[SheetT]]:
    """Whom the GM names, or with `all`, every player's character in the scene."""
    everyone, first = Flag("all"), Names(by_name(ctx))
    others = Names(first.named, most=len(ctx.game.characters), exact=True)
    unknown = ctx.args.read(first, everyone, *terms, others)
    if unknown and (ctx.args.text == unknown or not all(terms)) and not ctx.args.empty:
        raise Refusal(
            "command.not_understood",
            typed=one_line(unknown, 40),
            command=ctx.t.command("help", ctx.t.words["command"][command][0]),
        )
    if everyone:
        targets = [each for each in in_scene(ctx) if not each.npc]
    else:
        targets = list({each.id: each for each in first.values + others.values}.values())
    if not targets:
        ask = ask_whom(ctx, command, in_scene(ctx))
        if isinstance(ask, Ask) and sum(not each.npc for each in in_scene(ctx)) > 1:
            word = ctx.t.option("all")
            line = ctx.t.command(command, word, ctx.args.understood)
            ask.choices.insert(0, Choice(word, line, ctx.user))
        raise ask
    for each in targets:
        summon(ctx, each)
    return targets


def contestants(
    ctx: Context[SheetT, SceneT], named: list[Character[SheetT]]
) -> tuple[Character[SheetT], Character[SheetT]]:
    """Who starts a contest, and against whom. The GM may name both."""
    if not named:
        me = own(ctx)
        raise ask_whom(ctx, "contest", [each for each in in_scene(ctx) if each is not me])
    target = named[-1]
    mine = [each for each in playable(ctx) if each is not target]
    starter = named[0] if len(named) > 1 else own(ctx) or (mine[0] if len(mine) == 1 else None)
    if starter is None:
        raise ask_whom(ctx, "contest", mine) if mine else _needs_character(ctx)
    if starter is target:
        raise Refusal("contest.with_oneself")
    if ctx.is_gm:
        summon(ctx, target)
    acts(ctx, starter)
    return starter, target


def contest_names(ctx: Context[SheetT, SceneT]) -> Names[Character[SheetT]]:
    most = 2 if ctx.is_gm and not ctx.step.acting else 1
    return Names(by_name(ctx), most, unlisted=hidden_by_name(ctx), optional=most > 1)


def ask_whom(ctx: AnyContext, command: str, among: Iterable[AnyCharacter]) -> Refusal:
    """The same command again, with a button for each name that it may have lacked."""
    choices = [
        Choice(each.name, ctx.t.command(command, each.name, ctx.args.understood), ctx.user)
        for each in among
    ]
    if ctx.args.unread and not choices:
        return Refusal("character.unknown", typed=one_line(ctx.args.unread, 40))
    return Ask("character.whom", choices) if choices else Refusal("character.nobody_else")
