"""A character, apart from its sheet."""

from msgspec import Struct


class Figure(Struct, kw_only=True, omit_defaults=True):
    """What anyone who knows of a character may see. `View.sheet` guards the rest."""

    id: int
    name: str
    owner: str = ""
    """Empty for an NPC, and for an imported character that nobody has claimed."""
    npc: bool = False
    scene: str = ""
    kind: str = ""
    """The name shared by NPCs made together: โจร for โจร1 to โจร3."""
    in_wings: bool = False
    """An NPC that is in no scene, and is kept to be used again."""
    new_on_stage: bool = False
    """An NPC that has been brought on since its scene's last fight began."""
    ally: bool = False
    """An NPC on the players' side."""
    hidden: bool = False
    """Made in private, and not yet brought on."""
    veiled: bool = False
    """Its sheet is for the GM's eyes only, even once it is brought on."""
    retired: bool = False
    """A player's character that is out of play, and keeps its sheet."""
    serves: int = 0
    """For a sidekick, the character whom it follows out of play or to another player."""
    played: bool = False
    """Has rolled or tried a check, so changes need the GM."""
    claimed: bool = False
    """Came in an import or was handed on, so that its player may not be the one who made it."""
    approved: bool = False
    """The GM has let its sheet stand over budget."""
    revision: int = 0
    """Changes whenever its sheet is rewritten, so that an approval is of one version."""

    @property
    def is_foe(self) -> bool:
        return self.npc and not self.ally
