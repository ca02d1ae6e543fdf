"""The dice that `/odds` charts."""

from typing import Annotated

from luktao.play.game_view import AnyView
from luktao.reading.scanner import split_at
from luktao.reading.slots import Slot
from luktao.reading.typed import Typed
from luktao.slots.dice import asked_for, holds_dice
from luktao.slots.rolls import names_for, rolls_in
from luktao.text.fold import name_key, one_line
from luktao_rules.dice.expression import Expression, dice_in
from luktao_rules.refusal import Refusal


def _to_chart(typed: Typed[AnyView]) -> Expression | None:
    if not (request := asked_for(typed, words_first=holds_dice(typed.text))):
        return None
    first, *more = request.rolls
    if not first.comparison and any(each.isdecimal() for each in request.words.split()):
        raise Refusal("odds.unread", text=one_line(request.words, 40))
    typed.accept()
    typed.found["more"] = more or None
    return first


def _unless_for_the_game(typed: Typed[AnyView]) -> Expression | None:
    if _has_a_rated_ability(typed):
        return None
    return _to_chart(typed) if holds_dice(typed.text) or not _is_for_the_game(typed) else None


def _has_a_rated_ability(typed: Typed[AnyView]) -> bool:
    """`Forger(4d8)` names an ability on a sheet, and is no dice to chart."""
    view, text = typed.view, name_key(typed.text).replace("[", "(")
    sheets = filter(None, map(view.sheet, view.figures if view.system.claims(typed.text) else ()))
    return any(
        f"{name_key(e.name)}(" in text for each in sheets for e in view.system.abilities(each)
    )


def _is_for_the_game(typed: Typed[AnyView]) -> bool:
    """A game may have more to say about `3`, `3 dice tn 10` or `4 vs 3` than their totals."""
    try:
        request = rolls_in(typed.text, names_for(typed.view), words_first=False)
    except Refusal:
        return _has_a_games_word(typed.text)
    if not request or not all(map(_is_a_number_of_d6, request.rolls)):
        return False
    first = request.rolls[0]
    is_bare = not first.comparison and (request.words or not first.has_dice)
    return bool(is_bare) or _has_a_games_word(typed.text)


def _has_a_games_word(text: str) -> bool:
    return any(split_at(text, word)[1:] for word in ("vs", "tn", "and"))


def _is_a_number_of_d6(roll: Expression) -> bool:
    return not roll.label and all(each.is_plain and each.sides == 6 for each in dice_in(roll.term))


DiceToChart = Annotated[Expression, Slot(parse=_unless_for_the_game)]
AnyDiceToChart = Annotated[Expression, Slot(parse=_to_chart)]
