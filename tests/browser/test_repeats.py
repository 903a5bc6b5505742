"""Double clicks, lost answers, Back and second tabs."""

import re

from playwright.sync_api import expect

from tests.browser.studio import choose, new_result, open_squares
from tests.browser.test_compose import compose_cat_and_balloons, stored
from tests.browser.test_cutout import CAT, open_cutout


def lose_the_first_answer(page, pattern):
    """The server makes the change, and the page hears that the connection broke."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)


def test_a_double_click_or_a_lost_answer_adds_one_thing(page):
    page.goto("/evaluate")
    open_cutout(page, CAT)
    choose(page, "Sunset")
    before = len(page.request.get("/api/compositions").json())
    lose_the_first_answer(page, re.compile(r"/api/compositions\?"))
    page.get_by_role("button", name="Arrange").dblclick()
    page.wait_for_url("**/compose/*")
    assert len(page.request.get("/api/compositions").json()) == before + 1

    lose_the_first_answer(page, re.compile(r"/layers\?"))
    page.get_by_text("Add a cut-out").click()
    page.locator("[data-image]").first.dblclick()
    expect(page.locator("#layers li")).to_have_count(2)
    assert len(stored(page)["layers"]) == 2

    page.get_by_text("Homework").click()
    page.get_by_role("button", name="Keep figure").dblclick(delay=150)
    expect(page.locator("#keep-status")).to_contain_text("You have 1 of 2")
    lose_the_first_answer(page, re.compile(r"/figures\?"))
    page.get_by_role("button", name="Keep figure").click()
    expect(page.locator("#keep-status")).to_contain_text("You have 2 of 2")


def test_a_compositions_undo_and_redo_outlive_the_page(page):
    compose_cat_and_balloons(page)
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#layers button")).to_have_count(1)
    page.reload()
    page.keyboard.press("Control+Shift+z")
    expect(page.locator("#layers button")).to_have_count(2)
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()


def test_two_tabs_keep_both_texts_and_back_shows_the_newest(page, new_page):
    other = new_page()
    for tab in (page, other):
        tab.goto("/evaluate/write-up")
    box, others_box = (tab.locator("#answer-speed") for tab in (page, other))
    others_box.fill("The newer answer.")
    expect(other.locator("#save-state")).to_have_text("Saved.")
    box.press_sequentially("Mine")
    expect(box).to_have_value("The newer answer.\n\nMine")
    expect(page.get_by_role("alert")).to_contain_text("Both texts are kept")
    expect(page.locator("#save-state")).to_have_text("Saved.")
    assert page.request.get("/api/answers/speed").json()["text"] == "The newer answer.\n\nMine"

    page.goto("/")
    page.request.put("/api/answers/speed", data={"text": "The newest."})
    page.go_back()
    expect(box).to_have_value("The newest.")


def test_undo_after_a_split_undoes_the_split(page):
    open_squares(page)
    with new_result(page):
        page.get_by_role("spinbutton", name="Segments (k)").fill("2")
    page.locator(".segment").last.click()
    summary = page.locator("#selection-summary")
    expect(summary).to_contain_text("% of the photo")
    taken = summary.inner_text()
    choose(page, "Split")
    with new_result(page):
        page.locator(".segment").first.click()
    for button, segments in [("Undo", 2), ("Redo", 3), ("Undo", 2)]:
        with new_result(page):
            page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator(".segment")).to_have_count(segments)
        expect(summary).to_have_text(taken)
    page.reload()
    expect(page.locator(".segment")).to_have_count(2)


def test_a_stale_tab_shows_the_newer_choice_instead_of_overwriting_it(page):
    open_cutout(page, CAT)
    api = page.url.partition("?")[0].replace("/studio/", "/api/images/")
    page.request.put(f"{api}/background", data={"background": "sample:beach"})
    page.get_by_role("radio", name="Sunset").click()
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    expect(page.get_by_role("radio", name="Beach")).to_be_checked()
