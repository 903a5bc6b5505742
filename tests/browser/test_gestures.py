"""Taps, drags and pinches go to the thing that they were meant for."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.studio import PHONE, api_of, choose, drag, open_squares, place, touch
from tests.browser.test_compose import compose_cat_and_balloons, stored
from tests.browser.test_cutout import CAT, open_cutout

PAST_A_DOUBLE_TAP_MS = 450


def placements(page, revision):
    expect(page.locator("#compose")).to_have_attribute("data-revision", str(revision))
    return [layer["placement"] for layer in stored(page)["layers"]]


def test_only_a_single_tap_on_a_marker_takes_its_click_back(new_page):
    page = new_page(**PHONE)
    open_cutout(page, CAT)
    x, y = place(page, 0.2, 0.3)
    markers = page.locator(".marker")
    for _ in range(2):
        page.touchscreen.tap(x, y)
    expect(markers).to_have_count(1)
    page.wait_for_timeout(PAST_A_DOUBLE_TAP_MS)
    page.touchscreen.tap(x + 22, y)
    expect(markers).to_have_count(2)
    page.wait_for_timeout(PAST_A_DOUBLE_TAP_MS)
    page.touchscreen.tap(x, y)
    expect(markers).to_have_count(1)

    page.get_by_text("More tools").click()
    choose(page, "Brush")
    for name in ("Undo", "Keep"):
        box = page.locator(".views").get_by_text(name, exact=True).bounding_box()
        assert 0 <= box["y"] < page.locator("#stage").bounding_box()["y"]
    with page.expect_request("**/selection?*") as sent:
        markers.tap(force=True)
    assert sent.value.post_data_json["action"] == "brush"


@pytest.mark.parametrize("first", ["on a marker", "in the margin"])
def test_a_pinch_zooms_wherever_it_starts(new_page, first):
    page = new_page(**PHONE)
    open_cutout(page, CAT)
    x, y = place(page, 0.2, 0.3)
    page.touchscreen.tap(x, y)
    expect(page.locator(".marker")).to_have_count(1)
    x = x if first == "on a marker" else 3
    width = page.locator("#frame").bounding_box()["width"]
    touch(page, [(x, y)] * 3, [(x + gap, y) for gap in (60, 90, 120)])
    assert page.locator("#frame").bounding_box()["width"] > 1.4 * width
    assert page.request.get(f"{api_of(page)}/selection").json()["revision"] == 2


def test_a_box_can_start_beside_the_photo(page):
    open_cutout(page, CAT)
    page.get_by_text("More tools").click()
    choose(page, "Box")
    with page.expect_request("**/selection?*") as sent:
        drag(page, np.subtract(place(page, 0, 0), 6.0).tolist(), place(page, 0.5, 0.5))
    assert sent.value.post_data_json["points"][0] == [0, 0]


def test_a_layer_is_picked_by_what_shows_and_stays_on_the_canvas(page):
    compose_cat_and_balloons(page)
    now = stored(page)
    cat, balloons = (layer["id"] for layer in now["layers"])
    # The cat is seen between the balloons' strings.
    layout = {
        cat: {"x": 0.5, "y": 0.75, "height": 0.3},
        balloons: {"x": 0.5, "y": 0.5, "height": 0.9},
    }
    page.request.put(f"/api/compositions/{now['id']}/layers", data=layout)
    page.reload()
    page.wait_for_load_state("networkidle")
    drag(page, place(page, 0.49, 0.85), place(page, -0.1, 0.85))
    moved, still = placements(page, now["revision"] + 2)
    assert (moved["x"], still["x"]) == (0, 0.5)


def test_pinching_scales_a_layer(new_page):
    page = new_page(**PHONE)
    compose_cat_and_balloons(page)
    before = stored(page)
    x, y = place(page, 0.5, 0.6)
    touch(page, [(x, y)] * 3, [(x + gap, y) for gap in (80, 60, 40)])
    after = placements(page, before["revision"] + 1)
    ratios = [
        one["height"] / was["placement"]["height"]
        for one, was in zip(after, before["layers"], strict=True)
    ]
    assert sorted(ratios) == pytest.approx([0.5, 1], abs=0.02)


def test_a_layer_outlasts_a_lost_connection(page):
    compose_cat_and_balloons(page)
    picture = page.locator("#canvas .layer img").last
    expect(picture).to_be_visible()
    before = picture.get_attribute("src")
    page.context.set_offline(True)
    page.get_by_role("button", name="Shadow").click()
    expect(page.locator("#offline")).to_be_visible()
    expect(picture).to_be_visible()
    page.context.set_offline(False)
    expect(picture).not_to_have_attribute("src", before)
    assert picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth)")


@pytest.mark.parametrize("width", [390, 900])
def test_every_view_is_in_sight(new_page, width):
    page = new_page(viewport={"width": width, "height": 800})
    open_squares(page)
    for label in page.locator("#views label").all():
        expect(label).to_be_in_viewport(ratio=0.99)
