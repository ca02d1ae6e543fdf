"""Format 1's journal and story, whose entries were lines of text, and how they become facts."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from luktao.table import facts
from luktao.table.facts import About, Entry, Fact, Phrase, Piece, Roll, Value, Words
from luktao.table.figure import Figure

_RENAMED_VALUES = {("risus.auto.set", "cliche"): "order", ("status.auto.set", "skill"): "order"}
_TYPED_VALUES = ("title", "picked")


class OldEntry(Struct):
    at: int
    lines: list[tuple[str, dict[str, str | int]]]
    command: str = ""
    user: str = ""
    scene: str = ""
    rolls: list[int] = []
    dice: dict[int, list[int]] = {}
    undone: list[int] = []
    secret: bool = False
    message_id: str = ""


class EntryUpgrader:
    """Format 1 kept no ids, so characters and people are found by their present names."""

    def __init__(self, figures: Iterable[Figure], people: Mapping[str, str]) -> None:
        self._meanings: dict[str, list[About]] = {}
        named = [About(each.name, each.id, each.owner) for each in figures]
        self._hidden = {each.id for each in figures if each.hidden}
        for each in named + [About(name, user=user) for user, name in people.items()]:
            if any(map(str.isalpha, each.text)):
                self._meanings.setdefault(each.text, []).append(each)
        names = "|".join(map(re.escape, sorted(self._meanings, key=len, reverse=True))) or "(?!)"
        self._name = re.compile(rf"(?<![^\s,+(])({names})(?![^\s,+)':])")

    def __call__(self, old: OldEntry) -> Entry:
        rolls = [Roll(number, old.dice if len(old.rolls) == 1 else {}) for number in old.rolls]
        revealed = [v.get("number") for message, v in old.lines if message == "secret.revealed"]
        return Entry(
            old.at,
            [self._fact(old, *line) for line in old.lines],
            old.command,
            old.user,
            old.scene,
            "author_and_gm" if old.secret else "table",
            [*rolls, Roll(0, old.dice)] if old.dice and len(rolls) != 1 else rolls,
            undone=old.undone,
            reveals=next((each for each in revealed if isinstance(each, int)), 0),
            message_id=old.message_id,
        )

    def _fact(self, old: OldEntry, message: str, stored: dict[str, str | int]) -> Fact:
        name, player, words = (str(stored.get(key, "")) for key in ("name", "player", "words"))
        match message:
            case "reply.echo":
                return facts.Narration(words)
            case "story.post":
                return facts.Post(words, player or name, player and name, bool(stored.get("gm")))
            case "episode.began" | "episode.began_named":
                return facts.Chapter(str(stored.get("title", "")))
        values = {
            _RENAMED_VALUES.get((message, key), key): self._value(old, key, each)
            for key, each in stored.items()
        }
        number, total = stored.get("number"), stored.get("total")
        if isinstance(number, int):
            del values["number"]
            return (facts.LoneDie if "face" in values else facts.Heading)(message, values, number)
        if "faces" in values and isinstance(total, int):
            del values["total"]
            return facts.Throw(message, values, total)
        is_clockwork = message in ("deadline.passed", "away.missed_twice")
        return (facts.Clockwork if is_clockwork else facts.Told)(message, values)

    def _value(self, old: OldEntry, key: str, value: str | int) -> Value:
        if isinstance(value, int) or key == "faces":
            return value
        if key in _TYPED_VALUES:
            return Words(value)
        pieces: list[Piece] = []
        for position, text in enumerate(self._name.split(value)):
            if position % 2:
                pieces.append(self._meaning(old, text))
            elif text:
                # What was rolled names the roller's clichés and saved rolls.
                pieces.append(About(text, user=old.user) if key == "dice" and old.user else text)
        return pieces[0] if len(pieces) == 1 else Phrase(tuple(pieces))

    def _meaning(self, old: OldEntry, name: str) -> Piece:
        """Of several with one name, the author's own. A hidden NPC is only in secret entries."""
        able = [e for e in self._meanings[name] if old.secret or e.character not in self._hidden]
        own = [each for each in able if old.user and each.user == old.user]
        return (own or able)[0] if able else name
