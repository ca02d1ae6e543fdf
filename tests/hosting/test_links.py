import httpx
import pytest

from luktao.delivery.links import LinkedFile
from luktao.web.app import build_app


class Links:
    files = {
        "story": LinkedFile("เรื่อง.html", "text/html", "<p>กาลครั้งหนึ่ง</p>".encode(), 0),
        "export": LinkedFile('a"\r\n.json', "application/json", b"{}", 0),
    }

    async def linked_file(self, key):
        return self.files.get(key)


@pytest.fixture
async def browser():
    transport = httpx.ASGITransport(build_app(Links(), []))
    async with httpx.AsyncClient(transport=transport, base_url="http://bot") as client:
        yield client


async def test_the_story_shows_in_place_and_may_run_nothing(browser):
    page = await browser.get("/files/story")
    assert page.text == "<p>กาลครั้งหนึ่ง</p>"
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert page.headers["content-disposition"].startswith("inline")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "no-store" in page.headers["cache-control"]


async def test_an_export_is_a_download_whatever_its_name(browser):
    disposition = (await browser.get("/files/export")).headers["content-disposition"]
    assert disposition == "attachment; filename*=UTF-8''a%22%0D%0A.json"


async def test_an_expired_link_says_so_in_each_language(browser):
    page = await browser.get("/files/gone")
    assert page.status_code == 404
    assert "หมดอายุ" in page.text
    assert "expired" in page.text
