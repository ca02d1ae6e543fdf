"""A game's own part of a check. Labels, whom it is for, picking one and closing it are shared."""

from collections.abc import Mapping
from typing import Any

from luktao.text.catalog import Language
from luktao_rules.scene import AnyCheck


class CheckRules:
    """The defaults are for a game whose difficulty is a total that dice must reach."""

    opened = ""
    """The message that announces a check. `placeholder` names its only placeholder."""
    placeholder = "target"

    def difficulty_pattern(self) -> str:
        """Has the group `number`, and may have `stat`, `stat_after` and `cost`."""
        return r"(?<![\da-z.+-])(?P<number>\d{1,6})(?![\da-z%])"

    def stakes_pattern(self) -> str:
        """Words of a check's narration that the game reads, and so are no part of its label."""
        return "(?!)"

    def price_patterns(self) -> Mapping[str, str]:
        """What a failure may cost, each with a pattern for its word."""
        return {}

    def price_text(self, t: Language, what: str, amount: int, /) -> str:
        return f"{amount} {what.upper()}"

    def way_text(self, t: Language, check: AnyCheck, way: Any, /) -> str:
        return str(way.target)

    def set_difficulty(self, way: Any, difficulty: int, options: Mapping[str, int], /) -> None:
        way.target = difficulty

    def terms(self, t: Language, check: AnyCheck, /) -> list[str]:
        """Wording for the terms that all of a check's ways share, such as its cost."""
        return []

    def button(self, t: Language, check: AnyCheck, /) -> str:
        """The label of the button that tries a check, when no other is open."""
        return t("button.roll")

    def held(self, scene: Any, /) -> Mapping[int, int]:
        """For each character whose try fell short and waits for help, the id of its check."""
        return {}

    def takes_plain_dice(self, notation: str, options: Mapping[str, int], /) -> bool:
        """Whether someone with no sheet here meets a check by rolling this."""
        return False
