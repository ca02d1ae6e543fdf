"""A message with no slash that may be meant for the bot all the same.

It could as well be talk, so whatever would roll or change something is only offered as a button.
The exception is `end turn` alone, from the one person whose turn it is.
"""

import re
from functools import cache, partial

from luktao.chat.events import Message
from luktao.play import waits
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.naming import kinds_by_name
from luktao.reading.exact import Reading
from luktao.reading.loose.lexicon import leading_words, lexicon
from luktao.reading.loose.senses import ABILITY, ITEM
from luktao.reading.reader import read
from luktao.table.actions import Action
from luktao.table.table import Table
from luktao.text.catalog import spellings, vocabulary
from luktao.text.fold import name_key
from luktao.text.word_patterns import any_word, whole_word

_MOVES = "attack", "defend", "flee", "pass", "roll", "try", "use"
_HARM = "hurt", "heal"
_LONGEST_MOVE = 100
_END_OF_A_NAME = 5


@cache
def _opening() -> re.Pattern[str]:
    name, roll = any_word("sense", ["bot"]), any_word("command", ["roll"])
    new, label = any_word("command", ["new"]), any_word("sheet", ["name"])
    hello, polite = any_word("talk", ["greeting"]), any_word("particle", ["polite"])
    ways = {
        "greeting": f"{hello}{polite}?[ ,]?{name}{polite}?(?:[ ,:!]+|$)",
        "name": f"{name}[ ,:]+",
        "verdict": any_word("talk", ["approval"]),
        "roll": roll,
        "hp": r"hp ?[+-] ?\d+$",
        "whose_hp": r"\S{2,30}(?: \S{1,20}){0,2} [+-]\d{1,3}$",
        "new": rf"{new} .*\n",
        "sheet": rf"{label}[ :].*\n",
    }
    return re.compile("|".join(f"(?P<{kind}>{e})" for kind, e in ways.items()), re.IGNORECASE)


@cache
def _ending_a_turn() -> re.Pattern[str]:
    word, polite = any_word("command", ["pass", "end"]), any_word("particle", ["polite"])
    return re.compile(rf"(?<!\S){word}(?: ?{polite}){{0,3}}$", re.IGNORECASE)


@cache
def _difficulty() -> re.Pattern[str]:
    return re.compile(rf"{whole_word('talk', 'difficulty')} ?(\d\d?)(?![\da-z%])", re.IGNORECASE)


def may_be_meant(table: Table, message: Message) -> bool:
    """It calls the bot, or opens as a roll, a sheet, `Orc -8` or an awaited move does."""
    if message.mentions_the_bot or _opening().match(message.text):
        return True
    if message.sender and message.sender.id in table.gms and _difficulty().search(message.text):
        return True
    is_waiting = any(not each.invitation for each in table.prompts.values())
    return is_waiting and len(message.text) <= _LONGEST_MOVE and _opens_as_a_move(message.text)


def _opens_as_a_move(text: str) -> bool:
    has_a_verb = any(not each.isdisjoint(_verbs()) for each in leading_words(text))
    return has_a_verb or bool(_ending_a_turn().search(text))


@cache
def _verbs() -> frozenset[str]:
    ways = (way for move in _MOVES for way in lexicon().meanings[move].ways)
    return frozenset(each for way in ways if len(way) == 1 for each in way)


def readings(ctx: AnyContext, message: Message) -> list[Reading]:
    """Unless the bot was called, only a sure reading counts, of a sheet or of a move."""
    view, text, opening = ctx.view, message.text, _opening().match(message.text)
    kind = opening.lastgroup if opening else None
    if opening and kind == "greeting":
        return _with_a_slash(ctx, text[opening.end() :]) or [Reading(Action("help"))]
    if opening and kind == "name":
        return _with_a_slash(ctx, text[opening.end() :])
    if message.mentions_the_bot:
        return _with_a_slash(ctx, text)
    is_up = view.system.combat.one_at_a_time and view.has_the_only_turn
    if is_up and (ending := _ending_a_turn().search(text)):
        is_plain = not ending.start() and name_key(text).startswith(spellings("command", "pass"))
        label = ctx.t(f"{view.system.name}.button.end_turn")
        return [Reading(Action("pass"), label="" if is_plain else label)]
    if ctx.is_gm:
        return _from_the_gm(ctx, text, kind)
    if kind in ("new", "sheet"):
        sheet = text if kind == "new" else f"new\n{text}"
        return [] if view.own else _with_a_slash(ctx, sheet, among=("new",))
    if kind == "hp":
        return _with_a_slash(ctx, text, among=_HARM) if view.own else []
    if not (view.own and (kind == "roll" or waits.of_speaker(ctx)) and _is_their_own(view, text)):
        return []
    return _with_a_slash(ctx, text, among=_MOVES)


def _from_the_gm(ctx: AnyContext, text: str, kind: str | None) -> list[Reading]:
    if kind == "whose_hp":
        return _with_a_slash(ctx, text, among=_HARM)
    if kind == "verdict" and any(each.for_gm for each in waits.named(ctx)):
        return [Reading(Action("ok"), label=ctx.t("button.ok"))]
    if (stated := _difficulty().search(text)) and ctx.game.chosen:
        return _with_a_slash(ctx, f"{ctx.t.word('command', 'check')} {stated[1]}", among=("check",))
    return []


def as_a_defence(ctx: AnyContext, text: str) -> list[Reading]:
    """For someone who was just asked to choose: `Poet, I recite until he weeps`."""
    view = ctx.view
    sheet = view.own and view.sheet(view.own)
    theirs = view.system.abilities(sheet) if sheet else ()
    if not name_key(text).startswith(tuple(name_key(e.name)[:_END_OF_A_NAME] for e in theirs)):
        return []
    return _with_a_slash(ctx, f"{ctx.t.word('command', 'defend')} {text}", among=("defend",))


def _is_their_own(view: AnyView, move: str) -> bool:
    """It is a command's word alone, or names something on a sheet. `attack him!` is advice."""
    key = name_key(move)
    things = (name for name, kinds in kinds_by_name(view).items() if kinds & {ABILITY, ITEM})
    ends = (end for e in map(name_key, things) for end in (e[:_END_OF_A_NAME], e[-_END_OF_A_NAME:]))
    return key in vocabulary("command") or any(each in key for each in ends)


def _with_a_slash(ctx: AnyContext, text: str, among: tuple[str, ...] = ()) -> list[Reading]:
    view, lines = ctx.view, ctx.rulebook.split(f"/{text}").lines
    found = read(view, lines[0], "", partial(kinds_by_name, view)) if lines else []
    if among:
        found = [e for e in found if e.is_sure and not e.refusal and e.action.word in among]
    for each in found:
        command = view.command(each.action.command)
        if each.is_sure and command and not (command.only_shows or each.refusal):
            is_one_word = name_key(text) in vocabulary("command")
            each.label = f"/{text}" if is_one_word else each.action.typed.partition("\n")[0]
    return found
