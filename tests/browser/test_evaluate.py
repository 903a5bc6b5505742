import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.browser.studio import PHONE, as_upload, choose_file, wait_for_picture
from tests.evaluation.datasets import TINY_ACCURACY, red_mask, tiny_dataset, zipped
from tests.pictures import noise, squares, to_bytes


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def import_zip(page, contents, name):
    page.goto("/evaluate")
    page.locator("#import summary").click()
    choose_file(page, "A zip", as_upload(zipped(contents), f"{name}.zip"))
    expect(page.locator(".datasets summary")).to_contain_text(name)


def keep(page, kind):
    page.locator("#keep summary").click()
    page.locator("#keep").get_by_role("radio", name=kind, exact=True).check()
    press(page, "Keep figure")
    expect(page.locator("#keep-status")).to_contain_text(f"{kind.lower()} figure")
    page.keyboard.press("Escape")


def test_the_whole_homework(page):
    contents = tiny_dataset() | {"imgs/backgrounds/sea.png": to_bytes(noise(40, 60))}
    import_zip(page, contents, "homework")
    press(page, "Run the homework sweep")
    expect(page.locator(".heat a")).to_have_count(2 * 14)
    follow(page, "k")
    expect(page.locator(".scores tbody th").first).to_have_text("6")

    results = page.url
    for index, kind in enumerate(["Successful"] * 3 + ["Unsuccessful"] * 3):
        page.goto(results)
        page.locator(".heat a").nth(index).click()
        wait_for_picture(page)
        keep(page, kind)
    page.locator(".segment").last.click()
    for index in range(2):
        page.locator("#backgrounds input[value*=':']").nth(index).check()
        keep(page, "Composite")

    page.goto("/evaluate/write-up")
    for box in page.locator(".heading input, .question textarea").all():
        box.fill("Mine & <mine>")
    expect(page.locator("#checklist .done")).to_have_count(7)
    with page.expect_download() as started:
        follow(page, "Export the write-up")
    report = zipfile.ZipFile(started.value.path()).read("report.html").decode()
    assert "Figure 8. Composite" in report and "<dd>Mine &amp; &lt;mine&gt;</dd>" in report


def test_a_folder_with_doubtful_masks_on_a_phone(new_page, tmp_path):
    (tmp_path / "a.png").write_bytes(to_bytes(squares()))
    (tmp_path / "a_mask.png").write_bytes(to_bytes(np.uint8(2 - red_mask())))
    page = new_page(**PHONE)
    page.goto("/evaluate")
    page.locator("#import summary").click()
    choose_file(page, "A folder", tmp_path)
    page.get_by_label("1 is").select_option("foreground")
    page.get_by_label("2 is").select_option("background")
    press(page, "Use these meanings")
    expect(page.get_by_role("button", name="Run the homework sweep")).to_be_visible()
    follow(page, "Results")
    press(page, "Choose values")
    for value in ("HAC", "Each with position"):
        page.get_by_role("checkbox", name=value, exact=True).check()
    expect(page.locator("output")).to_have_text("4 rows, 4 segmentations")
    press(page, "Run these")
    expect(page.locator(".heat a").first).to_have_text("100")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    press(page, "Remove row 4")
    expect(page.locator(".scores tbody")).to_have_count(3)


def test_choosing_by_hand_with_the_keys_of_the_course(page):
    import_zip(page, tiny_dataset(), "by-hand")
    follow(page, "By hand")
    press(page, "Start")
    for place, accuracy in [(1, "1.000"), (2, "0.926")]:
        expect(page.get_by_text(f"Photo {place} of 2")).to_be_visible()
        expect(page.locator("#manual-segments input")).to_have_count(3)
        for key in ("ArrowRight", "t", "r", "ArrowRight", "t", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#manual-result")).to_contain_text(accuracy)
        page.keyboard.press("Enter")
    expect(page.locator(".scores tbody")).to_contain_text(f"{TINY_ACCURACY:.3f}")
    expect(page.locator(".scores tbody")).to_contain_text("chosen by hand")
