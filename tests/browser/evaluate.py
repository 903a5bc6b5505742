"""Driving the evaluate pages as a person does, by pointer or by keys."""

from playwright.sync_api import expect

from tests.browser.studio import as_upload, choose_file
from tests.evaluation.datasets import zipped

_MOST_TABS = 120


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def import_zip(page, contents, name):
    page.goto("/evaluate")
    page.locator("#import summary").click()
    choose_file(page, "A zip…", as_upload(zipped(contents), f"{name}.zip"))
    expect(page.locator(".datasets summary")).to_contain_text(name)


def tab_to(target):
    expect(target).to_be_visible()
    target.page.wait_for_load_state()
    for _ in range(_MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            return
        target.page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def keys(target, *presses):
    """Reach `target` with Tab alone, then press these."""
    tab_to(target)
    for key in presses:
        target.page.keyboard.press(key)


def enter(page, role, name):
    keys(page.get_by_role(role, name=name, exact=True), "Enter")
