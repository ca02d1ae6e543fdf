"""Advancement: a cliché whose dice all come up even grows (R29 to R32)."""

from msgspec import Struct

from luktao_rules.chance import RollDie
from luktao_rules.refusal import Refusal
from luktao_rules.risus.sheet import Cliche, Sheet

CAP = 6


class Attempt(Struct, frozen=True):
    cliche: Cliche
    before: str
    faces: list[int]
    grew: bool

    @property
    def succeeded(self) -> bool:
        return _all_even(self.faces)


def _all_even(faces: list[int]) -> bool:
    return all(face % 2 == 0 for face in faces)


def advance(sheet: Sheet, cliches: list[Cliche], die: RollDie) -> list[Attempt]:
    """One go: with every cliché that has been used, or with any one."""
    attempts = []
    for cliche in cliches:
        faces = [die(6) for _ in range(cliche.full)]
        grows = _all_even(faces) and cliche.full < CAP
        attempts.append(Attempt(cliche, str(cliche), faces, grows))
        cliche.full += grows
        cliche.earned += grows
    sheet.grants -= 1
    sheet.just_won = [(each.cliche.name, each.grew) for each in attempts if each.succeeded]
    for cliche in sheet.cliches:
        cliche.used = False
    return attempts


def start_cliche(sheet: Sheet, name: str, instead_of: str) -> None:
    """Move a die just won to a new cliché."""
    won = next((each for each in sheet.just_won if each[0] == instead_of), None)
    source = sheet.find(instead_of)
    if won is None or source is None:
        raise Refusal("risus.advance.nothing_won")
    sheet.just_won.remove(won)
    if won[1]:
        source.full -= 1
        source.earned -= 1
        source.lost = min(source.lost, source.full)
    sheet.cliches.append(Cliche(name, 1, earned=1))
    sheet.check_limits()
