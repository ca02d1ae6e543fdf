"""Sorts what someone has missed: what befell their characters, the GM's words, and the rest."""

from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from luktao.play import cards
from luktao.play.entries import named_in
from luktao.play.game_view import AnyView
from luktao.table import limits
from luktao.table.codec import decode
from luktao.table.facts import About, Clockwork, Entry
from luktao.table.figure import Figure
from luktao.table.logs import RECENT, STORY
from luktao.telling.times import HOUR


class Missed(Struct):
    """Each list is oldest first.

    In `gms_words` and `rest`, an entry's `scene` is a title, not an id.
    """

    characters: set[int]
    """The reader's, and those that were theirs until lately."""
    scenes: set[str]
    """The titles of those that the reader plays in."""
    recapped_at: int
    acted_at: int = 0
    """When the reader last acted. 0 if that was too long ago to find."""
    theirs: list[Entry] = []
    witnessed: int = 0
    """How many of `theirs` the reader may have seen, as they came no later than their last act."""
    deadlines: list[Entry] = []
    """The notices of missed deadlines, without the moves that followed."""
    gms_words: list[Entry] = []
    rest: list[Entry] = []
    undone: set[str] = set()
    places: dict[tuple[int, str, str, str], int] = {}
    """Where entries stand in the story, which has posts and events in one order."""
    in_journal: dict[tuple[int, str, str, str], int] = {}
    """Where events stand in the journal, which also has those that the story leaves out."""

    @property
    def everything(self) -> list[Entry]:
        return self.theirs + self.gms_words + self.rest

    def when(self, entry: Entry) -> tuple[int, int, int]:
        key = _identity(entry)
        return entry.at, self.places[key], self.in_journal.get(key, 0)

    def changes_them(self, entry: Entry) -> bool:
        return any(each.character in self.characters for each in entry.changes)


def _identity(entry: Entry) -> tuple[int, str, str, str]:
    return entry.at, entry.message_id, entry.command, entry.label


def missed(view: AnyView, recapped_at: int) -> Missed:
    """A change to their character is news until they have had a recap, even if they have acted."""
    owned = view.owned_by(view.user)
    member = view.table.members.get(view.user)
    set_aside = (decode(each.character, Figure) for each in (member.set_aside if member else ()))
    scenes = {each.scene for each in owned} or {view.scene_id}
    found = Missed(
        {each.id for each in (*owned, *set_aside)},
        {cards.scene_title(view, e) for e in scenes},
        recapped_at,
    )
    has_played = bool(found.characters or (member and member.played))
    _read_journal(view, found, limits.RECAP_DEPTH if has_played else RECENT)
    if view.table.story_bytes:
        _read_story(view, found)
    for entries in (found.theirs, found.deadlines, found.gms_words, found.rest):
        entries.reverse()
    place = -limits.RECAP_DEPTH
    # What the story leaves out stays after the event that it followed.
    for key in reversed(found.in_journal):
        place = found.places.setdefault(key, place)
    found.rest.sort(key=found.when)
    return found


def _read_journal(view: AnyView, found: Missed, depth: int) -> None:
    has_acted = False
    for entry in view.journal():
        depth -= not entry.secret
        if not has_acted and _is_by(view.user, entry) and not entry.secret:
            has_acted, found.acted_at = True, entry.at
        if depth < 0 or (has_acted and entry.at < found.recapped_at):
            break
        found.in_journal.setdefault(_identity(entry), -len(found.in_journal))
        found.undone.update(entry.took_back)
        found.characters |= {e.character for e in entry.changes if e.lost_by == view.user != ""}
        is_news = not (has_acted or entry.secret)
        is_their_writing = _is_by(view.user, entry) and entry.command in ("new", "edit")
        if is_their_writing or not (is_news or found.changes_them(entry)):
            continue
        notices = [e for e in entry.facts if isinstance(e, Clockwork) and named_in(e)]
        stands = entry.label not in found.undone
        if notices and is_news and stands:
            found.deadlines.append(Entry(entry.at, list(notices)))
        entry = replace(entry, facts=[each for each in entry.facts if each not in notices])
        if found.changes_them(entry) or (stands and _concerns(view.user, found, entry)):
            found.theirs.append(entry)
            found.witnessed += has_acted
        elif stands and entry.facts and not entry.took_back and entry.command != "say":
            found.rest.append(replace(entry, scene=cards.scene_title(view, entry.scene)))


def _is_by(user: str, entry: Entry) -> bool:
    return bool(user) and entry.user == user


def _concerns(user: str, found: Missed, entry: Entry) -> bool:
    named = (each for each in entry.pieces() if isinstance(each, About))
    return any(e.character in found.characters or e.user == user != "" for e in named)


def _read_story(view: AnyView, found: Missed) -> None:
    """The GM's latest words are shown even to one who has answered them."""
    is_old, undone = False, set[str]()
    for depth, entry in enumerate(islice(view.newest_first(STORY), limits.RECAP_DEPTH)):
        undone.update(entry.took_back)
        found.places[_identity(entry)] = -depth
        is_theirs = _is_by(view.user, entry)
        # A hello on coming back does not show that they have read what came before it.
        if is_theirs and entry.post and entry.at > view.world.now - HOUR:
            continue
        if not is_old and (is_theirs or entry.at < found.acted_at):
            is_old, found.acted_at = True, max(found.acted_at, entry.at)
        is_enough = found.gms_words or view.is_gm or not view.table.recording
        if (is_old and is_enough) or (depth >= RECENT and (is_old or not found.acted_at)):
            break
        post = entry.post
        if not post or entry.label in undone:
            continue
        if post.by_gm and (not is_old or entry.scene in found.scenes):
            found.gms_words.append(entry)
        elif not is_old:
            found.rest.append(entry)
    found.rest = [each for each in found.rest if each.at >= found.acted_at]
