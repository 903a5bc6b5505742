import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import HOW_TO_GET, find_chromium, launch
from tests.data import missing
from tests.server import Server

expect.set_options(timeout=20_000)


# By module, because Playwright's event loop must be gone before the async tests start theirs.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        missing(HOW_TO_GET)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running.wait_until_compiled()


@pytest.fixture
def new_page(browser, server):
    """Opens pages, each in a browser profile of its own; any script error fails the test."""
    contexts, problems = [], []

    def note(message):
        # Chromium logs every 4xx answer and failed connection, which some tests provoke.
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    def open_page(**options):
        defaults = {"base_url": server.url, "viewport": {"width": 1280, "height": 720}}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", problems.append)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
