"""Takes the mentions of the bot out of a message."""

from collections.abc import Sequence

_ASKS_FOR_HELP = "/help"


def unaddressed(pieces: Sequence[str]) -> str:
    """Joins the text that stood around the mentions. A mention alone becomes `/help`."""
    text, *later = pieces
    for piece in later:
        before, after = text.rstrip(" "), piece.lstrip(" ,:")
        text = f"{before} {after}" if before[-1:].strip() and after[:1].strip() else before + after
    return (text.strip() or _ASKS_FOR_HELP) if later else text
