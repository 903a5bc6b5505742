"""Takes the README's screenshots. `make screenshots`."""

from pathlib import Path

from benchmarks.browser import browser_page, warm_server
from tests.browser.lab import settle
from tests.browser.studio import choose, place, wait_for_picture

RIM, SAUCER, SHADOW = (0.48, 0.35), (0.2, 0.6), (0.5, 0.72)


def studio(page, url):
    page.goto(url)
    page.get_by_role("button", name="Coffee").click()
    page.get_by_role("link", name="Stay here").click()
    page.wait_for_url("**/*?mode=segment")
    wait_for_picture(page)
    choose(page, "Beach")
    for spot in (RIM, SAUCER, SHADOW):
        page.mouse.click(*place(page, *spot))


def lab(page, url):
    page.goto(f"{url}/lab?seed=8&step=999&tab=k")
    settle(page)


def evaluate(page, url):
    page.goto(f"{url}/evaluate")
    page.get_by_role("button", name="Run the homework sweep").click()
    page.get_by_text("rows are scored").wait_for()


with browser_page() as page, warm_server() as server:
    for show in (studio, lab, evaluate):
        show(page, server.url)
        page.mouse.move(0, 0)
        page.wait_for_timeout(2000)
        page.screenshot(path=Path(__file__).with_name(f"{show.__name__}.jpg"), quality=85)
