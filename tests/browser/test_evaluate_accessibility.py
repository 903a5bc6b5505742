import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.axe import add_axe, problems_on
from tests.browser.evaluate import follow, import_zip, press
from tests.browser.studio import PHONE, wait_for_picture
from tests.pictures import squares, to_bytes
from tests.scoring.datasets import damaged_inside, red_mask, tiny_dataset
from tests.server import Server


@pytest.fixture
def empty_server(server, tmp_path):
    """`server` has compiled the kernels by now."""
    with Server(tmp_path) as running:
        yield running.wait_until_compiled()


def states(page):
    """Brings each page, menu and form into view, and names it."""
    page.goto("/evaluate")
    expect(page.get_by_role("button", name="Import a zip")).to_be_visible()
    yield "first visit"
    for tab in ("Results", "Write-up"):
        follow(page, tab)
        yield f"empty {tab}"
    page.go_back()
    for menu in (".datasets", "#import", ".add-rows"):
        page.locator(f"{menu} summary").click()
        yield menu
        page.keyboard.press("Escape")

    doubtful = {"a.png": to_bytes(squares()), "a_mask.png": to_bytes(np.uint8(2 - red_mask()))}
    import_zip(page, doubtful | {"alone.jpg": to_bytes(squares())}, "doubtful")
    yield "doubtful masks"
    import_zip(page, tiny_dataset() | damaged_inside(), "tiny")
    page.get_by_text("How the masks are read").click()
    yield "photos"
    press(page, "Run the homework sweep")
    expect(page.locator("#sweep-status")).to_contain_text("14 rows are scored")
    page.get_by_text("Score more").click()
    press(page, "Choose values")
    yield "results"

    page.locator(".heat a").first.click()
    wait_for_picture(page)
    page.locator("#keep > summary").click()
    for status in ("Kept.", "same settings"):
        press(page, "Keep figure")
        expect(page.locator("#keep-status")).to_contain_text(status)
    page.get_by_text("Make your own ground truth").click()
    yield "keeping a figure"
    follow(page, "See the write-up")
    expect(page.locator(".kept .notice")).to_contain_text("Figure 1 has the same settings")
    yield "write-up"
    follow(page, "Read and print the report")
    yield "report"

    follow(page, "Back to the write-up")
    follow(page, "By hand")
    yield "by hand"
    press(page, "Start")
    expect(page.get_by_text("cannot be scored")).to_be_visible()
    yield "a damaged photo"
    follow(page, "Next photo")
    page.get_by_label("Segment 1", exact=True).check()
    press(page, "Score my choice")
    expect(page.locator("#manual-result")).to_contain_text("Accuracy")
    yield "a choice scored"


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desk", "phone"])
def test_no_state_has_a_violation_in_light_or_dark(empty_server, new_page, device):
    page, problems = add_axe(new_page(base_url=empty_server.url, **device)), []
    for state in states(page):
        page.wait_for_load_state()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            problems += problems_on(page, f"{state}, {scheme}")
    assert problems == []
