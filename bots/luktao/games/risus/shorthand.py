"""What Thai players typed before there was this bot: `!นักเขียน(3)`, `s!…` and `>นักสืบ(4)<`."""

import re

from msgspec import Struct

from luktao.games.risus.ratings import RATING
from luktao.reading.messages import Candidate, Proof
from luktao.table import limits
from luktao.text.fold import plain
from luktao_rules.risus.scoring import EVENS, HIGHEST, SCORINGS, Scoring

_PREFIX = r"(?P<way>[sad*^]?|r(?P<die>[2-9]|[1-9][0-9]|100))!|(?P<team>[s*]?)\$"
_MAY_BE_PREFIXED = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*[!-~]{0,4}[!$！]\w")
_PREFIXED = re.compile(rf"(?:{_PREFIX})(?=[^\W_])", re.IGNORECASE)
_NAME = rf"(?P<name>\S.{{0,{limits.NAME - 1}}}?) ?"
RATED = re.compile(_NAME + RATING.pattern, re.ASCII)
_OTHER_BRACKETS = re.compile(r"<([0-9/d]{1,12})>|\{([0-9/d]{1,12})\}")
_MODIFIERS = re.compile(r"(?: ?[+-] ?[0-9]{1,3})*")
_POINTED_AT = re.compile(rf">([^<>]{{1,{limits.NAME}}}[)\]]) ?<")
_SCORINGS = {"s": EVENS.name, "*": HIGHEST.name}


class Manner(Struct, frozen=True, omit_defaults=True):
    """What a prefix asks of one roll."""

    prefix: str = ""
    scoring: str = ""
    sides: int = 0
    keep: int = 0
    """1 for the better of two pools, and -1 for the worse."""
    helping: bool = False
    advancing: bool = False

    def scored(self, usually: Scoring) -> Scoring:
        return next((each for each in SCORINGS if each.name == self.scoring), usually)

    def counts_under(self, scoring: Scoring) -> bool:
        """Whether its result is on the scale of the table's targets."""
        return self.scored(scoring) is scoring and not self.helping

    def changes(self, scoring: Scoring, sides: int) -> bool:
        return bool(self.keep) or self.sides not in (0, sides) or not self.counts_under(scoring)


AS_USUAL = Manner()


def split(line: str) -> tuple[Manner, str] | None:
    """A line's prefix and the roll after it, unless it is only talk."""
    if not (found := _PREFIXED.match(line)):
        return None
    roll = _OTHER_BRACKETS.sub(lambda it: f"({it[1] or it[2]})", line[found.end() :], count=1)
    if not (rated := RATED.match(roll)):
        return None
    helping, way = found["team"] is not None, (found["team"] or found["way"] or "").lower()
    # A price or a share's symbol may begin a sentence, as in `$AAPL is up (3)`.
    is_apart = rated.end("name") < rated.start("open")
    if helping and (is_apart or not _MODIFIERS.fullmatch(roll.rstrip(), rated.end())):
        return None
    if roll[0].isdigit() and found[0] != "!":
        return None
    keep, sides = {"a": 1, "d": -1}.get(way, 0), int(found["die"] or 0)
    prefix = found[0].lower()
    return Manner(prefix, _SCORINGS.get(way, ""), sides, keep, helping, way == "^"), roll


def spot(line: str) -> list[Candidate]:
    """Find such rolls in a line. All chatter comes through here, so the cheap tests go first."""
    if "<" in line and ">" in line and (pointed_at := _POINTED_AT.findall(plain(line))):
        return [Candidate("own_cliche", each, Proof.WHOLE) for each in pointed_at]
    if not ("!" in line or "$" in line or "！" in line) or not _MAY_BE_PREFIXED.match(line):
        return []
    if not (found := split(line := plain(line).strip())):
        return []
    return [Candidate("roll", found[1] if found[0].prefix == "!" else line, Proof.GLUED)]
