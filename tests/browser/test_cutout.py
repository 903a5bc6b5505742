import re

import pytest
from playwright.sync_api import expect

from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import sitting_cat
from tests.browser.studio import (
    PHONE,
    as_upload,
    choose,
    choose_file,
    drag,
    expect_share,
    place,
    save,
)
from tests.pictures import squares, to_bytes

CAT, CAT_MASK = sitting_cat(Size(600, 400))


def open_cutout(page, pixels):
    page.goto("/")
    choose_file(page, "Choose a photo", as_upload(to_bytes(pixels)))
    expect(page.locator("#composite")).to_be_visible()


def empty_squares(page):
    open_cutout(page, squares())
    page.get_by_text("More tools").click()
    page.get_by_role("button", name="Clear").click()
    expect_share(page, 0)


def test_opens_with_the_subject_guessed_and_is_remembered(page):
    open_cutout(page, CAT)
    assert not re.search("cluster|k-means|HAC|segment", page.locator("main").inner_text(), re.I)
    expect(page.locator("main").get_by_role("button")).to_have_text(
        ["Undo", "", "Save", "Download the models"]
    )
    assert ((save(page, "Cut-out")[..., 3] > 127) == CAT_MASK).mean() > 0.98
    choose_file(page, "Open a photo", as_upload(to_bytes(squares()), "next.png"))
    expect(page).to_have_title(re.compile("next.png"))
    expect(page.get_by_role("radio", name="Keep")).to_be_checked()


@pytest.mark.parametrize(
    ("answer", "mode"), [("Just cut it out", "cutout"), ("Stay here", "segment")]
)
def test_a_newcomer_who_tries_a_sample_is_asked_once(page, answer, mode):
    for first_time in (True, False):
        page.goto("/")
        page.get_by_role("button", name="Balloons Generated").click()
        if first_time:
            page.get_by_role("link", name=answer).click()
            page.wait_for_url(f"**/*?mode={mode}")
        expect(page.locator("#studio[data-revision]")).to_have_attribute("data-mode", mode)
        expect(page.get_by_role("link", name=answer)).to_have_count(0)


def test_clicks_markers_box_and_eraser(page):
    empty_squares(page)
    x, y = place(page, 0.22, 0.33)
    drag(page, (x, y), (x + 3, y + 2))
    expect_share(page, 7)
    choose(page, "Box")
    drag(page, place(page, 0.62, 0.1), place(page, 0.95, 0.58))
    expect_share(page, 15)
    page.get_by_role("button", name="Take back this keep click").click()
    expect_share(page, 7)
    choose(page, "Brush")
    choose(page, "Remove")
    drag(page, place(page, 0.6, 0.34), place(page, 0.95, 0.34))
    assert save(page, "Mask")[[12, 20], 70].tolist() == [255, 0]


def test_a_click_lands_right_when_zoomed_and_by_keyboard(page):
    empty_squares(page)
    x, y = place(page, 0.5, 0.75)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -500)
    expect(page.locator("#frame")).to_have_css("scale", re.compile(r"^3\."))
    page.mouse.click(x + 80, y)
    expect_share(page, 2)
    page.get_by_role("button", name="Fit").click()
    for key in ["ArrowLeft"] * 18 + ["ArrowUp"] * 7 + ["Enter"]:
        page.locator("#frame").press(key)
    expect_share(page, 9)


def test_a_tap_selects_and_a_pinch_only_zooms(new_page):
    page = new_page(**PHONE)
    empty_squares(page)
    page.touchscreen.tap(*place(page, 0.22, 0.33))
    expect_share(page, 7)
    touch, (x, y) = page.context.new_cdp_session(page), place(page, 0.6, 0.6)
    for kind, gap in [("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0)]:
        points = [{"x": x + side * gap, "y": y} for side in (-1, 1) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator("#frame")).to_have_css("scale", re.compile(r"^(3|2\.9)"))
    expect(page.locator(".marker")).to_have_count(1)


def test_the_picture_can_be_copied(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    open_cutout(page, CAT)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("async () => (await navigator.clipboard.read())[0].types") == ["image/png"]
