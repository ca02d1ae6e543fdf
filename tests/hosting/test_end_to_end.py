"""The real server process, through the real SDKs, against the fake platforms."""

import re
import signal

import pytest

from luktao.text.catalog import languages
from tests.fakes import FakeLine, FakeTelegram, ServerProcess, eventually
from tests.support.rolls import Group, opened, until_outboxes_empty

SHEET = "/สร้าง สมชาย\nนักสืบ(4), นักพูด(3), พ่อครัว(2), นักวิ่ง(1)"
THAI = re.compile("[ก-ฮ]")
SET_UPS = {
    "line": (FakeLine, "C1", "Uann"),
    "telegram by webhook": (FakeTelegram, -1, 5),
    "telegram by polling": (lambda: FakeTelegram(webhook=False), -1, 5),
}


@pytest.mark.parametrize(
    ("set_up", "on_redis", "stop_with"),
    [
        ("line", True, signal.SIGKILL),
        ("telegram by webhook", True, signal.SIGTERM),
        ("telegram by polling", False, signal.SIGTERM),
    ],
)
async def test_a_restart_keeps_the_character_and_the_language(
    tmp_path, empty_redis_url, set_up, on_redis, stop_with
):
    make_fake, chat, ann = SET_UPS[set_up]
    redis_url = empty_redis_url if on_redis else ""
    async with make_fake() as fake, ServerProcess(tmp_path, fake, REDIS_URL=redis_url) as server:

        async def reply_to(*events):
            assert await fake.deliver(*events) == 200
            return await fake.next_post(chat)

        assert "นักสืบ(4)" in (await reply_to(fake.message(chat, ann, SHEET))).text
        assert THAI.search((await reply_to(fake.message(chat, ann, "/roll 1d0"))).text)
        await reply_to(fake.message(chat, ann, "/ภาษา en"))
        first_roll = fake.message(chat, ann, "/ทอยนักสืบ")
        assert "#1" in (await reply_to(first_roll)).text
        # A reply that was sent but not yet struck off would rightly come again after a kill.
        async with opened(redis_url, tmp_path) as store:
            await until_outboxes_empty([Group(fake, 1)], store)

        await server.restart(stop_with)

        roll = await reply_to(first_roll, fake.message(chat, ann, "/roll นักพูด"))
        assert "#2" in roll.text
        faces, total = re.search(r"นักพูด\(3\) → (\d \d \d) = (\d+)", roll.text).groups()
        assert sum(map(int, faces.split())) == int(total)
        assert not THAI.search((await reply_to(fake.message(chat, ann, "/roll 1d0"))).text)
        assert await server.stop() == 0

    assert not re.search("สมชาย|นักสืบ", server.log)
    assert fake.token not in server.log


async def test_the_greetings_first_button_works_on_both_platforms(tmp_path):
    async with (
        FakeLine() as line,
        FakeTelegram() as telegram,
        ServerProcess(tmp_path, line, telegram),
    ):
        await line.deliver(line.joined("C1"))
        await telegram.deliver(*telegram.joined(-100, 5))
        for fake, chat, ann in ((line, "C1", "Uann"), (telegram, -100, 5)):
            greeting = await fake.next_post(chat)
            await fake.deliver(fake.tap(greeting, ann, greeting.labels[0]))
            assert (await fake.next_post(chat)).text != greeting.text
        assert not telegram.open_taps

        await eventually(lambda: len(telegram.menus) == len(languages()))
        assert THAI.search(telegram.menus[""]["roll"])
        assert not THAI.search(telegram.menus["en"]["roll"])
