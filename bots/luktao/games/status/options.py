"""What Status commands look for in their arguments."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

from luktao.engine import cast
from luktao.games.status.views import Ctx, Hero
from luktao.text.args import Args
from luktao.text.terms import Flag, Folded, Names, Number, OneOf, Term
from luktao_rules.refusal import Refusal
from luktao_rules.status.activities import check_task
from luktao_rules.status.scene import Task
from luktao_rules.status.sheet import COMPARABLE, POOLS, Skill

_WORDS_SEARCHED = 30


def stats(among: Iterable[str] = COMPARABLE, most: int = 1) -> OneOf:
    return OneOf(among, most, context="stat")


def skills(ctx: Ctx, *heroes: Hero) -> Names[str]:
    return cast.names_on_sheets(ctx, heroes, lambda sheet: [each.name for each in sheet.skills])


def items(ctx: Ctx, *heroes: Hero) -> Names[str]:
    return cast.names_on_sheets(ctx, heroes, lambda sheet: [each.name for each in sheet.items])


def skill_of(hero: Hero, named: Names[str]) -> Skill | None:
    skill = hero.sheet.skill(named.value or "")
    if named.value and not skill:
        raise Refusal("status.not_theirs", name=hero.name, thing=named.value)
    return skill


def pluck(text: str, *terms: Term[Any]) -> str:
    """Read options that may stand anywhere in a line, and return the line without them."""
    kept, chunks = [], text.split()
    for _ in range(_WORDS_SEARCHED):
        if not chunks:
            break
        args = Args(" ".join(chunks[:_WORDS_SEARCHED]))
        rest = args.read(*terms)
        if args.names_something:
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

    def by_pool(self, usual: Sequence[str]) -> dict[str, int | None]:
        """A number alone is HP."""
        numbers = [each for each in self.values if isinstance(each, int)]
        named = [each for each in self.values if isinstance(each, str)]
        pools = named or (["hp"] if numbers else usual)
        return dict(zip(pools, cycle(numbers or [None]), strict=False))


class TaskTerms:
    """`str 3c 2sp 10% solo`, in any order."""

    def __init__(self) -> None:
        self.stat, self.solo, self.chance = stats(), Flag("solo"), Number(before="percent")
        self._difficulties = Number(before="c"), Number()
        self._costs = Number(before="sp"), Number(after="sp")

    def read(self, ctx: Ctx, *others: Term[Any]) -> str:
        """Returns the narration, which may also come before the stat and the difficulty."""
        terms = (self.stat, self.solo, self.chance, *self._costs, *self._difficulties)
        narration = ctx.args.read(*others, *terms, Flag("chance"))
        if narration and self.difficulty is None:
            pluck(narration, marked := Number(before="c"), stat := stats(), bare := Number())
            if marked or (stat and bare):
                ctx.args.accept()
                return pluck(narration, *(terms[:-1] if marked else terms))
        return narration

    def read_price_and_chance(self, narration: str) -> None:
        """A GM writes these into the sentence: `มีโอกาสได้ rare item 10%`."""
        pluck(narration, self.chance, *(() if any(self._costs) else self._costs))

    @property
    def difficulty(self) -> int | None:
        return next((each.value for each in self._difficulties if each), None)

    def task(self) -> Task | None:
        if self.stat.value is None or self.difficulty is None:
            return None
        sp = next((each.values[0] for each in self._costs if each), 1)
        task = Task(self.stat.value, self.difficulty, sp, self.chance.value or 0, bool(self.solo))
        check_task(task)
        return task
