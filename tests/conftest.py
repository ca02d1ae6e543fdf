import pytest

from luktao.store import open_store
from tests.support.driver import Driver
from tests.support.redis_server import RedisServer


def pytest_addoption(parser):
    parser.addoption(
        "--rewrite",
        action="store_true",
        help="write what the bot now says into the conversation files, for review",
    )


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture
def empty_redis_url(redis_server):
    redis_server.client.flushall()
    return redis_server.url


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path):
    """An empty store of each kind."""
    url = request.getfixturevalue("empty_redis_url") if request.param == "redis" else None
    opened = await open_store(url, tmp_path)
    yield opened
    await opened.close()


@pytest.fixture
def table():
    """A new table of the real game, to play at from a test that is not async."""
    with Driver() as driver:
        yield driver
