"""Choices are kept, none acts unseen, and cancelling or a slip loses nothing."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.studio import (
    api_of,
    as_upload,
    choose,
    choose_file,
    held_back,
    new_result,
    open_photo,
    open_squares,
    place,
    stored_settings,
    wait_for_picture,
)
from tests.browser.test_cutout import CAT, open_cutout
from tests.pictures import squares, to_bytes


def cancel(page, task):
    page.locator(".toast", has_text=task).get_by_role("button", name="Cancel").click()


def set_k(page, k):
    with new_result(page):
        page.locator("#k").fill(str(k))


def pin_each(page, *ks):
    open_squares(page)
    for count, k in enumerate(ks, 1):
        set_k(page, k)
        page.get_by_role("button", name="Pin").click()
        expect(page.get_by_role("link", name=f"Compare ({count})")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".pinned h2")).to_have_count(len(ks))


def test_a_pins_settings_are_kept_once_it_is_worked_on(page):
    pin_each(page, 2, 3)
    page.get_by_role("link", name="Open in the studio").first.click()
    wait_for_picture(page)
    assert stored_settings(page)["k"] == 3
    page.mouse.click(*place(page, 0.5, 0.5))
    page.get_by_role("link", name="Library").click()
    page.locator("a.card").click()
    expect(page.locator("#k")).to_have_value("2")


def test_a_double_click_unpins_one_and_that_can_be_undone(page):
    pin_each(page, 2, 3)
    expect(page.locator(".pinned h2")).to_contain_text(["k-means, k = 2", "k-means, k = 3"])
    page.get_by_role("button", name="Unpin").first.dblclick(delay=100)
    expect(page.locator(".pinned h2")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".pinned h2")).to_have_count(2)
    page.reload()
    expect(page.locator(".pinned h2")).to_have_count(2)


def test_what_acts_out_of_sight_is_named_and_can_be_turned_off(page):
    open_photo(page, as_upload(to_bytes(CAT)))
    expect(page.locator("#also-acting")).to_be_hidden()
    choose(page, "k-means")
    page.locator("[name=features][value=rgb]").check()
    for name in ("xy", "lab", "texture", "border", "sides", "subject"):
        page.locator(f"[name=features][value={name}]").uncheck()
    page.locator("[name=features][value=xy]").check()
    expect(page.locator("#also-acting")).to_contain_text("Superpixels: 2,000; Smoothing: 0.65")
    assert stored_settings(page)["features"] == ["rgb", "xy"]
    page.get_by_role("button", name="Reset to the course").click()
    expect(page.locator("#also-acting")).to_be_hidden()
    wait_for_picture(page)
    settings = stored_settings(page)
    assert (settings["features"], settings["superpixels"], settings["smooth"]) == (
        ["rgb", "xy"],
        0,
        0,
    )


def test_errors_about_k_are_plain_cover_nothing_and_go_with_their_cause(page):
    open_squares(page)
    page.locator("#k").press("Control+a")
    page.locator("#k").press_sequentially("300")
    page.get_by_role("button", name="Pin").click()
    expect(page.locator(".error")).to_have_text(["k must be at most 256."] * 2)
    page.get_by_role("button", name="Pin").click(trial=True)
    page.wait_for_load_state("networkidle")
    set_k(page, 3)
    expect(page.locator(".error")).to_have_count(0)


def test_cancelling_a_drawing_goes_back_to_what_is_shown(page):
    open_squares(page)
    with held_back(page, "**/views/false?*"):
        choose(page, "False colour")
        cancel(page, "Drawing")
    expect(page.get_by_role("radio", name="Outlines")).to_be_checked()
    with held_back(page, "**/views/outlines?*k=2*"):
        page.locator("#k").fill("2")
        cancel(page, "Drawing")
    expect(page.locator("#k")).to_have_value("5")
    wait_for_picture(page)
    assert stored_settings(page)["k"] == 5


def test_reopening_a_photo_guesses_nothing(page):
    open_squares(page)
    address = api_of(page)
    open_cutout(page, CAT)
    page.goto("/")
    page.locator(f"a.card[href*='{address[-24:]}']").click()
    wait_for_picture(page)
    assert not page.request.get(f"{address}/selection").json()["begun"]


def test_a_tool_out_of_sight_does_not_act(page):
    open_cutout(page, CAT)
    smart = page.locator("[name=tool][value=smart]")
    for leave in (
        page.get_by_text("More tools").click,
        lambda: (page.goto("/lab"), page.go_back()),
    ):
        page.get_by_text("More tools").click()
        choose(page, "Box")
        leave()
        expect(smart).to_be_checked()


def test_backgrounds_change_only_when_chosen_and_name_their_photos(page):
    open_cutout(page, CAT)
    page.screenshot()  # which leaves a style attribute on every input
    choose_file(page, "Upload a background", as_upload(to_bytes(squares()), "wall.png"))
    expect(page.get_by_role("radio", name="wall.png")).to_be_checked()
    page.get_by_label("Background colour").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("radio", name="wall.png")).to_be_checked()
    page.get_by_role("link", name="Library").click()
    page.get_by_role("button", name="Delete wall.png").click()
    expect(page.locator("#dialog")).to_contain_text(
        re.compile(r"background of this photo.*picture", re.S)
    )


def test_no_broken_picture_shows(page):
    page.goto("/")
    choose_file(page, "Segment a photo", as_upload(to_bytes(np.zeros((9, 9, 4), np.uint8))))
    expect(page.get_by_role("alert")).to_contain_text("wholly transparent")
    expect(page.locator("#picture")).to_be_hidden()


def test_cancelling_in_the_lab_goes_back_to_what_is_shown(page):
    lab.open_lab(page, "k=4&step=999")
    with held_back(page, "**/api/lab/run?*k=7*"):
        page.locator("#k").fill("7")
        cancel(page, "Clustering")
    lab.settle(page)
    expect(page.locator("#k")).to_have_value("4")
    lab.press(page, "Back to the start")
    lab.expect_step(page, 0)


def test_the_lab_keeps_its_k_and_downloads_what_it_shows(page):
    lab.open_lab(page, "method=hac&k=16&step=999&tab=save")
    lab.press(page, "Step back")
    expect(page.locator("#status")).to_contain_text("17 clusters")
    expect(page.locator("#k")).to_have_value("16")
    lab.press(page, "Play")
    expect(page.locator("#save-pane")).to_contain_text("16 colours")

    with held_back(page, "**/lab/save?*"):
        page.locator("#k").fill("6")
        with page.expect_download() as started:
            page.get_by_role("link", name="Indexed PNG").click()
    lab.settle(page)
    saved = Image.open(started.value.path()).convert("RGB")
    shown = Image.fromarray(lab.painted(page)[..., :3])
    assert len(saved.getcolors()) == 6
    assert (np.asarray(saved.resize(shown.size, Image.NEAREST)) == shown).mean() > 0.9

    page.locator("#k").press("Control+a")
    page.locator("#k").press_sequentially("300")
    expect(page.locator("#k")).to_have_value("256")
    expect(page.locator("#status")).to_contain_text("256 clusters")


def test_a_choice_by_hand_is_kept_without_scoring_it(page):
    page.goto("/evaluate")
    page.get_by_role("link", name="By hand").click()
    lab.press(page, "Start")
    page.get_by_label("Segment 1", exact=True).check()
    page.get_by_role("link", name="Next photo").click()
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_label("Segment 1", exact=True)).to_be_checked()


def test_undo_does_not_act_behind_the_save_dialog(page):
    open_cutout(page, CAT)
    page.get_by_role("button", name="Save", exact=True).click()
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Control+z")
    with page.expect_download():
        page.get_by_role("link", name="Download").click()
    assert page.request.get(f"{api_of(page)}/selection").json()["revision"] == 1
