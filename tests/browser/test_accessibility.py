import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from grabcat.web.core.templating import templates
from tests.browser.axe import add_axe, problems_on
from tests.browser.studio import PHONE, as_upload, choose_file
from tests.web.api import furnish

PAGES = [
    "/",
    "/studio/{image_id}",
    "/studio/{image_id}?mode=cutout",
    "/studio/{image_id}/pins",
    "/compose/{composition_id}",
    "/batch/{batch_id}",
    "/nowhere",
]
# A page, and the button that opens a dialog or menu on it.
OPENED = [
    ("/", "Delete secret-name.png"),
    ("/", "Delete secret-name"),
    ("/", "Rename secret-name"),
    ("/studio/{image_id}?mode=cutout", "Save"),
    ("/studio/{image_id}?mode=segment", "Other files"),
    ("/studio/{image_id}?mode=segment", "Homework"),
    ("/compose/{composition_id}", "Save"),
]


@pytest.fixture(scope="module")
def ids(server):
    async def make():
        async with httpx.AsyncClient(base_url=server.url, timeout=60) as client:
            return await furnish(client)

    # Playwright's event loop is running in this thread.
    return ThreadPoolExecutor().submit(asyncio.run, make()).result()


@pytest.fixture(params=[{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def page(request, new_page):
    return add_axe(new_page(**request.param))


def unfolded_problems(page):
    page.locator("details:not(.menu)").evaluate_all("all => all.forEach(one => one.open = true)")
    return problems_on(page, page.url)


def test_no_page_has_a_violation_or_scrolls_sideways(page, ids):
    problems = []
    for path in PAGES:
        page.goto(path.format_map(ids), wait_until="networkidle")
        problems += unfolded_problems(page)
    assert problems == []


def test_nor_has_an_open_dialog_or_menu(page, ids):
    problems = []
    for path, name in OPENED:
        page.goto(path.format_map(ids), wait_until="networkidle")
        menu = page.locator(".menu > summary", has_text=name)
        page.get_by_role("button", name=name, exact=True).or_(menu).first.click()
        expect(page.locator("dialog[open], .menu[open]")).to_be_visible()
        problems += unfolded_problems(page)
    assert problems == []


def test_nor_has_the_dialog_for_a_phone(page):
    # The real route would listen on the LAN.
    dialog = templates.get_template("access/phone.html").render(link="http://127.0.0.1/enter/x")
    page.route("**/phone", lambda route: route.fulfill(body=dialog, content_type="text/html"))
    page.goto("/")
    page.get_by_role("button", name="Use my phone").click()
    expect(page.get_by_role("dialog")).to_contain_text("Scan this")
    assert unfolded_problems(page) == []


def test_nor_has_an_error(page):
    page.goto("/")
    choose_file(page, "Choose a photo", as_upload(b"plain text", "notes.jpg"))
    expect(page.get_by_role("alert")).to_be_visible()
    assert unfolded_problems(page) == []
