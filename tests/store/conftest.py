import pytest

from tests.support.redis_server import RedisServer


@pytest.fixture
def own_redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server
