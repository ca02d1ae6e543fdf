"""A server that gets no webhooks still learns that a platform has dropped it."""

import sys

import pytest

from tests.fakes import FakeLine, FakeTelegram, ServerProcess

IMPATIENT = """
from luktao import cli
from luktao.host import watching
from luktao.monitoring import health
watching.WATCH_SECONDS = health.PATIENCE_SECONDS = 0.05
cli.main()
"""


async def test_health_fails_while_a_token_is_revoked_or_the_webhook_is_gone(tmp_path):
    async with (
        FakeLine() as line,
        FakeTelegram() as telegram,
        ServerProcess(
            tmp_path, line, telegram, command=(sys.executable, "-c", IMPATIENT)
        ) as server,
    ):
        for fake, what, broken, told in (
            (line, "token", "another", "line's token"),
            (telegram, "token", "1:another", "telegram's webhook"),
            (telegram, "webhook", {"url": ""}, "telegram's webhook"),
        ):
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(fake, what, broken)
                await server.until_health_is(503)
                assert told in (await server.get("/healthz"))[2]
            await server.until_health_is(200)
