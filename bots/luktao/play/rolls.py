"""Rolls dice expressions, and tells how each came out."""

import re
from collections.abc import Iterator, Sequence

from luktao.play import cast
from luktao.play.context import AnyContext
from luktao.table.facts import Text, Words
from luktao.telling.phrases import joined, phrase
from luktao.text.catalog import Language
from luktao.text.fold import one_line
from luktao_rules.dice import percentile
from luktao_rules.dice.expression import AGAINST_SKILL, Dice, Expression, could_be_a_face
from luktao_rules.dice.limits import LONGEST_LABEL
from luktao_rules.dice.roll import Result, roll
from luktao_rules.dice.show import working

COMMON_DICE = ("1d6", "2d6", "3d6", "1d20", "d%")
_ROOM_FOR_DICE = 400
_MESSAGES = {None: "roll.result", True: "roll.success", False: "roll.failure"}
_REMARKED = {None: "roll.remarked", True: "roll.remarked_success", False: "roll.remarked_failure"}
_TERM_LABEL = re.compile(r"(?<=\[)([^\]]*)")


def roll_and_tell(ctx: AnyContext, rolls: Sequence[Expression], says: str = "") -> list[Result]:
    """Roll the expressions and tell of them, all under one roll number."""
    results = [result for each in rolls for result in roll(each, ctx.die)]
    ctx.tell_heading("roll.header", name=ctx.system.rolls_for(ctx) or cast.speaker_name(ctx))
    ctx.narrate(says)
    for at, result in enumerate(results):
        tell_result(ctx, result, _ROOM_FOR_DICE // len(results), _rival(results, at))
    ctx.system.after_dice(ctx, results, says)
    for note in dict.fromkeys([note for each in rolls for note in each.notes]):
        ctx.say(note.code, detail=note.detail)
    return results


def tell_result(
    ctx: AnyContext, result: Result, room: int = _ROOM_FOR_DICE, rival: Result | None = None
) -> None:
    notation, faces = _notation(result.expression), working(result, room)
    comparison = result.expression.comparison
    success = None if comparison and comparison.sign == AGAINST_SKILL else result.success
    if remark := " ".join(_remarks(ctx.t, result, rival)):
        ctx.tell_throw(_REMARKED[success], notation, faces, result.total, remark=remark)
    else:
        ctx.tell_throw(_MESSAGES[success], notation, faces, result.total)


def _rival(results: list[Result], at: int) -> Result | None:
    return results[1 - at] if len(results) == 2 and results[1].expression.opposes else None


def _notation(expression: Expression) -> Text:
    """Labels are their author's words, which unsending erases."""
    text: Text
    text, *rest = parts = _TERM_LABEL.split(expression.text)
    if rest:
        text = phrase(*(Words(each) if at % 2 else each for at, each in enumerate(parts)))
    if not expression.label:
        return text
    return joined(" ", [Words(one_line(expression.label, LONGEST_LABEL)), text])


def _remarks(t: Language, result: Result, rival: Result | None) -> Iterator[str]:
    term, comparison = result.expression.term, result.expression.comparison
    if any(each.dice.success for each in result.throws):
        yield t("roll.verdict.successes", count=result.total)
    if comparison and comparison.sign == AGAINST_SKILL:
        yield t(f"roll.level.{percentile.level(result.total, comparison.target)}")
    elif comparison:
        if isinstance(term, Dice) and term.is_plain and could_be_a_face(term, comparison.target):
            passing = sum(map(comparison.holds, result.throws[0].faces))
            yield t("roll.verdict.each", comparison=comparison.text, dice=passing)
    elif rival and result.total >= rival.total:
        yield t("roll.verdict.wins" if result.total > rival.total else "roll.verdict.draws")
    if (natural := result.natural) in (1, 20):
        yield t("roll.verdict.natural_1" if natural == 1 else "roll.verdict.natural_20")
