import pytest

from luktao.chat.events import Message
from luktao.chat.platform import ChatClosed, StoreDown, TokenRefused, TryLater
from luktao.monitoring import health
from luktao.store import open_store
from tests.support.redis_server import RedisServer


@pytest.fixture
def monotonic(rig, monkeypatch):
    monkeypatch.setattr(health, "time", type("Time", (), {"monotonic": rig.clock}))


async def refuse(*_):
    raise StoreDown


@pytest.mark.usefixtures("monotonic")
class TestTroubles:
    async def test_a_refused_token_counts_at_once_until_a_send_works(self, rig):
        rig.paced.upsets = [TokenRefused("401")]
        await rig.say("/say")
        assert await rig.service.troubles() == ["sending on paced"]
        await rig.wait(1)
        assert await rig.service.troubles() == []

    async def test_failed_sends_count_only_if_they_last(self, rig):
        rig.paced.upsets = [TryLater("502")] * 2
        await rig.say("/say")
        assert await rig.service.troubles() == []
        await rig.wait(health.PATIENCE_SECONDS)
        assert await rig.service.troubles() == ["sending on paced"]

    @pytest.mark.parametrize("upset", [TryLater("429", 1), ChatClosed("403")])
    async def test_one_chats_limit_or_closed_door_is_no_trouble(self, rig, upset):
        rig.paced.upsets = [upset] * 9
        for _ in range(3):
            await rig.say("/say")
            await rig.wait(health.PATIENCE_SECONDS)
        assert await rig.service.troubles() == []

    @pytest.mark.parametrize("ending", ["committed", "given up", "explained"])
    async def test_an_event_that_the_store_keeps_refusing(self, rig, ending):
        event = rig.event(Message, text="/say")
        for _ in range(2):
            rig.store.commit = refuse
            with pytest.raises(StoreDown):
                await rig.happen(event)
            del rig.store.commit
            await rig.say("chatter")
            await rig.say("/say", chat="other")
            rig.clock.ahead += health.PATIENCE_SECONDS
        assert await rig.service.troubles() == ["committing a chat's events"]

        if ending == "committed":
            await rig.happen(event)
        elif ending == "given up":
            rig.clock.ahead += health.MEMORY_SECONDS
        else:
            rig.store.check_writable = refuse
            assert await rig.service.troubles() == ["writing to the store"]
            del rig.store.check_writable
        assert await rig.service.troubles() == []


async def test_a_timer_that_the_store_refuses_holds_up_no_other(rig):
    await rig.say("/alarm 1 say first", chat="refused")
    await rig.say("/alarm 2 say second")
    commit = rig.store.commit
    rig.store.commit = lambda it: refuse() if it.posts[0].chat == "paced:refused" else commit(it)
    with pytest.raises(StoreDown):
        await rig.wait(2)
    await rig.drain()
    assert rig.paced.texts[2:] == ["#2 second"]


async def test_a_redis_that_bars_scripts_is_not_writable(tmp_path):
    with RedisServer(tmp_path) as server:
        store = await open_store(server.url, tmp_path)
        server.client.execute_command("ACL SETUSER default -@scripting")
        with pytest.raises(StoreDown):
            await store.check_writable()
        await store.close()
