"""How a Status task is typed after `/check` or `/try`: its stat, difficulty, cost and chances."""

from typing import Annotated

from msgspec import Struct

from luktao.games.status import stakes
from luktao.games.status.aliases import View
from luktao.games.status.slots import stats
from luktao.reading.exact import read_inner
from luktao.reading.scanner import pluck
from luktao.reading.slots import NothingToActOn, Slot
from luktao.reading.terms import Flag, Number
from luktao.reading.typed import Typed
from luktao.table.actions import Action
from luktao_rules.refusal import Refusal
from luktao_rules.status.activities import check_task
from luktao_rules.status.scene import MOST_CHANCES, Task


class WantedTask(Struct, frozen=True, omit_defaults=True):
    """As much of a task as was typed."""

    stat: str | None = None
    difficulty: int | None = None
    sp: int = 1
    chance: int = 0
    solo: bool = False
    maybe_sp: int | None = None
    """A number in the narration that may or may not be the cost, so the GM is asked."""
    maybe_chance: int | None = None
    more_chances: tuple[int, ...] = ()

    def task(self) -> Task | None:
        if self.stat is None or self.difficulty is None:
            return None
        if len(self.more_chances) >= MOST_CHANCES:
            raise Refusal("status.check.too_many_chances", most=MOST_CHANCES)
        task = Task(self.stat, self.difficulty, self.sp, self.chance, self.solo, self.more_chances)
        check_task(task)
        return task

    def suits(self, task: Task) -> bool:
        return self.stat in (None, task.stat) and self.difficulty in (None, task.difficulty)


class TaskTerms:
    """`str 3c 2sp 10% solo`, in any order."""

    def __init__(self, view: View) -> None:
        self._stat, self._solo, self._chance = (
            stats(),
            Flag("solo"),
            Number(before="percent", most=2 * MOST_CHANCES),
        )
        self._difficulties = Number(before="c"), Number()
        self._costs = Number(before="sp"), Number(after="sp")
        self._own = self._stat, self._solo, *self._difficulties
        self.terms = *self._own[:2], self._chance, *self._costs, *self._difficulties, Flag("chance")

    def result(self) -> "TaskTerms":
        return self

    def finish(self, typed: Typed[View], *, from_gm: bool) -> WantedTask:
        """The stat and the difficulty may also come after the narration."""
        sentence = typed.unread
        late = bool(sentence) and not any(self._difficulties) and self._read_late(typed)
        if from_gm and any(self._difficulties) and not self._stat:
            self._read_late_stat(typed)
        told = stakes.read(sentence if from_gm or late else "")
        sp = next((each.value for each in self._costs if each), told.sp)
        told_chances = () if told.chance is None else (told.chance, *told.more_chances)
        chances = [*self._chance.values, *told_chances]
        return WantedTask(
            self._stat.value,
            next((each.value for each in self._difficulties if each), None),
            1 if sp is None else sp,
            next(iter(chances), 0),
            bool(self._solo),
            told.maybe_sp if sp is None and told.maybe_sp != 1 else None,
            told.maybe_chance if not chances else None,
            tuple(filter(None, chances[1:])),
        )

    def _read_late(self, typed: Typed[View]) -> bool:
        marked, stat, bare = Number(before="c"), stats(), Number()
        stakes.around_mentions(typed.unread, lambda part: pluck(part, marked, stat, bare))
        if not (marked or (stat and bare)):
            return False
        terms = self._own[:-1] if marked else self._own
        narration = stakes.around_mentions(typed.unread, lambda part: pluck(part, *terms))
        typed.accept()
        typed.unread = narration
        return True

    def _read_late_stat(self, typed: Typed[View]) -> None:
        """Take a stat from the narration if it names only one. With two, the GM is asked."""
        pluck(typed.unread, named := stats(most=2))
        if len(named.values) == 1:
            typed.unread = pluck(typed.unread, self._stat)


def _set_task(typed: Typed[View]) -> WantedTask:
    terms: TaskTerms = typed.found["wanted"]
    return terms.finish(typed, from_gm=True)


def _tried_task(typed: Typed[View]) -> WantedTask:
    terms: TaskTerms = typed.found["wanted"]
    wanted = terms.finish(typed, from_gm=False)
    own, scene = typed.view.own, typed.view.scene
    if not (wanted.stat or scene.checks or (own and scene.held_by(own.id))):
        raise NothingToActOn("status.try.nothing")
    return wanted


def _instead(typed: Typed[View]) -> Action | None:
    view = typed.view
    typed.read_part(typed.text, stat := stats())
    if view.remote or not view.own or not (stat or (typed.empty and view.scene.checks)):
        return None
    return read_inner(typed, view, "try", typed.text)


SetTask = Annotated[WantedTask, Slot(TaskTerms, _set_task)]
TriedTask = Annotated[WantedTask, Slot(TaskTerms, _tried_task)]
TryInstead = Annotated[Action, Slot(parse=_instead)]
