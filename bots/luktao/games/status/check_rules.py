"""How a Status check is written, and how it is worded."""

from collections.abc import Mapping

from msgspec.structs import replace

from luktao.games.status import stakes, wording
from luktao.play.check_rules import CheckRules
from luktao.text.catalog import Language
from luktao.text.word_patterns import whole_word
from luktao_rules.status.activities import check_task
from luktao_rules.status.scene import Check, Scene, Way
from luktao_rules.status.sheet import COMPARABLE, POOLS


class StatusChecks(CheckRules):
    opened, placeholder = "status.check.opened", "task"

    stakes_pattern = staticmethod(stakes.phrase_pattern)

    def difficulty_pattern(self) -> str:
        stat, c = whole_word("stat", *COMPARABLE), whole_word("option", "c")
        pool = whole_word("stat", *POOLS)
        return (
            rf"(?:(?P<stat>{stat}) ?|(?<![\da-z.+-]))(?P<number>\d{{1,6}})(?!\d| ?(?:%|{pool}))"
            rf"(?: ?{c}|(?![a-z]))(?(stat)|(?: ?(?P<stat_after>{stat})(?! ?\d|[ก-๛]))?)"
            rf"(?: (?P<cost>\d{{1,6}}) ?{whole_word('option', 'sp')})?"
        )

    def price_patterns(self) -> Mapping[str, str]:
        return {pool: whole_word("stat", pool) for pool in POOLS}

    def way_text(self, t: Language, check: Check, way: Way) -> str:
        cost = "" if _has_one_cost(check) else f" ({way.task.sp} SP)"
        return wording.difficulty(way.task) + cost

    def set_difficulty(self, way: Way, difficulty: int, options: Mapping[str, int]) -> None:
        way.task = replace(way.task, difficulty=difficulty)
        check_task(way.task)

    def terms(self, t: Language, check: Check) -> list[str]:
        task = check.ways[0].task
        return [
            wording.cost(t, task.sp) if _has_one_cost(check) else "",
            *(t("status.task.chance", percent=each) for each in task.chances),
            t("status.task.solo") if task.solo else "",
        ]

    def held(self, scene: Scene) -> Mapping[int, int]:
        return {each.who: each.check for each in scene.held}

    def button(self, t: Language, check: Check) -> str:
        tasks = dict.fromkeys(wording.difficulty(way.task) for way in check.ways)
        return t("status.button.try", task=" / ".join(tasks))


def _has_one_cost(check: Check) -> bool:
    return len({way.task.sp for way in check.ways}) == 1
