"""What it takes to put a game back: only the characters, scenes and other parts that changed."""

from msgspec import Raw, Struct

from luktao.table.codec import decode, encode

Parts = dict[str, Raw]
"""Pieces of a stored game, by paths such as `characters/3`, `scenes/` and `requests`."""

CHARACTERS, SCENES, REQUESTS = "characters", "scenes", "requests"
ABSENT = Raw(b"null")


class UndoStep(Struct, omit_defaults=True):
    system: str
    before: Parts
    command: str = ""
    user: str = ""
    rolls: list[int] = []
    settled: bool = False
    """Dice fell or something was decided, so only the GM may take it back."""
    secret: bool = False


def parts_of(game: Raw) -> Parts:
    parts = decode(game, Parts)
    for group in (CHARACTERS, SCENES):
        if group in parts:
            members = decode(parts.pop(group), Parts)
            parts |= {f"{group}/{key}": each for key, each in members.items()}
    return parts


def difference(before: Raw, after: Raw) -> Parts:
    """Each part that differs, as it was before. The serial is left out: it never goes back."""
    old, new = parts_of(before), parts_of(after)
    paths = (path for path in old | new if path != "serial" and old.get(path) != new.get(path))
    return {path: old.get(path, ABSENT) for path in paths}


def put_back(game: Raw, before: Parts) -> Raw:
    groups: dict[str, Parts] = {CHARACTERS: {}, SCENES: {}}
    rest: Parts = {}
    for path, part in (parts_of(game) | before).items():
        group, _, key = path.partition("/")
        if part != ABSENT:
            groups.get(group, rest)[key if group in groups else path] = part
    groups[CHARACTERS] = dict(sorted(groups[CHARACTERS].items(), key=lambda each: int(each[0])))
    return Raw(encode(rest | groups))


def characters_in(parts: Parts) -> dict[int, Raw]:
    """By id, those that existed."""
    paths = ((path.partition("/"), part) for path, part in parts.items() if part != ABSENT)
    return {int(key): part for (group, _, key), part in paths if group == CHARACTERS}
