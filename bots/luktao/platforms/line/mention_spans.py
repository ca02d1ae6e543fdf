"""Where a message's mentions stand. LINE does not say whether it counts an emoji as one or two."""

from luktao.chat.lengths import utf16_slice, utf16_units
from luktao.platforms.log_once import LogOnce

IN_UNITS = "LINE counts a mention's place in UTF-16 units"
IN_CHARACTERS = "LINE counts a mention's place in characters"

_logged = LogOnce()


def in_utf16(text: str, index: int, length: int) -> tuple[int, int]:
    """The span in UTF-16 units. Where its @ stands shows which way LINE counted."""
    by_units, by_characters = utf16_slice(text, index, 1) == "@", text[index : index + 1] == "@"
    if by_characters and not by_units:
        _logged.note(IN_CHARACTERS)
        return utf16_units(text[:index]), utf16_units(text[index : index + length])
    if by_units and not by_characters:
        _logged.note(IN_UNITS)
    return index, length
