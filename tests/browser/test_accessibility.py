import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.browser.studio import PHONE
from tests.data import ROOT, missing
from tests.web.api import furnish

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PAGES = [
    "/",
    "/studio/{image_id}?mode=segment",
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


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"]
)
def test_no_page_has_a_serious_violation_or_scrolls_sideways(new_page, ids, options):
    if not AXE.exists():
        missing("axe-core is not installed; `npm ci` installs it")
    page, problems = new_page(**options), []
    page.add_init_script(path=AXE)
    for path in PAGES:
        page.goto(path.format_map(ids), wait_until="networkidle")
        problems += page.evaluate(SERIOUS)
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            problems.append(f"{path} is too wide")
    assert problems == []
