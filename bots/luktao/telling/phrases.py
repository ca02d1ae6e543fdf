"""Builds the values of facts, so that each piece of text keeps whose it is."""

from collections.abc import Callable, Iterable

from luktao.table.facts import About, Phrase, Piece, Text, Value
from luktao.table.figure import Figure

Wordable = Text | Figure


def about(figure: Figure, text: str) -> About:
    """Something of a character's that play shows to everyone."""
    return About(text, figure.id, figure.owner)


def from_sheet(figure: Figure, text: str) -> About:
    """Something that only those who may see the character's sheet will read."""
    return About(text, figure.id, figure.owner, figure.veiled)


def as_text(part: Wordable) -> Text:
    return about(part, part.name) if isinstance(part, Figure) else part


def joined(separator: str, parts: Iterable[Wordable]) -> Text:
    """Empty parts are left out."""
    pieces: list[Piece] = []
    for part in filter(None, map(as_text, parts)):
        pieces += [separator] if pieces and separator else []
        pieces += part.pieces if isinstance(part, Phrase) else [part]
    return Phrase(tuple(pieces)) if len(pieces) > 1 else next(iter(pieces), "")


def phrase(*parts: Wordable) -> Text:
    return joined("", parts)


def inside(wording: Callable[[str], str], part: Wordable) -> Text:
    """`wording(part)`, as a phrase in which `part` keeps whose it is."""
    before, _, after = wording("\0").partition("\0")
    return phrase(before, part, after)


def listed(names: Iterable[Wordable], separator: str = ", ", most: int = 12) -> Text:
    """Each once, and no more than fit a line or two of a phone."""
    unique = list(dict.fromkeys(map(as_text, names)))
    more = f"{separator.lstrip(',')}…" if unique[most:] else ""
    return phrase(joined(separator, unique[:most]), more)


def shown(value: Value | Figure, *, secrets: bool = False) -> str:
    """What is veiled is left out, unless the reader may see `secrets`."""
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, Figure):
        return value.name
    if isinstance(value, Phrase):
        return "".join(shown(each, secrets=secrets) for each in value.pieces)
    return "" if isinstance(value, About) and value.veiled and not secrets else value.text
