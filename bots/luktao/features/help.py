"""The first minute, help for this moment, and the rules in short."""

from typing import get_args

from luktao.chat.events import Joined
from luktao.chat.replies import Card, Row
from luktao.engine import cast
from luktao.engine.command import Command, Feature, Section
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.engine.system import AnySystem
from luktao.table.records import Choice
from luktao.text.args import Args
from luktao.text.catalog import languages
from luktao.text.terms import Flag, OneOf

feature = Feature()

SECTIONS: tuple[Section, ...] = get_args(Section)

_NEWCOMER = ("roll", "new", "gm", "lang")
_PLAYER = ("roll", "try", "assist", "contest", "sheet", "item", "spend")
_GM = ("npc", "check", "fight", "heal", "exp", "undo")
_FIGHTER = ("attack", "defend", "team", "flee", "pass", "turn")
_GM_IN_A_FIGHT = ("attack", "as", "pass", "turn", "undo", "finish", "end")
_IN_PRIVATE = ("table", "roll", "sheet", "new", "npc", "recap", "history")


@feature.on(Joined)
def _greet(ctx: AnyContext) -> None:
    start(ctx)
    if isinstance(ctx.event, Joined) and not ctx.event.hears_everything:
        ctx.say("greeting.privacy_mode")


@feature.command("start", "table", private=True)
def start(ctx: AnyContext) -> None:
    ctx.say("greeting")
    ctx.offer(
        ctx.button("button.roll_2d6", "roll", "2d6"),
        ctx.button("button.new", "new"),
        ctx.button("button.gm", "gm"),
    )
    for code, language in languages().items():
        if language is not ctx.t:
            ctx.offer(Choice(language.names[0], ctx.t.command("lang", code)))


@feature.command("help", "table", private=True)
def help_(ctx: AnyContext) -> None:
    commands = {k: each for k, each in ctx.rulebook.commands(ctx.system).items() if each.section}
    section, everything = OneOf(SECTIONS, context="section"), Flag("all")
    command = OneOf(commands, context="command")
    ctx.args.unread = ctx.args.unread.lstrip("/!")
    ctx.args.read(section, command, everything)
    if command.value:
        _explain(ctx, commands[command.value])
    elif section.value:
        listed = [each for each in commands.values() if each.section == section.value]
        ctx.show(Card(ctx.t.words["section"][section.value][0], _rows(ctx, listed)))
    elif everything:
        names = (ctx.t.words["section"][each][0] for each in SECTIONS)
        raise Ask("help.which", [Choice(name, ctx.t.command("help", name)) for name in names])
    else:
        listed = [commands[each] for each in _for_this_moment(ctx) if each in commands]
        credit = Row(ctx.t(f"{ctx.system.name}.credit"), style="muted")
        ctx.show(Card(ctx.t("help.title"), (*_rows(ctx, listed), credit)))
        if not cast.own(ctx) and not ctx.is_gm:
            ctx.offer(ctx.button("button.new", "new"))
        ctx.offer(
            ctx.button("button.all_commands", "help", ctx.t.words["option"]["all"][-1]),
            ctx.button("button.rules", "rules"),
        )


def _for_this_moment(ctx: AnyContext) -> tuple[str, ...]:
    if ctx.remote:
        return _IN_PRIVATE
    if ctx.is_gm:
        return _GM_IN_A_FIGHT if ctx.scene.fight else _GM
    if not cast.own(ctx):
        return _NEWCOMER
    return _FIGHTER if ctx.scene.fight else _PLAYER


def _examples(ctx: AnyContext, command: Command) -> list[str]:
    return ctx.t(f"{command.help}.examples").splitlines()


def _rows(ctx: AnyContext, commands: list[Command]) -> tuple[Row, ...]:
    return tuple(Row(f"{_examples(ctx, each)[0]} — {ctx.t(each.help)}") for each in commands)


def _explain(ctx: AnyContext, command: Command) -> None:
    summary = ctx.t("help.gm_only" if command.gm else "help.anyone", summary=ctx.t(command.help))
    rows = (Row(summary, style="muted"), *map(Row, _examples(ctx, command)))
    ctx.show(Card(ctx.t.command(command.id), rows))


@feature.command("rules", "table", private=True)
def rules(ctx: AnyContext) -> None:
    systems = ctx.rulebook.systems
    ctx.args.read(named := OneOf(systems))
    likeliest = [systems[named.value]] if named.value else [ctx.system, *systems.values()]
    for system in likeliest:
        Args(ctx.args.unread).read(topics := OneOf(system.rule_words, context="rule"))
        if topics.value:
            ctx.args.accept()
            title = f"{ctx.t(f'{system.name}.title')}: {ctx.t.words['rule'][topics.value][0]}"
            text = ctx.t(f"{system.name}.rule.{topics.value}")
            ctx.show(Card(title, tuple(map(Row, text.splitlines()))))
            return
    _list_rules(ctx, likeliest[0])


def _list_rules(ctx: AnyContext, system: AnySystem) -> None:
    ctx.say(f"{system.name}.in_short")
    for word in system.rule_words:
        name = ctx.t.words["rule"][word][0]
        ctx.offer(Choice(name, ctx.t.command("rules", system.name, name)))
    for other in ctx.rulebook.systems:
        if other != system.name:
            label = ctx.t("button.rules_of", system=ctx.t(f"{other}.title"))
            ctx.offer(Choice(label, ctx.t.command("rules", other)))
