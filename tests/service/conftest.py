import pytest

from tests.support.rig import Rig


@pytest.fixture
async def rig(store):
    rig = Rig(store)
    yield rig
    for service in rig.services:
        await service.stop(0)
