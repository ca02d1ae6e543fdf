"""Strict stand-ins for LINE and Telegram on loopback, and the real server to run against them.

    async with FakeLine() as line, ServerProcess(tmp_path, line) as server:
        await line.deliver(line.message("Cgroup", "Uann", "/ทอย 2d6"))
        assert "= " in (await line.next_post("Cgroup")).text

A fake refuses what its platform would, and fails the test on exit if the bot was to blame.
"""

from tests.fakes.base import Post, eventually
from tests.fakes.line import FakeLine
from tests.fakes.server import ServerProcess
from tests.fakes.telegram import FakeTelegram

__all__ = ["FakeLine", "FakeTelegram", "Post", "ServerProcess", "eventually"]
