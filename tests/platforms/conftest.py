import pytest

from luktao.chat.platform import Handled, StoreDown
from luktao.line.api import LineApi
from luktao.line.platform import Line
from luktao.telegram.api import TelegramApi
from luktao.telegram.platform import Telegram
from tests.fakes import FakeLine, FakeTelegram


class Recorder:
    """Stands where the service would."""

    def __init__(self):
        self.events = []
        self.answer = Handled()
        self.down_for = set()

    async def handle(self, event):
        if event.place.chat in self.down_for:
            raise StoreDown
        self.events.append(event)
        return self.answer


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture
async def fake_line():
    async with FakeLine() as fake:
        yield fake


@pytest.fixture
async def line(fake_line):
    api = LineApi(fake_line.token, fake_line.url)
    yield Line(api)
    await api.close()


@pytest.fixture
async def fake_telegram():
    async with FakeTelegram() as fake:
        yield fake


@pytest.fixture
async def telegram_api(fake_telegram):
    api = TelegramApi(fake_telegram.token, fake_telegram.url)
    yield api
    await api.close()


@pytest.fixture
def telegram(telegram_api):
    return Telegram(telegram_api)
