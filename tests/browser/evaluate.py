"""Driving the evaluate pages as a person does, by pointer or by keys."""

from playwright.sync_api import expect

from tests.browser.studio import as_upload, choose_file
from tests.scoring.datasets import zipped


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def import_zip(page, contents, name):
    page.goto("/evaluate")
    page.locator("#import summary").click()
    choose_file(page, "A zip…", as_upload(zipped(contents), f"{name}.zip"))
    expect(page.locator(".datasets summary")).to_contain_text(name)
