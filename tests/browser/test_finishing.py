import io
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.studio import PHONE, api_of, as_upload, choose, choose_file, drag, place, save
from tests.browser.test_cutout import CAT, open_cutout
from tests.pictures import from_bytes, squares, to_bytes
from tests.server import Server


def stored_finish(page):
    return page.request.get(f"{api_of(page)}/choices").json()["finish"]


@pytest.mark.parametrize("device", [{}, PHONE])
def test_each_picture_takes_one_choice(new_page, device):
    page = new_page(**device)
    open_cutout(page, CAT)
    choose(page, "Product")
    product = save(page)
    assert product.shape[0] == product.shape[1] and (product[:5] == 255).all()
    choose(page, "Sticker")
    sticker = save(page)
    assert sticker.shape[1] < CAT.shape[1] and (sticker == 255).all(axis=2).mean() > 0.03
    choose(page, "Profile")
    assert not save(page)[0, 0].any()
    page.reload()
    expect(page.get_by_role("radio", name="Profile")).to_be_checked()


def test_the_subject_is_moved_in_place_and_a_refused_size_changes_nothing(page):
    open_cutout(page, CAT)
    choose(page, "Product")
    expect(page.locator("#studio")).to_have_attribute("data-showing", "other layout")
    with page.expect_response("**/finish?*"):
        drag(page, place(page, 0.5, 0.5), place(page, 0.7, 0.4))
    assert np.allclose(stored_finish(page)["shift"], (0.2, -0.1), atol=0.01)
    expect(page.locator("#frame.moving")).to_have_count(0)

    page.get_by_text("Canvas, outline and shadow").click()
    page.get_by_label("Canvas", exact=True).select_option("exact")
    for side in ("width", "height"):
        page.get_by_label(f"Canvas {side}").fill("9000")
        page.get_by_label(f"Canvas {side}").blur()
    expect(page.get_by_role("alert")).to_contain_text("48 megapixels")
    expect(page.get_by_label("Canvas height")).to_have_value("1000")
    assert stored_finish(page)["canvas"] == "9000x1000"


def test_the_large_view_shows_the_result_and_the_photo(page):
    open_cutout(page, CAT)
    choose(page, "Before")
    expect(page.locator("#result")).to_be_hidden()
    choose(page, "White")
    expect(page.locator("#picture")).to_be_hidden()
    expect(page.locator("#composite")).to_have_attribute("aria-busy", "false")
    assert (from_bytes(page.locator("#frame").screenshot())[5:20, 5:20, :3] > 250).all()


def test_many_photos_from_choosing_to_the_zip(page):
    files = [
        as_upload(to_bytes(pixels), name)
        for name, pixels in [("cat.png", CAT), ("sq.png", squares())]
    ]
    page.goto("/")
    choose_file(page, "Choose a photo", [files[0], as_upload(b"words", "notes.png"), files[1]])
    expect(page.get_by_role("alert")).to_contain_text("notes.png")
    expect(page.locator(".card img.chequer")).to_have_count(2)
    choose(page, "Product")
    page.get_by_role("link", name="sq.png").click()
    expect(page.get_by_role("radio", name="Product")).to_be_checked()
    choose(page, "Before")
    choose(page, "Remove")
    expect(page.locator("#studio[data-revision]")).to_be_visible()
    page.mouse.click(*place(page, 0.22, 0.33))
    page.get_by_role("link", name="All the photos").click()
    expect(page.get_by_role("link", name="sq.png")).to_contain_text("Corrected")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save all").click()
    with zipfile.ZipFile(io.BytesIO(started.value.path().read_bytes())) as archive:
        assert archive.namelist() == ["cat.png", "sq.png"]
        assert (from_bytes(archive.read("cat.png"))[0] == 255).all()


def test_a_folder_gives_its_photos(page, tmp_path):
    (folder := tmp_path / "holiday" / "inner").mkdir(parents=True)
    for path in (
        folder / "a.PNG",
        folder.parent / "b.png",
        folder / ".hidden.png",
        folder / "c.txt",
    ):
        path.write_bytes(to_bytes(squares()))
    page.goto("/")
    choose_file(page, "or a folder", folder.parent)
    expect(page.locator(".card-title")).to_have_text(["a.PNG", "b.png"])


@pytest.fixture
def empty_library(tmp_path):
    with Server(tmp_path) as server:
        yield server.url


def test_the_library_is_searched_ordered_renamed_and_thinned(page, empty_library):
    images = f"{empty_library}/api/images"
    for name in ["Zoë.png", "cat 10.png", "cat 2.png", "dog.png"]:
        page.request.post(images, multipart={"file": as_upload(to_bytes(squares()), name)})
    page.goto(empty_library)
    names = page.locator("[data-shelf] .card-title:visible")
    page.get_by_label("Order").select_option("name")
    expect(names).to_have_text(["cat 2.png", "cat 10.png", "dog.png", "Zoë.png"])
    page.get_by_label("Search by name").fill("zoe")
    page.get_by_role("button", name="Rename Zoë.png").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("Zoe the cat")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Zoe the cat"])

    page.get_by_role("button", name="Select").click()
    page.get_by_label("Choose Zoe the cat").check()
    page.get_by_label("Search by name").fill("cat png")
    page.get_by_role("button", name="All shown").click()
    page.get_by_role("button", name="Delete 2").click()
    with page.expect_navigation():
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    assert [one["name"] for one in page.request.get(images).json()] == [
        "dog.png",
        "Zoe the cat",
    ]
