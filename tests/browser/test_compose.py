import numpy as np
from PIL import Image
from playwright.sync_api import expect

from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import balloons
from tests.browser.studio import as_upload, choose, choose_file, drag, give_file, place, save
from tests.browser.test_cutout import CAT, open_cutout
from tests.pictures import from_bytes, to_bytes


def compose_cat_and_balloons(page):
    open_cutout(page, CAT)
    choose(page, "Sunset")
    page.get_by_role("button", name="Arrange").click()
    page.get_by_text("Add a cut-out").click()
    choose_file(
        page, "Upload a photo", as_upload(to_bytes(balloons(Size(600, 400)).pixels), "b.png")
    )
    expect(page.locator("#layers li")).to_have_count(2)


def stored(page):
    return page.request.get(page.url.replace("/compose/", "/api/compositions/")).json()


def test_a_composition_reopens_and_exports_as_it_looks(page):
    compose_cat_and_balloons(page)
    drag(page, place(page, 0.7, 0.7), place(page, 0.4, 0.45))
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
    back, front = (layer["placement"] for layer in stored(page)["layers"])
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


def test_undo_goes_back_through_deleting_moving_backgrounds_and_adding(page):
    compose_cat_and_balloons(page)
    layers, undo = page.locator("#layers button"), page.get_by_role("button", name="Undo")
    before = save(page, "1024 px")
    layers.filter(has_text="picture.png").click()
    for key in ["ArrowLeft", "f", "Delete"]:
        page.keyboard.press(key)
    expect(layers).to_have_text(["b.png"])
    expect(undo).to_be_focused()
    choose(page, "Beach")

    for _ in range(4):
        undo.press("Control+z")
    expect(layers).to_have_text(["b.png", "picture.png"])
    expect(page.get_by_role("radio", name="Sunset")).to_be_checked()
    assert np.array_equal(save(page), before)
    undo.click()
    expect(layers).to_have_text(["picture.png"])
    expect(undo).to_be_disabled()


def test_a_pasted_photo_becomes_a_layer(page):
    compose_cat_and_balloons(page)
    give_file(page, "paste", to_bytes(CAT), "given.png")
    expect(page.locator("#layers button")).to_have_text(["given.png", "b.png", "picture.png"])
