import re

import numpy as np
import pytest
from playwright.sync_api import expect

import grabcat
from grabcat.segmentation.views import VIEWS
from tests.browser.studio import (
    PHONE,
    as_upload,
    choose,
    choose_file,
    download,
    expect_share,
    give_file,
    new_result,
    open_photo,
    open_squares,
    place,
    wait_for_picture,
)
from tests.data import real
from tests.pictures import RED, noise, squares, to_bytes, where
from tests.server import Server

LEFT_SQUARE, RIGHT_SQUARE, BLUE_SQUARE = (0.22, 0.33), (0.78, 0.33), (0.5, 0.75)


def layer_alpha(page, layer, across, down):
    return page.locator(f"#{layer}-layer").evaluate(
        """(canvas, [x, y]) => canvas.hidden ? 0 : canvas.getContext("2d")
            .getImageData(x * canvas.width, y * canvas.height, 1, 1).data[3]""",
        [across, down],
    )


def test_a_cat_from_upload_to_download(page):
    path = real("cats/imgs/grey-cat-grass.jpg")
    cat, truth = grabcat.read_image(path), grabcat.read_image(real("cats/gt/grey-cat-grass.png"))
    open_photo(page, path)
    expected = np.zeros(cat.shape[:2], bool)
    for method, name, (x, y) in [("kmeans", "k-means", (300, 220)), ("hac", "HAC", (240, 260))]:
        with new_result(page):
            choose(page, name)
        labels = grabcat.segment(cat, method=method).labels
        if expected[y, x]:
            page.get_by_role("button", name="Clear").click()
            expect_share(page, 0)
            expected[:] = False
        page.mouse.click(*place(page, x / 600, y / 400))
        expected |= labels == labels[y, x]
        expect_share(page, round(100 * expected.mean()))
    assert (expected == (truth[..., 0] > 0)).mean() > 0.97

    scene = noise(400, 600)
    choose_file(page, "Upload a background", as_upload(to_bytes(scene), "scene.png"))
    expect(page.get_by_role("radio", name="scene.png")).to_be_checked()
    expect(page.locator("#composite")).to_be_visible()
    page.get_by_text("Edges and arranging").click()
    choose(page, "Hard")
    choose(page, "Photo")
    assert np.array_equal(download(page, "Download"), np.where(expected[..., None], cat, scene))
    assert np.array_equal(download(page, "Mask") == 255, expected)
    assert not download(page, "Transparent cut-out")[~expected].any()
    assert np.array_equal(download(page, "Label map"), labels)


def test_hover_and_click_need_no_server(page):
    open_squares(page)
    held = []
    page.route("**/selection?*", lambda route: held.append(route))
    page.mouse.move(*place(page, *LEFT_SQUARE))
    assert layer_alpha(page, "hover", *RIGHT_SQUARE) > 0 == layer_alpha(page, "hover", *BLUE_SQUARE)
    page.mouse.click(*place(page, *LEFT_SQUARE))
    assert layer_alpha(page, "selection", *RIGHT_SQUARE) == 0
    assert layer_alpha(page, "selection", *BLUE_SQUARE) > 0
    expect(page.get_by_role("button", name="Segment 1")).to_have_attribute("aria-pressed", "true")
    held[0].continue_()
    expect_share(page, 15)


def test_pieces_undo_redo_invert_and_clear(page):
    open_squares(page)
    expect(page.locator("#result-notices")).to_contain_text("3 segments, not 5")
    page.mouse.click(*place(page, *LEFT_SQUARE))
    choose(page, "Connected part")
    page.mouse.click(*place(page, *RIGHT_SQUARE))
    expect_share(page, 7)
    for button, share in [("Undo", 15), ("Redo", 7), ("Invert", 93), ("Clear", 0), ("Undo", 93)]:
        page.get_by_role("button", name=button).click()
        expect_share(page, share)


