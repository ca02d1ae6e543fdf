import asyncio
import json
import re
import shutil
import signal
import socket
import sys
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.fakes import FakeLine, FakeTelegram, ServerProcess
from tests.support.redis_server import RedisServer

CHECKOUT = Path(__file__).parents[2]


async def test_a_request_without_proof_or_past_the_limit_does_no_work(tmp_path):
    async with (
        FakeLine() as line,
        FakeTelegram() as telegram,
        ServerProcess(tmp_path, line, telegram) as server,
    ):

        async def status_of(path, body, headers):
            async with line.http.post(server.url + path, data=body, headers=headers) as response:
                return response.status

        body, signed = line.signed(line.message("C1", "Uann", "/roll 2d6"))
        update = json.dumps(telegram.message(-100, 5, "/roll 2d6"))
        secret_header = "X-Telegram-Bot-Api-Secret-Token"
        assert await status_of("/line", body, {}) == 403
        assert await status_of("/line", body.replace(b"2d6", b"9d6"), signed) == 403
        assert await status_of("/telegram", update, {}) == 403
        assert await status_of("/telegram", update, {secret_header: "wrong"}) == 403
        assert await line.deliver(line.message("C1", "Uann", "x" * 2**20)) == 413
        secret = {secret_header: telegram.webhook["secret_token"]}
        assert await status_of("/telegram", "not JSON", secret) == 200
        assert await line.deliver() == 200, "the console's Verify button sends no events"

        assert "luktao_events_total{" not in (await server.get("/metrics"))[2]
        assert not line.posts + telegram.posts


async def test_a_sender_that_hangs_up_or_stalls_costs_nothing_else(tmp_path):
    async with FakeTelegram() as telegram, ServerProcess(tmp_path, telegram) as server:

        async def start_posting(update, bytes_withheld):
            body = json.dumps(update).encode()
            _, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(
                f"POST /telegram HTTP/1.1\r\nHost: bot\r\n"
                f"X-Telegram-Bot-Api-Secret-Token: {telegram.webhook['secret_token']}\r\n"
                f"Content-Length: {len(body) + bytes_withheld}\r\n\r\n".encode()
                + body
            )
            return writer

        stalled = await start_posting(telegram.message(-1, 5, "/roll 2d6 stalled"), 1)
        (await start_posting(telegram.message(-1, 5, "/roll 2d6 cut off"), 1)).close()
        unheard = telegram.message(-1, 5, "/roll 2d6 whole")
        (await start_posting(unheard, 0)).close()

        assert await telegram.deliver(unheard) == 200
        stalled.close()
        assert await server.stop() == 0

    [post] = telegram.posts
    assert "whole" in post.text
    assert {json.loads(entry)["level"] for entry in server.log.splitlines()} == {"info"}


async def test_health_and_webhooks_fail_only_while_the_store_is_down(tmp_path):
    with RedisServer(tmp_path) as redis:
        async with (
            FakeTelegram() as telegram,
            ServerProcess(tmp_path, telegram, REDIS_URL=redis.url) as server,
        ):
            roll = telegram.message(-4242, 31337, "/roll 2d6 secretword")
            redis.kill()
            assert (await server.get("/healthz"))[0] == await telegram.deliver(roll) == 503
            redis.start()
            assert (await server.get("/healthz"))[0] == await telegram.deliver(roll) == 200
            assert "#1" in (await telegram.next_post(-4242)).text

            page = (await server.get("/metrics"))[2]
            families = {family.name: family for family in text_string_to_metric_families(page)}
            results = {each.labels["result"] for each in families["luktao_events"].samples}
            assert results == {"committed", "store_down"}
            assert not re.search(r"\b(4242|31337)\b", page)

    entries = [json.loads(entry) for entry in server.log.splitlines()]
    assert {"info", "error"} <= {entry["level"] for entry in entries}
    assert "secretword" not in server.log


async def test_sigterm_lets_a_reply_go_out_however_often_it_comes(tmp_path):
    async with FakeTelegram() as telegram, ServerProcess(tmp_path, telegram) as server:
        telegram.hang(0.6)
        await telegram.deliver(telegram.message(-100, 5, "/roll 2d6"))
        server.process.send_signal(signal.SIGTERM)
        await asyncio.sleep(0.4)
        assert await server.stop() == 0
        assert len(telegram.posts) == 1
        assert telegram.webhook["url"] == "https://bot.example/telegram"


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
async def test_the_procfile_serves_on_port_in_ipv4_and_ipv6(tmp_path, empty_redis_url):
    """It runs from a copy, since a Procfile runner reads the `.env` beside it."""
    shutil.copy(CHECKOUT / "Procfile", tmp_path)
    for folder in ("bots", "rules"):
        (tmp_path / folder).symlink_to(CHECKOUT / folder)
    (tmp_path / "locale").symlink_to(CHECKOUT / "locale")
    programs = Path(sys.executable).parent
    settings = {
        "command": (str(programs / "honcho"), "start"),
        "PATH": f"{programs}:/usr/bin:/bin",
        "LUKTAO_HOST": "",
    }
    async with FakeTelegram() as telegram:
        with pytest.raises(AssertionError, match="REDIS_URL is not set"):
            await ServerProcess(tmp_path, telegram, **settings).start()

        server = ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url, **settings)
        await server.start()
        try:
            for host in ("127.0.0.1", "[::1]"):
                roll = telegram.message(-100, 5, "/roll 2d6")
                assert await telegram.deliver(roll, to=f"http://{host}:{server.port}") == 200
                assert "= " in (await telegram.next_post(-100)).text
        finally:
            await server.stop()
        assert "Stopped" in server.log
