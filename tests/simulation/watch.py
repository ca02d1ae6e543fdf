"""Watches a game by post, and fails as soon as it is unfair to someone.

It reads the stored game to know who is awaited and what their sheets say. Times, notifications
and posts are its own record, and none of the bot's.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from luktao.chat.events import Tick
from luktao.play import waits
from luktao.play.context import Context
from luktao.play.wait import POST, TURN
from luktao.rulebook import RULEBOOK
from luktao.table.codec import decode_table
from luktao.table.logs import Logs
from luktao.table.world import World

HOUR, DAY = 3600, 24 * 3600
BANGKOK = 7 * HOUR
SLACK = 300
"""For a reply that the group's rate limit holds back."""


def past_quiet_hours(at):
    hour = (at + BANGKOK) % DAY / HOUR
    return at if 8 <= hour < 22 else at + (8 - hour) % 24 * HOUR


@dataclass
class Awaited:
    scene: str
    since: float
    users: list[str] = field(default_factory=list)
    told: set[str] = field(default_factory=set)
    in_prose: bool = False
    with_gm: bool = False
    is_stopped: bool = False
    is_for_a_post: bool = False


class Watch:
    def __init__(self, gm, deadline):
        self.gm, self.deadline = gm, deadline
        self.counts = Counter()
        self.longest_wait = 0
        self.ctx = None
        self._awaited = {}
        self._played = []
        self._posted_at = {}
        self._away, self._asked_to_be_away = set(), set()
        self._last_round_with_a_person = {}
        self._is_undoing = False
        self._values, self._unseen = {}, defaultdict(list)

    def spying_on(self, play_default):
        def spy(ctx, wait):
            if ctx.step.action.word != "pass":
                owners = {each.owner or self.gm for each in wait.characters}
                self._played.append((wait.key, {self.gm} if wait.for_gm else owners))
            play_default(ctx, wait)

        return spy

    def note_a_post(self, now, user, topic, text):
        """A tap has no text."""
        is_prose = bool(text) and not text.startswith("/")
        self.counts["prose" if is_prose else "commands and taps"] += 1
        self._posted_at[user], self._is_undoing = now, text == "/ย้อน"
        if text.startswith("/ไม่อยู่"):
            self._asked_to_be_away.add(user)
        for each in self._awaited.values() if user not in self._asked_to_be_away else ():
            if is_prose and each.scene == topic and user in each.users:
                each.in_prose |= user != self.gm and not each.is_for_a_post
                self._note_a_person(topic)

    def after(self, now, state, seen, user="", topic=""):
        """With no user, it was a timer."""
        for each in self._awaited.values():
            late = now - past_quiet_hours(each.since + self.deadline)
            assert each.is_stopped or late <= SLACK, f"{each} is {late / HOUR:.1f} hours overdue"
            self.longest_wait = max(self.longest_wait, 0 if each.is_stopped else now - each.since)
        table, was_away = decode_table(state), self._away
        if user and self._is_undoing:
            self._last_round_with_a_person.clear()
        elif self.ctx and table.game != self.ctx.table.game:
            self._note_a_person(topic if user else None)
        world = World("", now, None, {})
        self.ctx = Context(RULEBOOK, table, Tick(id="", place=table.chat), world, Logs(world))
        self._check_absences(now)
        self._check_who_was_played_for(now, was_away)
        self._follow_waits(now, seen, user)
        self._note_changes()

    def _note_a_person(self, topic):
        if (scene := self.ctx.game.scenes.get(topic)) and scene.fight:
            self._last_round_with_a_person[scene.fight.id] = scene.fight.round

    def _check_absences(self, now):
        away = {each.id for each in self.ctx.table.members.values() if each.away_until > now}
        for user in away - self._away - self._asked_to_be_away:
            self.counts["marked away"] += 1
            silence = now - self._posted_at[user]
            assert silence >= 2 * self.deadline - SLACK, f"{user} posted {silence / HOUR} hours ago"
        self._away = away
        self._asked_to_be_away &= away

    def _check_who_was_played_for(self, now, was_away):
        played, self._played = dict(self._played), []
        for key, owners in played.items():
            self.counts["moves made by the bot"] += 1
            if not (present := owners - was_away - self._away) and key not in self._awaited:
                continue
            each = self._awaited[key]
            assert not each.is_stopped or not present, f"{each} was played while it was stopped"
            assert owners - was_away <= each.told, f"{each} was played for, and {owners} not told"
            if present:
                assert now >= each.since + self.deadline - SLACK, f"{each} was played early"
                is_settled = each.with_gm or not each.in_prose or self.gm in was_away | self._away
                assert is_settled, f"{each} was answered in prose, and never went to the GM"

    def _follow_waits(self, now, seen, user):
        ctx, known, self._awaited = self.ctx, self._awaited, {}
        for scene in dict.fromkeys([*ctx.game.scenes, *(e.scene for e in ctx.game.asks.values())]):
            with ctx.visiting(scene):
                is_stopped = scene in ctx.table.closed_topics or self._is_rightly_paused()
                told = {each for post in seen if post.topic == scene for each in post.notified}
                named = [each for each in waits.current(ctx) if each.name]
                for wait in named:
                    each = self._awaited[wait.key] = known.get(wait.key) or Awaited(scene, now)
                    self.counts["waits"] += wait.key not in known
                    if each.is_stopped or each.scene != scene:
                        each.scene, each.since = scene, now
                    each.is_stopped = is_stopped or _is_held_up(wait, named)
                    each.is_for_a_post = wait.kind == POST
                    each.users = waits.users(ctx, wait)
                    each.told |= {*told, user} & {*each.users}
                    if ctx.table.prompts[wait.key].with_gm and not each.with_gm:
                        self.counts["put to the GM"] += 1
                        assert each.in_prose and self.gm in told, f"{each} went to the GM"
                        each.since, each.with_gm = now, True

    def _is_rightly_paused(self):
        """The bot stops only in a round in which no person has taken part."""
        if not waits.paused(self.ctx):
            return False
        fight = self.ctx.scene.fight
        assert fight.round > self._last_round_with_a_person.get(fight.id, 0), fight
        return True

    def _note_changes(self):
        system = self.ctx.system
        for hero in (each for each in self.ctx.game.characters.values() if each.owner):
            items = {each.name: each.count for each in system.items(hero.sheet)}
            values = system.values(hero.sheet) | items
            old = self._values.setdefault(hero.id, values)
            changed = [name for name in old | values if old.get(name) != values.get(name)]
            self._unseen[hero.owner] += [(e, old.get(e), values.get(e)) for e in changed]
            self._values[hero.id] = values

    def check_recap(self, user, first_page):
        """It says where each changed value stands. Gives the changes that it leaves for later."""
        changes, net = self._unseen.pop(user, []), {}
        self.counts["recaps"] += 1
        self.counts["changes"] += len(changes)
        for name, before, after in changes:
            net[name] = net.get(name, (before,))[0], after
        for name, (before, after) in net.items():
            assert before == after or _shows(first_page, name, after), (net, first_page)
        return not_shown(changes, first_page)


def _is_held_up(wait, beside):
    """A turn cannot be played in the middle of an exchange, whose own clock runs meanwhile."""
    exchanges = (each for each in beside if each.default and each.kind not in (TURN, POST))
    is_mid_exchange = any(who in wait.characters for each in exchanges for who in each.characters)
    return wait.kind == TURN and not wait.default and is_mid_exchange


def not_shown(changes, page):
    return [(name, was, now) for name, was, now in changes if not _shows(page, name, now)]


def _shows(text, name, value):
    """As in `HP 3 → 2`, `HP 2/4` and `Cook(2/4)`, or `+Rope` and `−Rope`."""
    if value is None:
        return f"−{name}" in text
    as_a_number = re.search(rf"{re.escape(name)}(\(| | \d+ → | x){value}\b", text)
    return as_a_number or (value == 1 and f"+{name}" in text)
