import pytest

from tests.fakes.line import FakeLine
from tests.fakes.telegram import FakeTelegram
from tests.support.redis_server import RedisServer


@pytest.fixture
async def line():
    async with FakeLine() as fake:
        yield fake


@pytest.fixture
async def telegram():
    async with FakeTelegram() as fake:
        yield fake


@pytest.fixture
def durable_redis(tmp_path):
    with RedisServer(tmp_path, "--appendonly", "yes", "--appendfsync", "always") as server:
        yield server
