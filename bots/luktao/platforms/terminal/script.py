"""The lines that `luktao play` reads, from a person, a pipe or a conversation test."""

import re
from itertools import count
from pathlib import Path

from luktao.chat.replies import Attachment
from luktao.platforms.terminal.errors import BadLine
from luktao.platforms.terminal.table import Answer, TerminalTable

_SPEAKER = re.compile(r"([^\s/!>]\S*?)>(?: |$|(?=[/!]))")
_DIRECTIVE = re.compile(r":([A-Za-z]{2,})(?:\s+(.*))?", re.DOTALL)
_SPAN = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*([smhdw])\s*")
_USAGE = {
    "tap": "ann LABEL",
    "edit": "ann TEXT",
    "leave": "ann",
    "topic": "7",
    "close": "7",
    "reopen": "7",
    "group": "NAME",
    "name": "ann Ann Lee",
    "admin": "ann",
}
_HEARD_BY_THE_BOT = "tap", "wait", "edit", "unsend", "leave", "join", "kick", "close", "reopen"
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_LONGEST_WAIT_YEARS = 10


def is_remark(line: str) -> bool:
    """A blank line, a comment, or the expected output in a conversation test."""
    return not line.strip() or line.startswith(("#", "< ")) or line == "<"


def continuation(line: str) -> str | None:
    """The further line of a message that this line holds, if it is one."""
    return line[1:].removeprefix(" ") if line.startswith("|") else None


def directive_of(entry: str) -> str:
    """The word after the colon. Empty for a message."""
    return found[1] if (found := _DIRECTIVE.fullmatch(entry)) else ""


def is_answered(entry: str) -> bool:
    """Whether the bot hears of it, so that `--json` owes it a line."""
    word = directive_of(entry)
    return word in _HEARD_BY_THE_BOT if word else continuation(entry) is None


class Script:
    def __init__(self, table: TerminalTable, folder: Path) -> None:
        """Files are read from `folder` and saved into it."""
        self.table, self._folder = table, folder
        self.speaker = "you"
        self._next_file: Path | None = None
        self._last_saved: Path | None = None

    def run(self, entry: str) -> Answer | None:
        """One line, with any further lines of its message. Raises `BadLine`."""
        if directive := _DIRECTIVE.fullmatch(entry):
            return self._direct(directive[1], (directive[2] or "").strip())
        if continuation(entry) is not None:
            raise BadLine("play.stray_line")
        if named := _SPEAKER.match(entry):
            self.speaker, entry = named[1], entry[named.end() :]
        file, self._next_file = self._next_file, None
        return self.table.say(self.speaker, entry, file=file)

    def save(self, attachment: Attachment) -> Path:
        """Under its own name, or the first free one like it."""
        wanted = self._folder / Path(attachment.name).name
        for copy in count(1):
            path = wanted.with_stem(f"{wanted.stem}-{copy}") if copy > 1 else wanted
            try:
                with path.open("xb") as file:
                    file.write(attachment.content)
                break
            except FileExistsError:
                continue
            except OSError as error:
                raise BadLine("play.cannot_save", path=path, reason=error.strerror) from None
        self._last_saved = path
        return path

    def _direct(self, word: str, rest: str) -> Answer | None:
        table = self.table
        first, more = [*rest.split(maxsplit=1), "", ""][:2]
        match word:
            case "tap" if rest:
                return table.tap(first, more) if more else table.tap(self.speaker, first)
            case "wait":
                return table.wait(_seconds(rest))
            case "edit" if more:
                return table.edit(first, more)
            case "unsend":
                return table.unsend(rest or self.speaker)
            case "leave" if rest:
                return table.leave(rest)
            case "join":
                return table.add_bot()
            case "kick":
                return table.remove_bot()
            case "dice":
                table.dice.chosen += _faces(rest)
            case "private":
                table.in_private, self.speaker = True, rest or self.speaker
            case "topic" if rest:
                table.go_to(topic=first, title=more)
            case "close" if rest:
                return table.close_topic(rest)
            case "reopen" if rest:
                return table.reopen_topic(rest)
            case "group" if not rest.startswith("@"):
                table.go_to(group=rest or "group")
            case "file":
                self._next_file = self._existing_file(rest)
            case "name" if more:
                table.display_names[first] = more
            case "admin" if rest:
                table.platform.admins.add(rest)
            case _ if word in _USAGE:
                raise BadLine("play.usage", example=f":{word} {_USAGE[word]}")
            case _:
                raise BadLine("play.unknown", word=word)
        return None

    def _existing_file(self, name: str) -> Path:
        path = self._folder / Path(name).expanduser() if name else self._last_saved
        if path is None or not path.is_file():
            raise BadLine("play.no_such_file" if name else "play.no_file_yet", name=name)
        return path


def _seconds(span: str) -> float:
    if not span or _SPAN.sub("", span):
        raise BadLine("play.wait_needs_time")
    seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in _SPAN.findall(span))
    if seconds > _LONGEST_WAIT_YEARS * 366 * _UNIT_SECONDS["d"]:
        raise BadLine("play.wait_too_long", years=_LONGEST_WAIT_YEARS)
    return seconds


def _faces(listed: str) -> list[int]:
    faces = listed.replace(",", " ").split()
    if not faces or not all(face.isdecimal() and len(face) < 10 and int(face) for face in faces):
        raise BadLine("play.dice_need_faces")
    return [int(face) for face in faces]
