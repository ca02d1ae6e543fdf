"""The commands that a name on a sheet stands for: `/Sword Goblin`, `/hp` and `/Ki +1`."""

import re
from functools import cache

from luktao.games.free.grammar import kind_of
from luktao.games.free.rolling_slots import named_npcs, opens_with_a_roll, roller
from luktao.games.free.slots import View, npc_rolled_for
from luktao.play import counters
from luktao.play.naming import by_name
from luktao.reading.messages import Candidate, Proof, command_in
from luktao.reading.scanner import Scanner, without_particles
from luktao.reading.terms import Names
from luktao.slots.dice import holds_dice
from luktao.text.catalog import spellings, vocabulary
from luktao.text.fold import name_key, one_line
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.free.sheet import Sheet
from luktao_rules.refusal import Refusal

_GAIN = re.compile(r"(?P<name>.*\S) ?\+(?P<amount>[0-9]{1,6})")
_AWARD = re.compile(r"(?P<before>(?:.* )??)(?P<sign>[-+=]?)(?P<amount>[0-9][0-9,]*)(?P<after>\D*)")


@cache
def _own_harm() -> re.Pattern[str]:
    hp, taking = any_word("free", ["hp"]), any_word("free", ["taking"])
    amount, harm = r"(\d[\dd+]{0,20})", any_word("option", ["harm"])
    return re.compile(rf"{hp} ?- ?{amount}|{taking} ?{amount} ?{harm}", re.IGNORECASE)


@cache
def _casting() -> re.Pattern[str]:
    return re.compile(rf"{whole_word('talk', 'casting')} ?", re.IGNORECASE)


def command(view: View, said: str) -> Candidate | None:
    said, sheet = without_particles(said), roller(view)[1]
    if name_key(said).startswith(spellings("rest", "short")):
        raise Refusal("free.short_rest")
    if counted := _experience(view, said):
        return Candidate("count", counted)
    if view.own and kind_of(said) == "hp":
        return Candidate("sheet", "")
    if view.own and (harm := _own_harm().fullmatch(said)):
        return Candidate("hurt", f"-{harm[1] or harm[2]}")
    if (
        view.own
        and name_key(said) in spellings("stance", "words")
        and not opens_with_a_roll(sheet, said)
    ):
        return Candidate("effect", f"{view.own.name} {said}")
    is_a_skill = said.isascii() and name_key(said) in vocabulary("skill_of")
    if view.own and sheet.is_for_a_d20 and is_a_skill:
        return Candidate("roll", said)
    if view.own and (cast := _casting().match(said)) and holds_dice(said):
        return Candidate("roll", said[cast.end() :])
    if opens_with_a_roll(sheet, said):
        # With words after it, a roll's name may begin an emote, but not once it has a target.
        is_aimed = _is_aimed(view, sheet, said)
        return Candidate("roll", said) if is_aimed else Candidate("use", said, Proof.WHOLE)
    if view.is_gm and (for_an_npc := _for_an_npc(view, said)):
        return for_an_npc
    gain = _GAIN.fullmatch(said) if view.own and sheet.is_for_a_d20 else None
    if gain and (stat := sheet.stat(gain["name"])) and not (stat.is_modifier or kind_of(stat.name)):
        return Candidate("heal", f"{stat.name} {gain['amount']}")
    return None


def _is_aimed(view: View, sheet: Sheet, said: str) -> bool:
    """Whether it is one of the sheet's rolls, a foe's name, and then narration."""
    rolls = Names({each.name: each for each in sheet.rolls}, exact=True)
    foes = Names(by_name(view, (each for each in view.in_scene if each.is_foe)), exact=True)
    return bool(Scanner(said).read(rolls, foes) and rolls and foes) and not holds_dice(said)


def _experience(view: View, said: str) -> str | None:
    """Rewrites `xp all +75` for `/count`, keeping the name that the table counts it under."""
    line = command_in(said)
    if not (line and line.word == "exp" and (found := _AWARD.fullmatch(line.text))):
        return None
    kept = (e for e in counters.names(view) if name_key(e) in spellings("command", "exp"))
    who = f"{found['before']} {found['after']}".strip()
    if view.is_gm and not who:
        who = view.t.word("option", "all")
    return f"{who} {next(kept, 'XP')} {found['sign'] or '+'}{found['amount']}"


def _for_an_npc(view: View, said: str) -> Candidate | None:
    """`/Ogre roll Dex`, `/hit Ann` on the Ogre's turn, or `/Club Ann` out of it."""
    rest = Scanner(said).read(named := named_npcs(view))
    then = command_in(rest)
    if named and then and then.word == "roll" and then.text and then.proof is Proof.NONE:
        return Candidate("roll", f"{said.removesuffix(rest).strip()} {then.text}")
    up, (verb, _, whom) = npc_rolled_for(view), said.partition(" ")
    if up and name_key(verb) in spellings("means", "attack") and whom in by_name(view):
        return Candidate("attack", whom)
    npcs = [each for each in view.in_scene if each.npc and not view.has_fallen(each)]
    armed = [e for e in npcs if (sheet := view.known.sheet(e)) and opens_with_a_roll(sheet, said)]
    if not armed:
        return None
    if up and up.kind and up.kind == armed[0].kind:
        raise Refusal("edit.lacks", name=up.name, typed=one_line(verb, 40))
    return Candidate("as", f"{armed[0].name} {view.t.word('command', 'use')} {said}", Proof.WHOLE)
