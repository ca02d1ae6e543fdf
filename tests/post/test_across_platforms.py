"""A campaign moves between the fake platforms, through the real server."""

import json
import re

import aiohttp
import pytest

from tests.fakes import FakeLine, FakeTelegram, ServerProcess
from tests.post.campaigns import GAMES, start_a_fight

USERS = {"gm": 9100001, "ann": 9100002, "bo": 9100003, "cy": 9100004}


async def fetch_link(post, server):
    path = re.search(r"/files/[\w-]+", post.text)[0]
    async with aiohttp.ClientSession() as browser, browser.get(server.url + path) as response:
        return response.status, await response.read()


@pytest.mark.parametrize("game", GAMES)
async def test_a_fight_in_a_telegram_topic_goes_on_in_line(tmp_path, game):
    async with (
        FakeLine() as line,
        FakeTelegram() as telegram,
        ServerProcess(tmp_path, line, telegram) as server,
    ):

        async def on_line(event, chat="C1"):
            await line.deliver(event)
            return await line.next_post(chat)

        script = []
        start_a_fight(lambda who, text: script.append((USERS[who], text)), game)
        for user, text in script:
            await telegram.deliver(telegram.message(-100, user, text, topic=7))
        await telegram.deliver(telegram.message(USERS["gm"], USERS["gm"], "/export"))
        first = (await telegram.next_post(USERS["gm"])).file

        await on_line(line.message("C1", "Ugm", "/lang en\n/gm\n/import"))
        imported = await on_line(line.file("C1", "Ugm", first))
        link = await on_line(line.message("Ugm", "Ugm", "/export"), "Ugm")
        _, second = await fetch_link(link, server)

        before, after = json.loads(first), json.loads(second)
        assert list(before["game"]["scenes"]) == ["7"]
        assert after["game"]["scenes"] == {"": before["game"]["scenes"]["7"]}
        assert "fight" in after["game"]["scenes"][""]
        assert after["journal"].pop()["command"] == "import"
        for each in (*before["game"]["characters"].values(), *before["journal"]):
            each.pop("scene", None)
        for campaign in (before, after):
            del campaign["scene_titles"], campaign["game"]["scenes"]
        assert after == before
        assert not re.search(rb'"(user|owner|message_id)"', first + second)

        assert "Somchai" in (await on_line(line.tap(imported, "Uann", "Somchai"))).text
        move = GAMES[game].fight_roll
        assert f"#{before['rolls'] + 1}" in (await on_line(line.message("C1", "Uann", move))).text


async def test_on_line_a_secret_is_read_in_private_and_an_unsend_kills_the_storys_link(tmp_path):
    async with (
        FakeLine() as line,
        ServerProcess(tmp_path, line, PUBLIC_URL="https://bot.test") as server,
    ):

        async def on_line(event, chat="C1"):
            await line.deliver(event)
            return await line.next_post(chat)

        await on_line(line.message("C1", "Ugm", "/lang en\n/gm\n/story start"))
        rolled = await on_line(line.message("C1", "Uann", "/secret 1d1+776"))
        peeked = await on_line(line.tap(rolled, "Uann", "Peek"))
        assert "777" not in peeked.text
        assert "/peek 1" in peeked.text
        assert "= 777" in (await on_line(line.message("Uann", "Uann", "/peek 1"), "Uann")).text

        await line.deliver(regretted := line.message("C1", "Ubo", "words to regret"))
        link = await on_line(line.message("C1", "Uann", "/story"))
        assert b"words to regret" in (await fetch_link(link, server))[1]
        await line.deliver(line.unsent(regretted))
        assert (await fetch_link(link, server))[0] == 404
        status, page = await fetch_link(await on_line(line.message("C1", "Uann", "/story")), server)
        assert status == 200
        assert b"regret" not in page
