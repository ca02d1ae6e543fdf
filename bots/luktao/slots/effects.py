"""What `/effect` takes: whom, and then an effect to put on or the name of one to take off."""

import re
from functools import cache
from typing import Annotated

from luktao.play import effects
from luktao.play.cast import Targets
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.effect_text import EffectText
from luktao.reading.exact import best_attempt
from luktao.reading.scanner import Scanner, only_particles, without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Flag, Names
from luktao.reading.typed import Typed
from luktao.slots.lineups import with_kin
from luktao.table import limits
from luktao.table.actions import Action
from luktao.table.figure import Figure
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, one_line
from luktao.text.word_patterns import whole_word
from luktao_rules.effects import Effect
from luktao_rules.refusal import Refusal

_MOST_WORDS = 30
_LONGEST_TEXT = 300
_A_NUMBER = re.compile(r"(?<![a-z.\d])\d|[+-]\d", re.IGNORECASE)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    off, verb = whole_word("effect", "off"), whole_word("effect", "inflicts")
    pool, damage = whole_word("effect", "hp", "sp"), whole_word("effect", "damage")
    patterns = {
        "off": rf"^{off}(?: |$)| {off}$",
        "glued_off": rf"^{off}|{off}$",
        "verb": rf"^{verb} ?(?=.)",
        "pool": rf"{pool} ?[+-] ?\d|\d ?{pool}",
        "harm": rf"{pool}|{damage}",
    }
    return {name: re.compile(each, re.IGNORECASE) for name, each in patterns.items()}


def _bearers(typed: Typed[AnyView]) -> Targets | None:
    """Names may stand anywhere in the effect. The first may run on into it, as Thai does."""
    view, words = typed.view, typed.unread[:_LONGEST_TEXT].split(maxsplit=_MOST_WORDS)
    named = with_kin(view, by_name(view))
    for start in range(len(words)):
        names, everyone = Names(named, limits.CHARACTERS, exact=True), Flag("all")
        rest = Scanner(" ".join(words[start:])).read(names, everyone)
        if not (start or names or everyone):
            rest = _after_a_glued_name(names, rest)
        if names or everyone:
            typed.accept()
            typed.unread = " ".join([*words[:start], rest]).strip()
            ids = dict.fromkeys(each.id for group in names.values for each in group)
            return Targets(list(ids), not ids)
    if targets := _by_part_of_a_name(typed, Names(named, optional=True)):
        return targets
    if view.is_gm and words[1:] and Names(named).near(name_key(words[0])):
        raise Refusal("character.unknown", typed=one_line(words[0], 40))
    return None


def _by_part_of_a_name(typed: Typed[AnyView], names: Names[list[Figure]]) -> Targets | None:
    """Take the first word for part of a name, but only if an effect's name follows.

    In `เมา -1`, เมา is the effect, and no part of the name คนเมา.
    """
    first, _, rest = typed.unread.partition(" ")
    (written := EffectText(rest[:_LONGEST_TEXT])).take_effect({})
    if not (typed.view.is_gm and rest[:1].isalpha() and without_particles(written.rest)):
        return None
    if typed.read_part(first, names) or not names.value:
        return None
    typed.accept(rest)
    return Targets([each.id for each in names.value])


def _after_a_glued_name(names: Names[list[Figure]], text: str) -> str:
    """With neither a verb nor a number, ฝนตก is only rain, though someone is called ฝน."""
    for name in sorted(names.named, key=len, reverse=True):
        rest = text.removeprefix(name)
        is_modified = not name.isascii() and _A_NUMBER.search(rest)
        if rest != text and (is_modified or _patterns()["verb"].match(rest)):
            names.values.append(names.named[name])
            return rest
    return text


def _whom_it_is_for(typed: Typed[AnyView]) -> list[Figure]:
    view, targets = typed.view, typed.found["targets"]
    if targets and not targets.everyone:
        return [view[who] for who in targets.named]
    return [view.own] if view.own and not (targets or view.is_gm) else view.in_scene


def _to_take_off(typed: Typed[AnyView]) -> str | None:
    """The name of the effect to take off: empty for all of them, and None if that was not asked."""
    text = without_particles(typed.unread)
    borne = [e.name for each in _whom_it_is_for(typed) for e in effects.on(typed.view, each)]
    for pattern in ("off", "glued_off"):
        name, is_off = _patterns()[pattern].subn("", text, 1)
        if name_key(name) not in map(name_key, borne):
            name = _patterns()["verb"].sub("", name.strip())
        known = [each for each in borne if name_key(each) == name_key(name)]
        if is_off and (known or pattern == "off"):
            typed.accept()
            return "" if name_key(name) in spellings("option", "all") else name.strip()
    return None


def _to_put_on(typed: Typed[AnyView]) -> Effect | None:
    view = typed.view
    if only_particles(typed.unread):
        return None
    sheets = filter(None, map(view.known.sheet, _whom_it_is_for(typed)))
    values = {k: v for sheet in sheets for k, v in view.system.modifiable(sheet).items()}
    text = _patterns()["verb"].sub("", without_particles(typed.unread[:_LONGEST_TEXT]))
    written = EffectText(text)
    effect = written.take_effect(values)
    # `/ติดสอบ 3 วัน` is someone's excuse, so a span of time alone shows no effect.
    if typed.found["targets"] or effect.changes or effect.ends not in ("", "time"):
        typed.accept()
    is_stray = _A_NUMBER.search(written.rest)
    if _patterns()["pool"].search(text) or (is_stray and _patterns()["harm"].search(written.rest)):
        raise Refusal("effect.not_a_pool")
    if is_stray:
        raise Refusal("effect.stray_number", typed=one_line(written.rest, 40))
    effect.name = without_particles(written.rest)
    if not effect.name and (effect.changes or effect.guard):
        effect.name = view.t("effect.edge" if effect.helps else "effect.handicap")
    if not effect.name:
        raise Refusal("effect.usage")
    effects.check_limits(effect)
    return effect


def _perhaps_meant(typed: Typed[AnyView]) -> Action | None:
    """The word for a sheet is also "status", and `/status Ogre prone` is then half right."""
    view, rest = typed.view, without_particles(typed.unread)
    is_a_name = (
        rest and rest.count(" ") <= 1 and not name_key(rest).endswith(spellings("sense", "asking"))
    )
    if not (rest and view.is_gm and typed.found["hero"]):
        return None
    attempt = best_attempt(typed.anew(view, "effect", typed.text))
    new = None if attempt.trouble else attempt.values.get("new")
    return attempt.action() if new and (is_a_name or new.changes or new.ends) else None


EffectPerhaps = Annotated[Action | None, Slot(parse=_perhaps_meant)]
Bearers = Annotated[Targets | None, Slot(parse=_bearers)]
ToTakeOff = Annotated[str | None, Slot(parse=_to_take_off)]
ToPutOn = Annotated[Effect | None, Slot(parse=_to_put_on)]
