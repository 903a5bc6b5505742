"""Driving the lab as a person does."""

import base64
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.pictures import from_bytes

NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def settle(page):
    page.evaluate(NEXT_FRAMES)
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")


def open_lab(page, query=""):
    page.goto(f"/lab?{query}")
    settle(page)


@contextmanager
def new_run(page):
    with page.expect_response("**/api/lab/run?*"):
        yield
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_step(page, step):
    expect(page.locator("#step-count")).to_contain_text(f"step {step} of")


def address(page, **expected):
    """The settings in the address, once it holds those that are expected."""
    page.wait_for_url(lambda url: expected.items() <= dict(parse_qsl(urlsplit(url).query)).items())
    return dict(parse_qsl(urlsplit(page.url).query))


def spot(page, canvas, across, down):
    box = page.locator(canvas).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()


def painted(page, canvas="#result"):
    page.evaluate(NEXT_FRAMES)
    encoded = page.locator(canvas).evaluate("canvas => canvas.toDataURL()")
    return from_bytes(base64.b64decode(encoded.split(",")[1]))


def inertia(page):
    text = page.locator("#inertia").text_content().removeprefix("J = ")
    return float(text.replace(",", "").replace(" million", "e6").replace(" billion", "e9"))
