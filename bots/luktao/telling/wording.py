"""Words facts: in full, or as the gist of several on one line."""

from collections.abc import Iterable

from luktao.table.facts import Chapter, Fact, Heading, LoneDie, Narration, Post, Throw
from luktao.telling.phrases import shown
from luktao.text.catalog import Language

_MOST_PARTS = 8


def word(t: Language, fact: Fact, *, secrets: bool = False) -> str:
    match fact:
        case Narration(words):
            return t("reply.echo", words=words)
        case Chapter(title):
            return t("episode.began_named" if title else "episode.began", title=title)
        case Post():
            return fact.words
    values: dict[str, object] = {
        key: each if isinstance(each, int) else shown(each, secrets=secrets)
        for key, each in fact.values.items()
    }
    if isinstance(fact, Heading | LoneDie):
        values["number"] = fact.number
    elif isinstance(fact, Throw):
        values["total"] = fact.total
    return t(fact.message, **values)


def word_if_able(t: Language, fact: Fact) -> str:
    """Word a stored fact that a view has filtered. Empty for a malformed one, from an import."""
    try:
        return word(t, fact, secrets=True)
    except (KeyError, ValueError):
        return ""


def worded(t: Language, facts: Iterable[Fact]) -> list[str]:
    return [text for fact in facts if (text := word_if_able(t, fact))]


def gist(t: Language, facts: list[Fact], most: int) -> str:
    """Facts on one line. To fit, it cuts narration, then the middle, and never the outcome."""
    text = _in_a_row(worded(t, facts))
    if len(text) <= most:
        return text
    parts = worded(t, (fact for fact in facts if not isinstance(fact, Narration)))
    if len(text := _in_a_row(parts)) <= most:
        return text
    for kept in range(min(len(parts) - 2, _MOST_PARTS), 0, -1):
        if len(text := _in_a_row([parts[0], "…", *parts[-kept:]])) <= most:
            return text
    text, half = _in_a_row(parts), (most - len(" … ")) // 2
    return f"{text[:half]} … {text[-half:]}"


def _in_a_row(parts: list[str]) -> str:
    return " ".join(" · ".join(parts).replace("\n", " · ").split())


def facts_of_roll(facts: list[Fact], number: int) -> list[Fact]:
    """A step can hold several rolls. Each runs from its heading to the verdict after its dice."""
    numbers = [fact.number if isinstance(fact, Heading | LoneDie) else None for fact in facts]
    if number not in numbers:
        return facts
    start = numbers.index(number)
    if isinstance(facts[start], LoneDie):
        return facts[: start + 1]
    later = (at for at in range(start, len(numbers)) if numbers[at] not in (None, number))
    facts = facts[start : next(later, None)]
    throws = [at for at, fact in enumerate(facts) if isinstance(fact, Throw)]
    return facts[: throws[-1] + 2] if throws else facts


def outcomes(facts: list[Fact]) -> list[Fact]:
    """The facts without their dice if several sides rolled, since the verdict then says enough."""
    others = [fact for fact in facts if not isinstance(fact, Throw)]
    return others if len(facts) - len(others) > 1 and facts[-1] in others else facts
