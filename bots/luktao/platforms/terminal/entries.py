"""Gathers lines into entries: a message with its further lines, or a directive."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from luktao.platforms.terminal.script import continuation, is_remark

PAUSE_SECONDS = 0.15
"""A pipe that goes quiet this long has ended its message, and may be waiting for the answer."""


def from_keyboard(prompt: Callable[[], str] | None) -> Iterator[tuple[int, str]]:
    """With no `prompt`, it prints nothing."""
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives `input` its history and line editing)
    while True:
        try:
            entry = input(prompt() if prompt else "")
            while entry.endswith("\\"):
                entry = entry[:-1].rstrip() + "\n" + input("| " if prompt else "")
        except (EOFError, KeyboardInterrupt):
            if prompt:
                print()
            return
        if entry.strip():
            yield 0, entry.lstrip()


def from_pipe() -> Iterator[tuple[int, str]]:
    """Each entry with the number of its first line."""
    lines: SimpleQueue[str | None] = SimpleQueue()
    Thread(target=_read_lines, args=(lines,), daemon=True).start()
    number, first, entry = 0, 0, ""
    while True:
        try:
            line = lines.get(timeout=PAUSE_SECONDS if entry else None)
        except Empty:
            line = ""
        else:
            number += 1
        if entry and line and (more := continuation(line)) is not None:
            entry += f"\n{more}"
            continue
        if entry:
            yield first, entry
        if line is None:
            return
        first, entry = number, "" if is_remark(line) else line
        if entry.startswith(":"):
            yield first, entry
            entry = ""


def _read_lines(lines: SimpleQueue[str | None]) -> None:
    try:
        # A reader of its own, since Python will not exit cleanly while a thread holds sys.stdin.
        with open(
            sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False
        ) as pipe:
            for line in pipe:
                lines.put(line.lstrip().rstrip("\n"))
    finally:
        lines.put(None)
