"""What a scene holds in any game: perhaps a fight, and some checks."""

from typing import Annotated, Any, Generic, Protocol, TypeVar

from msgspec import Meta, Struct


class Way(Struct, kw_only=True, omit_defaults=True):
    """One way to meet a check. Each game adds its difficulty."""

    who: list[int] = []
    ability: str = ""
    """It is for these characters, and for whoever uses this. With neither, for all the rest."""

    @property
    def is_general(self) -> bool:
        return not (self.who or self.ability)


class Target(Way, kw_only=True):
    """For a game in which dice must reach a total."""

    target: int


WayT = TypeVar("WayT", bound=Way)


class Check(Struct, Generic[WayT], kw_only=True, omit_defaults=True):
    """Something that the GM has set for characters to try."""

    id: int
    ways: Annotated[list[WayT], Meta(min_length=1)]
    named: list[int] = []
    """If there are any, it is for them alone."""
    judged: list[int] = []
    label: str = ""
    had_company: bool = False
    """Another has been open beside it, so that results need its label."""
    price: dict[str, Annotated[int, Meta(ge=0)]] = {}
    """What a failure costs, by the game's word for it."""
    opened: int = 0
    """In hours of Unix time. 0 if that is not known."""
    everyone: bool = False
    """While it is only prepared: it is to name all who are there when it opens."""
    author: str = ""
    message_id: str = ""
    """Whose words the label is, and where they were said."""

    def ways_for(self, who: int, ability: str = "") -> list[WayT]:
        own = [way for way in self.ways if who in way.who or (ability and way.ability == ability)]
        return own or [way for way in self.ways if way.is_general]

    def is_open_to(self, who: int) -> bool:
        return who not in self.judged and (not self.named or who in self.named)


AnyCheck = Check[Any]


def target_of(check: Check[Target], who: int, ability: str = "") -> int | None:
    """The lowest target that applies to a character, if any does."""
    return min((way.target for way in check.ways_for(who, ability)), default=None)


FightT = TypeVar("FightT")


class Scene(Struct, Generic[FightT], omit_defaults=True):
    """For a game that keeps nothing more."""

    fight: FightT | None = None
    checks: list[Check[Target]] = []


class AnyScene(Protocol):
    fight: Any
    """A `turns.Fight`, or None."""
    checks: list[AnyCheck]
    """The open ones, oldest first."""
