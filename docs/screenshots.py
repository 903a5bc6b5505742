"""Takes the README's screenshot. `make screenshots`."""

from pathlib import Path

from benchmarks.browser import browser_page, warm_server
from tests.browser.studio import choose, place, wait_for_picture

RIM, SAUCER, SHADOW = (0.48, 0.35), (0.2, 0.6), (0.5, 0.72)

with browser_page() as page, warm_server() as server:
    page.goto(server.url)
    page.get_by_role("button", name="Coffee").click()
    page.get_by_role("link", name="Stay here").click()
    page.wait_for_url("**/*?mode=segment")
    wait_for_picture(page)
    choose(page, "Beach")
    for spot in (RIM, SAUCER, SHADOW):
        page.mouse.click(*place(page, *spot))
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)
    page.screenshot(path=Path(__file__).with_name("studio.jpg"), quality=88)
