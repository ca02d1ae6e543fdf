"""The story as one page that needs nothing else: no script, font or picture."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal
from zlib import crc32
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time

from luktao.engine import journal
from luktao.table.records import ECHO, Entry, Line
from luktao.text.catalog import Language

if TYPE_CHECKING:
    from jinja2 import Template

_HUES = 8
_CLOCKWORK = ("deadline.passed", "away.missed_twice")


@dataclass(slots=True)
class Passage:
    kind: Literal["post", "narration", "roll", "event"]
    lines: list[tuple[str, str]]
    """Each a style and its text."""
    name: str = ""
    player: str = ""
    time: str = ""
    day: str = ""
    """Empty unless it differs from that of the passage before."""
    scene: str = ""
    """Likewise."""
    undone: bool = False

    @property
    def hue(self) -> int:
        return crc32(self.name.encode()) % _HUES


@dataclass(slots=True)
class Chapter:
    number: int
    """0 for what comes before the first episode."""
    title: str = ""
    passages: list[Passage] = field(default_factory=list)


def render(entries: list[Entry], title: str, zone: str, t: Language) -> str:
    chapters = _chapters(entries, ZoneInfo(zone), t)
    days = (datetime.fromtimestamp(each.at, ZoneInfo(zone)) for each in entries[:1] + entries[-1:])
    return _template().render(
        t=t,
        title=title or t("story.title"),
        dates=" – ".join(dict.fromkeys(format_date(day, "long", t.code) for day in days)),
        zone=zone,
        chapters=[each for each in chapters if each.number or each.passages],
    )


@cache
def _template() -> "Template":
    # Imported on first use: it is a fifth of the time that the engine takes to load.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("luktao.features.story", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html")


def _chapters(entries: list[Entry], zone: ZoneInfo, t: Language) -> list[Chapter]:
    chapters, undone = [Chapter(0)], {number for each in entries for number in each.undone}
    has_scenes = any(each.scene for each in entries)
    day: date | None = None
    scene: str | None = None
    for entry in entries:
        if entry.command == "episode":
            titles = (str(line.values.get("title", "")) for line in entry.lines)
            chapters.append(Chapter(len(chapters), next(titles, "")))
            day = scene = None
        elif passage := _passage(entry, t):
            when = datetime.fromtimestamp(entry.at, zone)
            passage.time = _clock(when.hour, when.minute, t.code)
            if when.date() != day:
                passage.day = format_date(day := when.date(), "full", t.code)
            if has_scenes and entry.scene != scene:
                passage.scene = (scene := entry.scene) or t("scene.main")
            passage.undone = bool(entry.rolls) and undone.issuperset(entry.rolls)
            chapters[-1].passages.append(passage)
    return chapters


@lru_cache(maxsize=4096)
def _clock(hour: int, minute: int, language: str) -> str:
    return format_time(time(hour, minute), "short", locale=language)


def _passage(entry: Entry, t: Language) -> Passage | None:
    if entry.lines and entry.lines[0].message == journal.POST:
        values = entry.lines[0].values
        name, player, words = (str(values.get(key, "")) for key in ("name", "player", "words"))
        kind: Literal["post", "narration"] = "narration" if values.get("gm") else "post"
        # Thai's repetition mark follows a space, but must not start a line.
        return Passage(
            kind,
            [("words", words.replace(" ๆ", "\u00a0ๆ"))],
            name,
            "" if player == name else player,
        )
    told = (line for line in entry.lines if line.message not in _CLOCKWORK)
    lines = [(_style(line), text) for line in told if (text := journal.word(t, line))]
    # A blow struck without dice matters as much as one that was rolled.
    is_roll = len(lines) > 2 or any(style == "head" for style, _ in lines)
    return Passage("roll" if is_roll else "event", lines) if lines else None


def _style(line: Line) -> str:
    if "number" in line.values:
        return "head"
    if "faces" in line.values:
        return "dice"
    return "echo" if line.message == ECHO else "told"
