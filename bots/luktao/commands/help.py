"""The first minute, help for this moment, and the rules in short."""

from luktao.chat.events import Joined
from luktao.chat.replies import Card, Row
from luktao.play.context import AnyContext
from luktao.play.pauses import Question
from luktao.play.rulebook import help_id
from luktao.reading.commands import SECTIONS, Commands
from luktao.reading.slots import All
from luktao.slots.dice import dice_only
from luktao.slots.help import CommandWord, GameName, HelpSection, RuleWord
from luktao.table.actions import Choice, action
from luktao.text.catalog import languages

commands = Commands()

_NEWCOMER = ("roll", "new", "gm", "lang")
_PLAYER = ("roll", "try", "assist", "contest", "sheet")
_GM = ("npc", "check", "fight", "heal", "exp", "undo")
_FIGHTER = ("attack", "defend", "team", "flee", "pass", "turn")
_GM_IN_A_FIGHT = ("attack", "as", "pass", "undo", "finish", "end")
_IN_PRIVATE = ("table", "roll", "new", "npc", "whisper", "recap")


@commands.on(Joined)
def _greet(ctx: AnyContext, event: Joined) -> None:
    start(ctx)
    if not event.hears_everything:
        ctx.say("greeting.privacy_mode")


@commands.add("start", "table", only_shows=True, private=True)
def start(ctx: AnyContext) -> None:
    ctx.say("greeting")
    ctx.offer(
        ctx.button("button.roll_2d6", "roll/dice", dice=dice_only("2d6")),
        ctx.button("button.new", "new"),
        ctx.button("button.gm", "gm"),
    )
    _offer_other_languages(ctx)


def _offer_other_languages(ctx: AnyContext) -> None:
    for code, language in languages().items():
        if language is not ctx.t:
            ctx.offer(Choice(language.names[0], action("lang", code=code)))


@commands.add("help", "table", only_shows=True, private=True)
def help_(
    ctx: AnyContext,
    section: HelpSection = "",
    word: CommandWord = "",
    everything: All = False,
    rule: RuleWord = "",
) -> Question | None:
    listed, t = ctx.rulebook.listed(ctx.system.name), ctx.t
    if word:
        audience = "help.gm_only" if listed[word].gm else "help.anyone"
        summary = Row(t(audience, summary=t(help_id(ctx.system.name, word))), style="muted")
        examples = (Row(each, example=each) for each in _examples(ctx, word))
        ctx.show(Card(t.command(word), (summary, *examples)))
        if word == "new":
            ctx.offer(ctx.button("button.new", "new"))
    elif section:
        words = [word for word, each in listed.items() if each.section == section]
        ctx.show(Card(t.word("section", section), _rows(ctx, words)))
    elif rule:
        rules(ctx, rule=rule)
    elif everything:
        choices = [Choice(t.word("section", s), action("help", section=s)) for s in SECTIONS]
        return Question("help.which", choices)
    else:
        featured = () if ctx.remote or not (ctx.view.own or ctx.is_gm) else ctx.system.featured
        words = [e for e in dict.fromkeys((*_for_this_moment(ctx), *featured)) if e in listed]
        credit = Row(t(f"{ctx.system.name}.credit"), style="muted")
        ctx.show(Card(t("help.title"), (*_rows(ctx, words), credit)))
        if not ctx.view.own and not ctx.is_gm:
            ctx.offer(ctx.button("button.new", "new"))
        else:
            ctx.offer(ctx.button("button.board", "board"))
        ctx.offer(
            ctx.button("button.all_commands", "help", everything=True),
            ctx.button("button.rules", "rules"),
        )
        if not ctx.game.characters:
            _offer_other_languages(ctx)
    return None


def _for_this_moment(ctx: AnyContext) -> tuple[str, ...]:
    if ctx.remote:
        return _IN_PRIVATE
    if ctx.is_gm:
        return _GM_IN_A_FIGHT if ctx.scene.fight else _GM
    if not ctx.view.own:
        return _NEWCOMER
    return _FIGHTER if ctx.scene.fight else _PLAYER


def _examples(ctx: AnyContext, word: str) -> list[str]:
    """A command's examples, less those in another game's notation once the table has chosen."""
    system, claimant = ctx.system, ctx.rulebook.claimant
    examples = ctx.t(f"{help_id(system.name, word)}.examples").splitlines()
    return [e for e in examples if not ctx.game.chosen or claimant(e, system) is system] or examples


def _rows(ctx: AnyContext, words: list[str]) -> tuple[Row, ...]:
    firsts = {help_id(ctx.system.name, word): _examples(ctx, word)[0] for word in words}
    return tuple(Row(f"{line} — {ctx.t(help_)}", example=line) for help_, line in firsts.items())


@commands.add("rules", "table", only_shows=True, private=True)
def rules(ctx: AnyContext, game: GameName = "", rule: RuleWord = "") -> None:
    systems, t = ctx.rulebook.systems, ctx.t
    likeliest = [systems[game]] if game else [ctx.system, *systems.values()]
    if likeliest[0] is ctx.system and (in_force := ctx.system.house.in_force(ctx.view, t)):
        ctx.say("house.here", rules=", ".join(in_force))
    for system in likeliest:
        if rule in system.rule_words:
            title = f"{t(f'{system.name}.title')}: {t.word('rule', rule)}"
            ctx.show(Card(title, tuple(map(Row, t(f"{system.name}.rule.{rule}").splitlines()))))
            return
    game = likeliest[0].name
    ctx.say(f"{game}.in_short")
    for word in systems[game].rule_words:
        ctx.offer(Choice(t.word("rule", word), action("rules", game=game, rule=word)))
    for other in (each for each in systems if each != game):
        label = t("button.rules_of", system=t(f"{other}.title"))
        ctx.offer(Choice(label, action("rules", game=other)))
