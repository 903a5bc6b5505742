"""The whole job, from a photo to a saved picture and deleting it, by keyboard alone."""

import numpy as np
from playwright.sync_api import expect

from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import balloons, sitting_cat
from tests.browser.keyboard import tab_to
from tests.browser.studio import as_upload
from tests.pictures import from_bytes, to_bytes

GREEN = (0, 200, 0)


def press(page, name, role="button"):
    fold = page.locator("summary", has_text=name)
    tab_to(fold if role == "fold" else page.get_by_role(role, name=name, exact=True))
    page.keyboard.press("Enter")


def upload(page, button, pixels, name):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(as_upload(to_bytes(pixels), name))


def test_the_whole_job_by_keyboard_with_a_clean_console(page):
    complaints = []
    page.on("console", lambda said: said.type in ("warning", "error") and complaints.append(said))
    page.goto("/")
    upload(page, "Choose a photo", sitting_cat(Size(600, 400)).pixels, "keys.png")
    expect(page.locator("#composite")).to_be_visible()

    press(page, "The photo", "application")
    expect(page.locator(".marker")).to_have_count(1)
    press(page, "More tools", "fold")
    press(page, "Fill holes")
    expect(page.locator("#studio")).to_have_attribute("data-revision", "3")

    tab_to(page.get_by_role("radio", name="No background"))
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#background-name")).to_have_text("Beach")
    upload(page, "Upload a background", np.full((400, 800, 3), GREEN, np.uint8), "lawn.png")
    expect(page.get_by_role("radio", name="lawn.png")).to_be_focused()

    press(page, "Arrange: turn, layer, add more")
    press(page, "Add a cut-out", "fold")
    upload(page, "Upload a photo", balloons(Size(600, 400)).pixels, "party.png")
    expect(page.get_by_role("application", name="party.png")).to_be_focused()
    for key in ["-"] * 6 + ["ArrowRight"] * 25:
        page.keyboard.press(key)
    press(page, "Save")
    with page.expect_download() as started:
        press(page, "Download", "link")
    expect(page.get_by_role("dialog")).to_contain_text("keys-composition.png in your downloads")
    picture = from_bytes(started.value.path().read_bytes())
    covered = (picture[..., :3] != GREEN).any(axis=2)
    left, middle, _, right = (part.any() for part in np.array_split(covered, 4, axis=1))
    assert picture.shape[1] == 2 * picture.shape[0] and middle and right and not left

    page.keyboard.press("Escape")
    press(page, "Library", "link")
    expect(page.get_by_role("link", name="keys 2 layers")).to_be_visible()
    press(page, "Delete keys.png")
    tab_to(page.get_by_role("checkbox", name="Delete the composition too"))
    page.keyboard.press("Space")
    press(page, "Delete")
    expect(page.get_by_role("link", name="keys")).to_have_count(0)
    assert complaints == []
