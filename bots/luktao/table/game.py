"""The part of a table that undo restores. Each system supplies its own sheet and scene."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

SheetT = TypeVar("SheetT")
SceneT = TypeVar("SceneT")


class Character(Struct, Generic[SheetT], omit_defaults=True):
    id: int
    name: str
    sheet: SheetT
    owner: str = ""
    """Empty for an NPC, and for an imported character that nobody has claimed."""
    npc: bool = False
    scene: str = ""
    kind: str = ""
    """The name shared by NPCs made together: โจร for โจร1 to โจร3."""
    hidden: bool = False
    """Made in private, and not yet brought on."""
    veiled: bool = False
    """Its sheet is for the GM's eyes only, even once it is brought on."""
    played: bool = False
    """Has rolled or tried a check, so changes need the GM."""
    approved: bool = False
    """The GM has let its sheet stand over budget."""


class Request(Struct, omit_defaults=True):
    """A player's command that waits for the GM, to be run again when approved."""

    id: int
    user: str
    character: int
    command: str
    text: str
    body: str = ""
    message_id: str = ""


class Game(Struct, Generic[SheetT, SceneT], omit_defaults=True):
    chosen: bool = False
    """A sheet or the GM has settled which system this is."""
    characters: dict[int, Character[SheetT]] = {}
    scenes: dict[str, SceneT] = {}
    parked: dict[str, SceneT] = {}
    """Imported scenes that have no topic here yet, by title."""
    requests: list[Request] = []
    serial: int = 0

    def next_id(self) -> int:
        self.serial += 1
        return self.serial


AnyCharacter = Character[Any]
