"""What Status commands look for in their arguments."""

from collections.abc import Callable, Iterable
from itertools import cycle
from typing import Annotated, Any

from msgspec import Struct

from luktao.games.status.wording import Hero, View
from luktao.play.belongings import not_carried
from luktao.play.naming import on_sheets
from luktao.reading.scanner import Scanner
from luktao.reading.slots import Slot, Typed
from luktao.reading.terms import Flag, Folded, Number, OneOf, Term
from luktao.table.figure import Figure
from luktao_rules.status.activities import check_task
from luktao_rules.status.scene import Task
from luktao_rules.status.sheet import COMPARABLE, POOLS, Skill

_WORDS_SEARCHED = 30


def stats(among: Iterable[str] = COMPARABLE, most: int = 1) -> OneOf:
    return OneOf(among, most, kind="stat")


def skill_of_one(heroes: Callable[[View], Iterable[Figure]]) -> Slot:
    return Slot(lambda view: on_sheets(view, heroes(view), lambda sheet: sheet.skills))


OwnSkill = Annotated[str, skill_of_one(lambda view: filter(None, [view.own]))]
PlayableSkill = Annotated[str, skill_of_one(lambda view: view.playable)]


def skill_named(hero: Hero, name: str) -> Skill | None:
    skill = hero.sheet.skill(name)
    if name and not skill:
        raise not_carried(hero, name)
    return skill


def pluck(text: str, *terms: Term[Any]) -> str:
    """Read options that may stand anywhere in a line, and return the line without them."""
    kept, chunks = [], text.split()
    for _ in range(_WORDS_SEARCHED):
        if not chunks:
            break
        scanner = Scanner(" ".join(chunks[:_WORDS_SEARCHED]))
        rest = scanner.read(*terms)
        if scanner.names_something:
            chunks = rest.split() + chunks[_WORDS_SEARCHED:]
        else:
            kept.append(chunks.pop(0))
    return " ".join(kept + chunks)


class Amounts(Term[str | int]):
    """`2`, `sp`, `sp 1` or `hp 2 sp 1`."""

    def __init__(self, sign: str) -> None:
        super().__init__(most=2 * len(POOLS))
        self._pool, self._number = stats(POOLS), Number(sign=sign)

    def matches(self, folded: Folded, at: int) -> Iterable[tuple[int, str | int]]:
        return [*self._pool.matches(folded, at), *self._number.matches(folded, at)]

    def result(self) -> Any:
        """By pool, the amount or None. A number alone is HP."""
        numbers = [each for each in self.values if isinstance(each, int)]
        pools = [each for each in self.values if isinstance(each, str)] or ["hp"] * bool(numbers)
        return dict(zip(pools, cycle(numbers or [None]), strict=False)) or None


class WantedTask(Struct, frozen=True, omit_defaults=True):
    """As much of a task as was typed."""

    stat: str | None = None
    difficulty: int | None = None
    sp: int = 1
    chance: int = 0
    solo: bool = False

    def task(self) -> Task | None:
        if self.stat is None or self.difficulty is None:
            return None
        check_task(task := Task(self.stat, self.difficulty, self.sp, self.chance, self.solo))
        return task


class TaskTerms:
    """`str 3c 2sp 10% solo`, in any order."""

    def __init__(self, view: View) -> None:
        self._stat, self._solo, self._chance = stats(), Flag("solo"), Number(before="percent")
        self._difficulties = Number(before="c"), Number()
        self._costs = Number(before="sp"), Number(after="sp")
        self._own = self._stat, self._solo, self._chance, *self._costs, *self._difficulties
        self.terms = *self._own, Flag("chance")

    def result(self) -> "TaskTerms":
        return self

    def finish(self, typed: Typed[View], *, from_gm: bool) -> WantedTask:
        """The stat and the difficulty may also come after the narration."""
        if typed.unread and not any(self._difficulties):
            pluck(typed.unread, marked := Number(before="c"), stat := stats(), bare := Number())
            if marked or (stat and bare):
                narration = pluck(typed.unread, *(self._own[:-1] if marked else self._own))
                typed.accept()
                typed.unread = narration
        if from_gm:
            # A GM writes these into the sentence: `มีโอกาสได้ rare item 10%`.
            pluck(typed.unread, self._chance, *(() if any(self._costs) else self._costs))
        return WantedTask(
            self._stat.value,
            next((each.value for each in self._difficulties if each), None),
            next((each.values[0] for each in self._costs if each), 1),
            self._chance.value or 0,
            bool(self._solo),
        )