def test_a_segment_splits_and_joins_again(page):
    open_squares(page)
    with new_result(page):
        page.locator("#k").fill("2")
    choose(page, "Split")
    with new_result(page):
        page.mouse.click(*place(page, *BLUE_SQUARE))
    expect(page.locator(".segment")).to_have_text([re.compile(f"{n}%") for n in (83, 15, 2)])
    page.get_by_role("button", name="Undo split").click()
    expect(page.locator(".segment")).to_have_count(2)


def test_the_courses_keys(page):
    open_squares(page)
    page.locator("#frame").focus()
    for key in ["ArrowRight", "t", "ArrowRight", "t", "ArrowLeft", "r", "Enter"]:
        page.keyboard.press(key)
    expect_share(page, 15)
    expect(page.get_by_role("link", name="Download", exact=True)).to_be_focused()
    expect(page.get_by_role("radio", name="Composite")).to_be_checked()


def test_every_view_shows_and_downloads(page):
    open_squares(page)
    for name, view in list(VIEWS.items())[:-1]:
        choose(page, view.title)
        expect(page.locator("#studio")).to_have_attribute("data-view", name)
        assert (download(page, "Download this view").shape[:2] == (60, 90)) != view.is_figure


def test_restarting_loses_nothing(new_page, tmp_path):
    page = new_page()
    with Server(tmp_path) as first:
        open_squares(page, first.url)
        page.mouse.click(*place(page, *LEFT_SQUARE))
        choose(page, "Sunset")
        expect_share(page, 15)
        before = download(page, "Download")
    with Server(tmp_path) as second:
        page.goto(second.url)
        page.get_by_role("link", name="picture.png").click()
        wait_for_picture(page)
        expect(page.get_by_role("radio", name="Course")).to_be_checked()
        assert np.array_equal(download(page, "Download"), before)
        page.get_by_role("button", name="Undo").click()
        expect_share(page, 0)

        page.get_by_role("link", name="Library").click()
        page.get_by_role("button", name="Delete picture.png").click()
        page.get_by_role("button", name="Delete", exact=True).click()
        expect(page.get_by_text("Your photos")).to_have_count(0)


def test_errors_appear_and_the_work_stays(page):
    open_squares(page)
    page.mouse.click(*place(page, *LEFT_SQUARE))
    choose_file(page, "Open a photo", as_upload(b"plain text", "notes.jpg"))
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg: The file is not an image")
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("checkbox", name="Colour", exact=True).uncheck()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one feature")
    with new_result(page):
        page.get_by_role("checkbox", name="Position").check()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert np.array_equal(download(page, "Mask") == 255, where(squares(), RED))


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_dropping_or_pasting_opens_a_photo(page, way):
    page.goto("/")
    give_file(page, way, to_bytes(squares()), "given.png")
    expect(page.get_by_role("heading", name="given.png")).to_be_visible()


def test_dragging_the_cut_sets_k_and_pins_compare(page):
    open_photo(page, as_upload(to_bytes(noise(60, 90))))
    page.get_by_role("button", name="Pin").click()
    choose(page, "Tree")
    tree = page.get_by_role("slider", name="Cut of the tree")
    box = tree.bounding_box()
    with new_result(page):
        page.mouse.click(box["x"] + 200, box["y"] + 1)
    expect(page.locator("#k")).to_have_value("1")
    with new_result(page):
        tree.press("ArrowDown")
    page.get_by_role("button", name="Pin").click()
    page.get_by_role("link", name="Compare (2)").click()
    expect(page.locator(".pinned h2")).to_have_text([re.compile("k = 5"), re.compile("k = 2")])
    page.get_by_role("link", name="Open in the studio").first.click()
    expect(page.locator(".segment")).to_have_count(5)


def test_a_sample_on_a_phone(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    page.get_by_role("button", name="Ginger cat Generated").tap()
    wait_for_picture(page)
    page.touchscreen.tap(*place(page, 0.47, 0.7))
    expect(page.locator("#composite")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
