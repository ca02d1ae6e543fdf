"""How an effect reads."""

from luktao.telling import times
from luktao.text.catalog import Language
from luktao_rules.effects import WHOLE_HIT, Effect

MARK = "🌀"


def modifiers(t: Language, effect: Effect) -> str:
    words = [f"{value}{amount:+}" for value, amount in effect.changes.items()]
    if effect.guard == WHOLE_HIT:
        words.append(t("effect.avoids"))
    elif effect.guard:
        message = "effect.lessens_one" if effect.ends == "hit" else "effect.lessens"
        words.append(t(message, amount=effect.guard))
    return " ".join(words)


def in_short(t: Language, effect: Effect) -> str:
    if effect.name and effect.ends == "hit":
        return f"{effect.name} ({modifiers(t, effect)})"
    return f"{effect.name} {modifiers(t, effect)}".strip()


def length(t: Language, effect: Effect, zone: str = "") -> str:
    """How long an effect lasts. With a `zone`, a timed one is running, and its end is shown."""
    if effect.ends == "rounds":
        return t("effect.rounds", count=effect.left)
    if effect.ends == "time" and zone:
        return t("effect.until", when=times.moment(effect.left * times.MINUTE, zone, t))
    if effect.ends == "time":
        return times.span(effect.left * times.MINUTE, t)
    return t(f"effect.for.{effect.ends}") if effect.ends in ("fight", "episode") else ""


def in_full(t: Language, effect: Effect, zone: str = "") -> str:
    ends = length(t, effect, zone)
    return f"{in_short(t, effect)} ({ends})".strip() if ends else in_short(t, effect)
