"""Advancement: a cliché whose dice all come up even grows (R29 to R32)."""

from msgspec import Struct

from luktao_rules.chance import RollDie
from luktao_rules.refusal import Refusal
from luktao_rules.risus.sheet import SIZES, Cliche, Sheet

CAP = 6


class Attempt(Struct, frozen=True):
    cliche: Cliche
    before: str
    faces: list[int]
    succeeded: bool
    grew: bool


def attempt(cliche: Cliche, die: RollDie, *, funky: bool) -> Attempt:
    before, faces = str(cliche), [die(cliche.sides) for _ in range(cliche.full)]
    succeeded = all(face % 2 == 0 for face in faces)
    return Attempt(cliche, before, faces, succeeded, succeeded and _grow(cliche, funky=funky))


def _grow(cliche: Cliche, *, funky: bool) -> bool:
    """With Funky Dice, six dice become five of the next size (H3)."""
    if cliche.full < CAP:
        _change(cliche, dice=1)
    elif funky and cliche.full == CAP and cliche.sides != SIZES[-1]:
        _change(cliche, dice=-1, sizes=1)
    else:
        return False
    return True


def _shrink(cliche: Cliche) -> None:
    if cliche.sizes_earned and cliche.full == CAP - 1:
        _change(cliche, dice=1, sizes=-1)
    else:
        _change(cliche, dice=-1)


def _change(cliche: Cliche, *, dice: int, sizes: int = 0) -> None:
    kept = min(cliche.dice, 1) if sizes else 0
    cliche.full, cliche.earned = cliche.full + dice, cliche.earned + dice
    cliche.lost = min(cliche.lost, cliche.full - kept)
    cliche.sides = SIZES[SIZES.index(cliche.sides) + sizes]
    cliche.sizes_earned += sizes


def advance(sheet: Sheet, cliches: list[Cliche], die: RollDie, *, funky: bool) -> list[Attempt]:
    """One go: with every cliché that has been used, or with any one."""
    attempts = [attempt(each, die, funky=funky) for each in cliches]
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
        _shrink(source)
    sheet.cliches.append(Cliche(name, 1, earned=1))
    sheet.check_limits()
