"""The commands that a line with no command's word stands for: `/tank it` and `/Ann str 5`."""

from luktao.games.status import grammar, slots
from luktao.games.status.aliases import View
from luktao.play.naming import by_name
from luktao.reading.messages import Candidate
from luktao.reading.scanner import Scanner, without_particles
from luktao.reading.terms import Names
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.status.sheet import STATS


def command(view: View, said: str) -> Candidate | None:
    said = without_particles(said)
    # While no hit waits, the same words may mean to lose HP.
    if name_key(said) in spellings("things", "take_the_hit") and slots.in_danger(view):
        return Candidate("defend", view.t.option("take_it"))
    return _new_stats(view, said) if view.is_gm else None


def _new_stats(view: View, said: str) -> Candidate | None:
    """A name and stats, and nothing else. `Str 5c` is a check, and `HP 5` alone may be a wound."""
    rest = Scanner(said).read(named := Names(by_name(view), exact=True))
    if not (named.value and rest[-1:].isdigit()) or "-" in rest:
        return None
    draft = grammar.read(rest, name_first=False)
    is_all_values = draft == grammar.Draft(values=draft.values) and not draft.unread
    if is_all_values and not draft.values.keys().isdisjoint(STATS):
        return Candidate("edit", f"{named.value.name} {rest}")
    return None
