"""How a chance is written."""

from fractions import Fraction

from luktao.text.catalog import Language

_SMALLEST_SHOWN = Fraction(1, 10_000)


def percent(chance: Fraction, t: Language) -> str:
    if chance == 0:
        return t("odds.impossible")
    if chance == 1:
        return t("odds.certain")
    if chance < _SMALLEST_SHOWN:
        return t("odds.tiny")
    if 1 - chance < _SMALLEST_SHOWN:
        return t("odds.nearly_certain")
    hundredths = int(chance / _SMALLEST_SHOWN + Fraction(1, 2))
    return f"{hundredths // 100}.{hundredths % 100:02}%"
