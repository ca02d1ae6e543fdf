"""What it takes to put a game back: only the characters, scenes and other parts that changed."""

from collections.abc import Iterable

from msgspec import Raw, Struct

from luktao.table.codec import decode, encode

Parts = dict[str, Raw]
"""Pieces of a stored game, by paths such as `characters/3`, `scenes/` and `requests`."""

CHARACTERS, SCENES, REQUESTS = "characters", "scenes", "requests"
PREPARED, ASKS = "prepared", "asks"
ABSENT = Raw(b"null")
PRIVATE_MARK = "s"
DICELESS_NUMBER = rf"[0-9]{{1,10}}\.[0-9]{{1,9}}{PRIVATE_MARK}?"
_GROUPS = CHARACTERS, SCENES, ASKS
"""The fields of a game that are split further: each character, scene and ask is a part."""
_SERIALS = "serial", "secret_serial"


class UndoStep(Struct, omit_defaults=True):
    system: str
    before: Parts
    command: str = ""
    user: str = ""
    rolls: list[int] = []
    settled: bool = False
    """Dice fell or something was decided, so only the GM may take it back."""
    secret: bool = False
    hidden: bool = False
    """It changed only what players cannot see, so their own undo passes over it."""
    number: str = ""
    """The number of its journal entries, such as 12.1, if it rolled nothing."""
    about: list[int] = []
    """The characters that its entries name."""

    @property
    def label(self) -> str:
        return self.number or "".join(map(str, self.rolls[:1]))

    @property
    def is_private(self) -> bool:
        return self.number.endswith(PRIVATE_MARK)


def parts_of(game: Raw) -> Parts:
    parts = decode(game, Parts)
    for group in _GROUPS:
        if group in parts:
            members = decode(parts.pop(group), Parts)
            parts |= {f"{group}/{key}": each for key, each in members.items()}
    return parts


def difference(before: Raw, after: Raw) -> Parts:
    """Each part that differs, as it was before. The serials are left out: they never go back."""
    old, new = parts_of(before), parts_of(after)
    paths = (path for path in old | new if path not in _SERIALS and old.get(path) != new.get(path))
    return {path: old.get(path, ABSENT) for path in paths}


def put_back(game: Raw, before: Parts) -> Raw:
    groups: dict[str, Parts] = {group: {} for group in _GROUPS}
    rest: Parts = {}
    now = parts_of(game)
    for path, part in (now | before).items():
        group, _, key = path.partition("/")
        if part != ABSENT:
            groups.get(group, rest)[key if group in groups else path] = part
    order = [key for key in groups[CHARACTERS] if f"{CHARACTERS}/{key}" in now]
    for key in sorted(groups[CHARACTERS].keys() - order, key=int):
        order.insert(_place_of(int(key), map(int, order)), key)
    groups[CHARACTERS] = {key: groups[CHARACTERS][key] for key in order}
    return Raw(encode(rest | groups))


def _place_of(who: int, others: Iterable[int]) -> int:
    """After the last lower id. Sorting would move NPCs that were hidden, whose ids are high."""
    earlier = (at for at, each in enumerate(others, 1) if each < who)
    return max(earlier, default=0)


def characters_in(parts: Parts) -> dict[int, Raw]:
    """The stored characters among some parts, by id. Absent ones are left out."""
    paths = ((path.partition("/"), part) for path, part in parts.items() if part != ABSENT)
    return {int(key): part for (group, _, key), part in paths if group == CHARACTERS}
