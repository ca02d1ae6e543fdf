"""How people write an effect: `เมา -1 2 รอบ`, `poison Agi-1 for the fight`, `ลด Damage 1`."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from luktao.reading.scanner import without_particles
from luktao.text.catalog import vocabulary
from luktao.text.fold import name_key, plain
from luktao.text.numerals import number_words
from luktao.text.word_patterns import any_word, whole_word
from luktao_rules.effects import EVERY_ROLL, MOST_CHANGES, WHOLE_HIT, Effect

Values = Mapping[str, str]
"""From each way to write a value that an effect may change, to its label."""

_MINUTES = {"minutes": 1, "hours": 60, "days": 24 * 60, "weeks": 7 * 24 * 60}
_EDGES = " \n,;:.·=-–—"
_EMPTY_BRACKETS = re.compile(r"[(\[][\s,;]*[)\]]")
_NAME_ENDS = re.compile(r" ?[(:]| ")
_NUMBER = r"\d{1,6}(?![\d%]|d\d|\.\d)"


def effect_word(*ids: str) -> str:
    return whole_word("effect", *ids)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    spelled = whole_word("numeral", *dict.fromkeys(vocabulary("numeral").values()))
    count, lasting = (
        rf"(?:(?<![\d.])\d{{1,6}}|{spelled})",
        rf"(?:{effect_word('lasting')} ?){{0,3}}",
    )
    spans = "|".join(f"(?P<{unit}>{any_word('option', [unit])})" for unit in _MINUTES)
    damage, one_hit = effect_word("damage"), rf"(?: ?(?:1 ?)?{effect_word('one_hit')})"
    patterns = {
        "rounds": rf"{lasting}(?P<count>{count}) ?{effect_word('rounds')}",
        "time": rf"{lasting}(?P<count>{count}) ?(?:{spans})(?![a-z\d])\.?",
        "fight": rf"{lasting}{effect_word('fight')}|(?<= ){any_word('option', ['fight'])}$",
        "episode": rf"{lasting}{effect_word('episode')}|(?<= ){effect_word('scene')}$",
        "lessens": rf"(?:{effect_word('lessens')} ?{damage} ?(?:{effect_word('by')} ?)?({_NUMBER})"
        rf"|{effect_word('lessens')} ?({_NUMBER}) ?{damage}){one_hit}?",
        "avoids": rf"{effect_word('avoids')}{one_hit}{{1,2}}",
        "one_hit": effect_word("one_hit"),
        "condition": effect_word("condition", "foe", "ally", "party", "consumed", "restores"),
    }
    return {name: re.compile(each, re.IGNORECASE) for name, each in patterns.items()}


@lru_cache(maxsize=64)
def _change(spellings: tuple[str, ...]) -> re.Pattern[str]:
    """`Agi-1`, `-1 Agi`, `ลด Agi 1`, `Agi ลด 1`, and `-1` alone."""
    longest_first = sorted(filter(None, spellings), key=len, reverse=True)
    value = rf"(?<![a-z])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![a-z])"
    verb, by = effect_word("lowers", "raises"), rf"(?:{effect_word('by')} ?)?"
    return re.compile(
        rf"(?P<verb>{verb}) ?(?P<object>{value}) ?{by}(?P<by>{_NUMBER})"
        rf"|(?:(?P<before>{value}) ?)?(?P<sign>[+-]|{verb}) ?(?P<amount>{_NUMBER})"
        rf"(?(before)|(?: ?(?P<after>{value})(?! ?[+-])| ?{any_word('sheet', ['dice'])})?)",
        re.IGNORECASE,
    )


class EffectText:
    """A text from which an effect's terms are taken, so that its name remains."""

    def __init__(self, text: str) -> None:
        self.gapped = plain(text).replace("−", "-")
        """With line breaks where the terms stood."""
        self.start = len(self.gapped)
        """Where the first term stood."""
        self.effect = Effect("")

    def take_effect(self, values: Values) -> Effect:
        """The caller must still name it."""
        self._take_end()
        self._take_guard()
        self._take_changes(values)
        return self.effect

    @property
    def rest(self) -> str:
        return " ".join(_EMPTY_BRACKETS.sub(" ", self.gapped).split()).strip(_EDGES)

    def take(self, pattern: re.Pattern[str], start: int = 0) -> re.Match[str] | None:
        if found := pattern.search(self.gapped, start):
            self.start = min(self.start, found.start())
            blank = "\n" * len(found[0])
            self.gapped = self.gapped[: found.start()] + blank + self.gapped[found.end() :]
        return found

    def _take_end(self) -> None:
        effect, patterns = self.effect, _patterns()
        if found := self.take(patterns["rounds"]):
            effect.ends, effect.left = "rounds", _count(found)
        elif self.take(patterns["fight"]):
            effect.ends = "fight"
        elif self.take(patterns["episode"]):
            effect.ends = "episode"
        else:
            for _ in _MINUTES:
                if found := self.take(patterns["time"]):
                    effect.ends = "time"
                    effect.left += _count(found) * _MINUTES[found.lastgroup or ""]

    def _take_guard(self) -> None:
        effect, patterns = self.effect, _patterns()
        if found := self.take(patterns["lessens"]):
            effect.guard = int(found[1] or found[2])
            effect.ends = "hit" if patterns["one_hit"].search(found[0]) else effect.ends
        elif not effect.ends and self.take(patterns["avoids"]):
            effect.guard, effect.ends = WHOLE_HIT, "hit"

    def _take_changes(self, values: Values) -> None:
        labels = {name_key(spelling): label for spelling, label in values.items()}
        changes, pattern = self.effect.changes, _change(tuple(values))
        for _ in range(MOST_CHANGES + 1):
            if not (found := self.take(pattern)):
                break
            named = found["object"] or found["before"] or found["after"] or EVERY_ROLL
            sign, amount = found["verb"] or found["sign"], int(found["by"] or found["amount"])
            lowers = sign == "-" or re.fullmatch(effect_word("lowers"), sign, re.IGNORECASE)
            label = labels.get(name_key(named), EVERY_ROLL)
            changes[label] = changes.get(label, 0) + (-amount if lowers else amount)


def _count(found: re.Match[str]) -> int:
    count = found["count"]
    return int(count) if count.isdecimal() else number_words().get(name_key(count), 0)


def cure_in(text: str, effects: Iterable[str]) -> tuple[str, str] | None:
    """For `ถอนพิษ ภูผา` or `Ann cured of poison`: the effect, and the words left for whom."""
    verb, joining = effect_word("cures", "off"), whole_word("particle", "joining")
    text, filler = without_particles(text), effect_word("beside_a_cure")
    for name in sorted(effects, key=len, reverse=True):
        rest, is_named = re.subn(rf"(?<![a-z]){re.escape(name)}", " ", text, count=1, flags=re.I)
        rest, is_cured = re.subn(rf"{verb}(?: ?{filler})?", " ", rest, count=1, flags=re.I)
        if is_named and is_cured:
            whom = re.sub(rf"^(?:{joining}|{filler})| {filler}$", "", rest.strip(), flags=re.I)
            return name, whom.strip()
    return None


def held_effect(text: str, values: Values) -> EffectText | None:
    """For armour and the like: modifiers that name their values, with no end and no condition."""
    written = EffectText(text)
    effect, description = written.take_effect(values), _NAME_ENDS.split(text, maxsplit=1)[-1]
    if not (effect.changes or effect.guard) or effect.ends or EVERY_ROLL in effect.changes:
        return None
    effect.name = written.rest.partition("(")[0].strip()
    return written if effect.name and not _patterns()["condition"].search(description) else None
