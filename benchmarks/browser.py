"""A real server and a real browser to time things in."""

import sys
import tempfile
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.browser.chromium import HOW_TO_GET, find_chromium, launch
from tests.server import Server


@contextmanager
def browser_page():
    if not find_chromium():
        sys.exit(HOW_TO_GET)
    with sync_playwright() as playwright:
        yield launch(playwright).new_page(viewport={"width": 1280, "height": 720})


@contextmanager
def warm_server():
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        yield server.wait_until_compiled()
