"""What the lab leaves behind: pictures, animations and lessons that need no server."""

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from grabcat.lab.lessons import BUILT_IN, built_in, read_lesson
from tests.browser.lab import expect_step, open_lab, press, settle


def use_menu(page, view, action):
    page.locator(f"[data-view={view}] summary").click()
    page.locator(f"[data-view={view}]").get_by_role("button", name=action).click()


def saved(page, view, action):
    with page.expect_download() as started:
        use_menu(page, view, action)
    return Image.open(started.value.path())


@pytest.mark.parametrize("view", ["original", "result", "cube", "palette", "tab"])
def test_any_view_fills_the_screen_and_is_saved(page, view):
    open_lab(page, "step=999&tab=k")
    expect(page.locator(".k-plot")).to_have_count(2)
    use_menu(page, view, "Fill the screen")
    expect(page.locator(".masthead")).to_be_hidden()
    assert page.locator(f"[data-shows={view}]").bounding_box()["height"] > 500
    with saved(page, view, "Save as a picture") as picture:
        assert max(picture.size) == 1920
        assert len(picture.getcolors(2**24)) > 20
    page.keyboard.press("Escape")
    expect(page.locator(".masthead")).to_be_visible()


def test_an_animation_has_each_step_and_leaves_the_view_as_it_was(page):
    open_lab(page, "input=blobs&k=4&seed=8&step=2")
    with saved(page, "result", "Save the run as an animation") as animation:
        assert animation.n_frames == 8
    expect(page.locator("#step-count")).to_have_text("step 2 of 7")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_saved_lesson_holds_all_that_it_offers(new_page, server, tmp_path, name):
    file = tmp_path / "lesson.html"
    file.write_bytes(httpx.get(f"{server.url}/api/lessons/{name}/offline", timeout=120).content)
    assert file.stat().st_size < 15e6
    page = new_page(offline=True)
    page.goto(file.as_uri())
    for part in read_lesson(built_in(name)).parts:
        if part.state.contest:
            continue
        expect(page.locator("#guide-question")).to_have_text(part.text)
        for choices in page.locator(".lab-controls select:visible").all():
            choices.select_option(index=choices.locator("option").count() - 1)
            settle(page)
        for button in page.locator(".lab-controls button:visible").all():
            button.click()
            settle(page)
        settle(page)
        press(page, "Back to the start")
        press(page, "Step forward")
        expect_step(page, 1)
        expect(page.locator(".error")).to_have_count(0)
        page.get_by_role("link", name="Next").click(force=True)
