import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.studio import PHONE, as_upload, choose_file
from tests.data import ROOT, missing
from tests.web.api import furnish

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PAGES = [
    "/",
    "/studio/{image_id}",
    "/studio/{image_id}?mode=cutout",
    "/studio/{image_id}/pins",
    "/compose/{composition_id}",
    "/lab?step=3",
    "/evaluate/{dataset_id}",
    "/evaluate/{dataset_id}/results",
    "/evaluate/{dataset_id}/manual/{trial_id}",
    "/evaluate/{dataset_id}/write-up",
    "/nowhere",
]
# A page, and the button that opens a dialog or menu on it.
OPENED = [
    ("/", "Delete secret-name.png"),
    ("/", "Delete secret-name"),
    ("/studio/{image_id}?mode=cutout", "Save"),
    ("/studio/{image_id}?mode=segment", "Other files"),
    ("/studio/{image_id}?mode=segment", "Homework"),
    ("/compose/{composition_id}", "Save"),
]
SERIOUS = """async () => {
    for (const fold of document.querySelectorAll("details:not(.menu)")) fold.open = true;
    return (await axe.run()).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${location.pathname} ${id}: ${nodes[0].html}`);
}"""


@pytest.fixture(scope="module")
def ids(server):
    async def make():
        async with httpx.AsyncClient(base_url=server.url, timeout=60) as client:
            return await furnish(client)

    # Playwright's event loop is running in this thread.
    return ThreadPoolExecutor().submit(asyncio.run, make()).result()


@pytest.fixture(params=[{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def page(request, new_page):
    if not AXE.exists():
        missing("axe-core is not installed; `npm ci` installs it")
    page = new_page(**request.param)
    page.add_init_script(path=AXE)
    return page


def problems_on(page):
    too_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return page.evaluate(SERIOUS) + [f"{page.url} is too wide"] * too_wide


def test_no_page_has_a_serious_violation_or_scrolls_sideways(page, ids):
    problems = []
    for path in PAGES:
        page.goto(path.format_map(ids), wait_until="networkidle")
        problems += problems_on(page)
    assert problems == []


def test_nor_has_an_open_dialog_or_menu(page, ids):
    problems = []
    for path, name in OPENED:
        page.goto(path.format_map(ids), wait_until="networkidle")
        menu = page.locator(".menu > summary", has_text=name)
        page.get_by_role("button", name=name, exact=True).or_(menu).first.click()
        expect(page.locator("dialog[open], .menu[open]")).to_be_visible()
        problems += problems_on(page)
    assert problems == []


def test_nor_has_an_error(page):
    page.goto("/")
    choose_file(page, "Choose a photo", as_upload(b"plain text", "notes.jpg"))
    expect(page.get_by_role("alert")).to_be_visible()
    assert problems_on(page) == []
