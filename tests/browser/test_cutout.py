import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from grabcat.imaging.pixels import Size
from grabcat.imaging.scenes import balloons, sitting_cat
from tests.browser.studio import (
    PHONE,
    as_upload,
    choose,
    choose_file,
    expect_share,
    place,
)
from tests.pictures import from_bytes, squares, to_bytes

CAT, CAT_MASK = sitting_cat(Size(600, 400))


def open_cutout(page, pixels):
    page.goto("/")
    choose_file(page, "Choose a photo", as_upload(to_bytes(pixels)))
    expect(page.locator("#composite")).to_be_visible()


def save(page, *choices):
    page.get_by_role("button", name="Save", exact=True).click()
    for name in choices:
        choose(page, name)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download", exact=True).click()
    page.get_by_role("button", name="Close").click()
    return from_bytes(started.value.path().read_bytes())


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def empty_squares(page):
    open_cutout(page, squares())
    page.get_by_text("More tools").click()
    page.get_by_role("button", name="Clear").click()
    expect_share(page, 0)


def test_opens_with_the_subject_guessed_and_is_remembered(page):
    open_cutout(page, CAT)
    assert not re.search("cluster|k-means|HAC|segment", page.locator("main").inner_text(), re.I)
    expect(page.locator("main").get_by_role("button")).to_have_text(["Undo", "", "Save"])
    expect(page.get_by_text("Homework")).to_have_count(0)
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


def test_a_composition_reopens_and_exports_as_it_looks(page):
    open_cutout(page, CAT)
    choose(page, "Sunset")
    page.get_by_text("More tools").click()
    page.get_by_role("button", name="Arrange").click()
    page.get_by_text("Add a cut-out").click()
    choose_file(
        page, "Upload a photo", as_upload(to_bytes(balloons(Size(600, 400)).pixels), "b.png")
    )
    expect(page.locator("#layers li")).to_have_count(2)
    drag(page, place(page, 0.5, 0.5), place(page, 0.4, 0.45))
    for handle, shift in [("scale", (60, 60)), ("rotate", (70, 0))]:
        box = page.locator(f"[data-handle={handle}]").first.bounding_box()
        middle = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
        drag(page, middle, middle + shift)
    page.keyboard.press("PageDown")
    page.locator("#layers").get_by_role("button", name="picture.png").click()
    for key in ["f", "-", "-", "[", "ArrowRight"]:
        page.keyboard.press(key)
    for name in ("Shadow", "Match light"):
        page.get_by_role("button", name=name).click()
    exported = save(page)

    page.reload()
    state = page.request.get(page.url.replace("/compose/", "/api/compositions/")).json()
    back, front = (layer["placement"] for layer in state["layers"])
    assert back["rotation"] > 5 and (front["rotation"], front["flip"]) == (-5, True)
    page.mouse.click(*place(page, 0.99, 0.99))
    page.wait_for_load_state("networkidle")
    shown = from_bytes(page.locator("#frame").screenshot())[..., :3]
    small = [
        np.asarray(Image.fromarray(one).resize((240, 160), Image.BOX), int)
        for one in (shown, exported)
    ]
    difference = np.abs(small[0] - small[1])[2:-2, 2:-2]
    assert difference.mean() < 1.5 and (difference > 40).mean() < 0.002
