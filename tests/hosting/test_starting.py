"""Telegram's troubles at the start keep neither LINE nor, for long, Telegram from being served."""

import sys

from tests.fakes import FakeLine, FakeTelegram, ServerProcess, eventually

IMPATIENT = """
from luktao import cli
from luktao.host import telegram_connector
from luktao.monitoring import health
telegram_connector.FIRST_TRY_SECONDS = 1
telegram_connector.LONGEST_PAUSE_SECONDS = health.PATIENCE_SECONDS = 0.05
cli.main()
"""
COMMAND = (sys.executable, "-c", IMPATIENT)


async def test_line_is_served_while_telegram_is_down_and_then_refuses_the_webhook(tmp_path):
    async with FakeLine() as line, FakeTelegram() as telegram:
        async with ServerProcess(tmp_path, telegram):
            earlier = telegram.webhook
        telegram.fail(502, method="getMe", times=10_000)
        telegram.unknown_hosts.add("bot.example")
        async with ServerProcess(tmp_path, line, telegram, command=COMMAND) as server:
            assert await line.deliver(line.message("C1", "Uann", "/roll 2d6")) == 200
            assert "#1" in (await line.next_post("C1")).text
            roll = telegram.message(-100, 5, "/roll 2d6")
            assert await telegram.deliver(roll) == 503
            await server.until_health_is(503)
            assert "connecting to telegram" in (await server.get("/healthz"))[2]

            telegram.recover()
            await eventually(lambda: "failed to resolve host" in server.log)
            assert await telegram.deliver(roll) == 200
            assert "#1" in (await telegram.next_post(-100)).text

            telegram.fail(409, method="setWebhook")
            telegram.unknown_hosts.clear()
            await server.until_health_is(200)
            assert telegram.webhook is not earlier
            assert await server.stop() == 0
    assert telegram.token not in server.log


async def test_polling_begins_once_a_silent_telegram_answers(tmp_path):
    async with FakeTelegram(webhook=False) as telegram:
        telegram.hang(method="getMe")
        telegram.fail(502, method="deleteWebhook")
        async with ServerProcess(tmp_path, telegram, command=COMMAND):
            await telegram.deliver(telegram.message(-100, 5, "/roll 2d6"))
            assert "#1" in (await telegram.next_post(-100)).text
            await eventually(lambda: telegram.menus)
