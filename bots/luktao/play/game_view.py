"""The game as the speaker may see it, which slots are read against."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from luktao.chat.events import Mention
from luktao.play.rulebook import Rulebook
from luktao.reading.commands import Command
from luktao.reading.effect_text import cure_in
from luktao.reading.messages import Candidate
from luktao.reading.slots import NothingToActOn
from luktao.table.figure import Figure
from luktao.table.game import Game, SceneT, SheetT
from luktao.table.view import View
from luktao.table.world import World
from luktao.text.catalog import Language, spellings
from luktao.text.fold import fold, name_key
from luktao_rules.scene import AnyCheck

if TYPE_CHECKING:
    from luktao.play.system import AnySystem, System


class GameView(View[SheetT, SceneT]):
    """A view that knows its game and its language. All reading starts from one."""

    rulebook: Rulebook[AnySystem]
    system: System[SheetT, SceneT]
    t: Language
    world: World
    remote: bool
    secretly: bool
    """A roll made now is for the speaker and the GM alone."""
    mentions: tuple[Mention, ...] | None
    """The message's mentions. None if it has no @ in it."""

    @property
    def scene(self) -> SceneT:
        return self._game.scenes.get(self.scene_id) or self.system.scene_type()

    @property
    def prepared(self) -> list[AnyCheck]:
        """The GM's prepared checks. In a group, one is found only by its whole label."""
        return self._game.prepared.checks if self._game.prepared and self.is_gm else []

    def has_fallen(self, figure: Figure) -> bool:
        """Everyone may know this, even of a veiled sheet."""
        return self.system.has_fallen(self._game.characters[figure.id])

    def fight_of(self, who: int) -> str | None:
        """The scene in whose fight a character is standing."""
        scenes = self._game.scenes.items()
        return next((key for key, each in scenes if each.fight and each.fight.stands(who)), None)

    @property
    def in_scene(self) -> list[Figure]:
        here = (each for each in self.figures if each.scene == self.scene_id)
        return [each for each in here if not (each.hidden or each.in_wings or each.retired)]

    @property
    def own(self) -> Figure | None:
        """The speaker's character in use, unless a button or `/as` has chosen another."""
        return self.figure(self.actor) or next(iter(self.active_of(self.user)), None)

    @property
    def playable(self) -> list[Figure]:
        """Whom the speaker may be acting as, the likeliest first. The GM is likeliest a foe."""
        if actor := self.figure(self.actor):
            return [actor]
        npcs = [each for each in self.in_scene if not each.owner] if self.is_gm else []
        return sorted(npcs, key=lambda each: each.ally) + self.active_of(self.user)

    def active_of(self, user: str) -> list[Figure]:
        return [each for each in self.owned_by(user) if not each.retired]

    def owned_by(self, user: str) -> list[Figure]:
        """A user's characters: the one in use first, and the retired last."""
        if (member := self.table.members.get(user)) is None:
            return []
        owned: list[Figure] = [e for e in self._game.characters.values() if e.owner == user]
        return (
            sorted(owned, key=lambda e: (e.retired, e.id != member.character))
            if owned[1:]
            else owned
        )

    @property
    def own_saved(self) -> dict[str, str]:
        member = self.table.members.get(self.user)
        return member.saved if member else {}

    @property
    def shared_saved(self) -> dict[str, str]:
        """What the GMs have saved in the group. The first GM's prevail."""
        gms = filter(None, map(self.table.members.get, reversed(self.table.gms)))
        return {name: gm.saved[name] for gm in gms for name in gm.saved_in_group}

    @property
    def saved(self) -> dict[str, str]:
        """The rolls, lists and tables that the speaker can name. Their own come first."""
        own, shared = self.own_saved, self.shared_saved
        taken = set(map(name_key, own)) if shared else ()
        return own | {name: each for name, each in shared.items() if name_key(name) not in taken}

    @property
    def listed_saved(self) -> list[str]:
        """The saved names that may be shown here. One saved in private is not, in the group."""
        member = self.table.members.get(self.user)
        unlisted = member.saved_in_private if member and not self.alone else ()
        return [name for name in self.saved if name not in unlisted]

    def plays(self, figure: Figure) -> bool:
        """Whether it is the speaker's to move. Any GM plays one that has no player."""
        return figure.owner == self.user if figure.owner else self.is_gm

    def answers_for(self, awaited: Iterable[int]) -> list[Figure]:
        """Those of these characters whose move the speaker is making."""
        figures = map(self.__getitem__, awaited)
        return [e for e in figures if (e.id == self.actor if self.actor else self.plays(e))]

    @property
    def changeable(self) -> list[Figure]:
        """The GM may change anyone, and a player their own."""
        return self.figures if self.is_gm else self.owned_by(self.user)

    def is_away(self, user: str) -> bool:
        member = self.table.members.get(user)
        return member is not None and (member.gone or member.away_until > self.world.now)

    @property
    def is_playing(self) -> bool:
        fight = self.scene.fight
        return self.alone or bool(fight and any(e.id in fight.fighters for e in self.playable))

    @property
    def has_the_only_turn(self) -> bool:
        units = self.scene.fight.yet_to_act() if self.scene.fight else []
        return len(units) == 1 and self.plays(self[units[0][0]])

    def is_for_the_game(self, word: str, text: str) -> bool:
        """Whether a command's word stands alone or before an NPC's name, unlike an emote's."""
        if self.is_everyday(word) or not self.figures:
            return False
        typed, npcs = name_key(text), (each for each in self.figures if each.npc)
        if self.is_gm and not self.own and any(name_key(e.name) in typed for e in self.figures):
            return True
        return not typed or any(typed.startswith(name_key(e.kind or e.name)) for e in npcs)

    def is_everyday(self, word: str) -> bool:
        return word in self.rulebook.everyday

    def command(self, word: str) -> Command | None:
        return self.rulebook.commands[self.system.name].get(word)

    def implied_command(self, said: str) -> Candidate | None:
        return self.system.implied_command(self, said) or self._implied_cure(said)

    def _implied_cure(self, said: str) -> Candidate | None:
        """From a player, the same words may name a skill or an item."""
        bearers = self.in_scene if self.is_gm else []
        sheets = ((each, sheet) for each in bearers if (sheet := self.sheet(each)))
        borne = [(effect.name, each) for each, it in sheets for effect in self.system.effects(it)]
        if not (cure := cure_in(said, {name for name, _ in borne})):
            return None
        name, whom = cure
        if whom and not any(name_key(whom) in name_key(each.name) for _, each in borne):
            return None
        return Candidate("effect", f"{whom} {name} {self.t.word('effect', 'off')}")

    def invites(self, word: str) -> bool:
        if word == "check":
            return self.is_gm
        if word in ("try", "assist", "roll"):
            return bool(self.scene.checks)
        is_a_move = word in ("attack", "defend", "moves") and self.is_playing
        return bool(self.scene.fight) and (is_a_move or word == "turn")

    def names_own_character(self, prose: str) -> bool:
        """Prose leaves out titles and trades, so any word of the name will do."""
        name = self.own.name if self.own else ""
        words = [e for e in name.split() if not e.islower() and e != "The"] or name.split()
        titles = spellings("things", "titles")
        called = {fold(word).removeprefix(title) for word in words for title in ("", *titles)}
        ways = "|".join(re.escape(e) for e in called if len(e) > 2 or e == fold(name))
        return bool(ways and re.search(rf"(?<!\S)(?:{ways})(?![a-z])", fold(prose)))

    def must_answer_with(self, word: str) -> bool:
        return (
            word == "defend" and self.is_playing and self.system.combat.is_mid_exchange(self.scene)
        )

    def may_use(self, command: Command) -> bool:
        return self.is_gm or not (command.gm and self.table.gm)

    def forms(self, word: str, text: str) -> tuple[GameView[Any, Any], Sequence[Command]]:
        view, rulebook = self, self.rulebook
        if word in rulebook.pick_game and not self.is_chosen:
            likeliest = rulebook.claimant(text, self.system), *rulebook.systems.values()
            system = next(each for each in likeliest if word in rulebook.forms[each.name])
            view = self if system is self.system else self.but(system=system, _game=Game())
        if forms := rulebook.forms[view.system.name].get(word):
            return view, forms
        advice = self.system.instead_of.get(word, "system.other_command")
        raise NothingToActOn(advice, system=self.t(f"{self.system.name}.title"))


AnyView = GameView[Any, Any]
