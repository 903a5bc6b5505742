import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.browser.evaluate import follow, import_zip, press
from tests.browser.keyboard import enter, keys, tab_to
from tests.browser.studio import PHONE, as_upload, choose_file, wait_for_picture
from tests.pictures import noise, squares, to_bytes
from tests.scoring.datasets import TINY_ACCURACY, red_mask, tiny_dataset, zipped

KINDS = ["successful", "unsuccessful", "composite"]


def keep(page, kind, count):
    opener, chosen = page.locator("#keep > summary"), page.locator("#keep :checked")
    keys(opener, "Enter")
    keys(chosen, *["ArrowRight"] * (KINDS.index(kind) - KINDS.index(chosen.input_value())))
    enter(page, "button", "Keep figure")
    expect(page.locator("#keep-status")).to_have_text(f"Kept. You have {count} {kind} figures.")
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_the_whole_homework_by_keyboard(page):
    refused = []
    page.on("response", lambda answer: answer.status >= 400 and refused.append(answer.url))
    contents = tiny_dataset() | {"imgs/backgrounds/sea.png": to_bytes(noise(40, 60))}
    page.goto("/evaluate")
    with page.expect_file_chooser() as chooser:
        keys(page.locator("#import summary"), "Enter", "Tab", "Enter")
    chooser.value.set_files(as_upload(zipped(contents), "homework.zip"))
    expect(page.locator(".datasets summary")).to_contain_text("homework")
    enter(page, "button", "Run the homework sweep")
    expect(page.locator("#sweep-status")).to_contain_text("14 rows are scored")
    enter(page, "link", "k")
    expect(page.locator(".scores tbody th").first).to_have_text("6")
    expect(page.get_by_role("link", name="k", exact=True)).to_be_focused()

    results = page.url
    for index in range(6):
        page.goto(results)
        keys(page.locator(".heat a").first, "ArrowDown", *["ArrowRight"] * index, "Enter")
        wait_for_picture(page)
        keep(page, KINDS[index // 3], f"{index % 3 + 1} of 3")
    keys(page.locator(".segment").first, "Space")
    for count in (1, 2):
        keys(page.locator("#backgrounds :checked"), "ArrowLeft")
        keep(page, "composite", f"{count} of 2")

    page.keyboard.press("Enter")
    enter(page, "link", "See the write-up")
    expect(page.locator("#checklist .done")).to_have_count(4)
    for box in page.locator(".heading input, .question textarea").all():
        tab_to(box)
        page.keyboard.type("A & <b>")
    expect(page.locator("#checklist .done")).to_have_count(7)
    with page.expect_download() as started:
        enter(page, "link", "Export the write-up")
    report = zipfile.ZipFile(started.value.path()).read("report.html").decode()
    assert "Figure 8. Composite" in report and "<dd>A &amp; &lt;b&gt;</dd>" in report
    enter(page, "link", "Read and print the report")
    expect(page.locator("dd")).to_have_text(["A & <b>"] * 4)
    page.wait_for_load_state()
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    assert refused == []


def test_an_answer_that_was_not_saved_goes_with_the_next(page):
    page.goto("/evaluate/write-up")
    page.route("**/answers/course?*", lambda route: route.fulfill(status=500), times=1)
    page.get_by_label("Course").fill("CS 131")
    expect(page.locator("#save-state")).to_have_text("Not saved.")
    page.get_by_label("Instructor").fill("Li")
    follow(page, "Read and print the report")
    expect(page.locator("dd").nth(1)).to_have_text("CS 131")
    expect(page.locator("dd").nth(3)).to_have_text("Li")


def test_an_import_shows_the_progress_of_the_server(page):
    page.goto("/evaluate")
    # An upload that is whole, and never answered.
    page.evaluate("""() => {
        XMLHttpRequest.prototype.send = function () {
            this.upload.onprogress({ loaded: 1, total: 1 });
        };
    }""")
    page.route("**/import-progress", lambda route: route.fulfill(json=0.5))
    page.locator("#zip-picker").set_input_files(as_upload(b"held", "slow.zip"))
    expect(page.locator(".toast progress")).to_have_attribute("value", "0.75")


def test_a_folder_with_doubtful_masks_on_a_phone(new_page, tmp_path):
    (tmp_path / "a.png").write_bytes(to_bytes(squares()))
    (tmp_path / "a_mask.png").write_bytes(to_bytes(np.uint8(2 - red_mask())))
    page = new_page(**PHONE)
    page.goto("/evaluate")
    page.locator("#import summary").click()
    choose_file(page, "A folder…", tmp_path)
    page.get_by_label("1 is").select_option("foreground")
    page.get_by_label("2 is").select_option("background")
    press(page, "Use these meanings")
    expect(page.get_by_role("button", name="Run the homework sweep")).to_be_visible()
    follow(page, "Results")
    page.get_by_text("Score more").click()
    press(page, "Choose values")
    expect(page.get_by_text("HAC linkage")).to_be_hidden()
    for value in ("HAC", "Each with position"):
        page.get_by_role("checkbox", name=value, exact=True).check()
    expect(page.locator("output")).to_have_text("4 rows, 4 segmentations")
    press(page, "Run these")
    expect(page.locator(".heat a").first).to_have_text("100")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove row 3").dblclick()
    expect(page.locator(".scores tbody")).to_have_count(3)
    expect(page.locator("#table")).to_be_focused()


def test_choosing_by_hand_with_the_keys_of_the_course(page):
    import_zip(page, tiny_dataset(), "by-hand")
    follow(page, "By hand")
    press(page, "Start")
    for place, accuracy in [(1, "1.000"), (2, "0.926")]:
        expect(page.get_by_text(f"Photo {place} of 2")).to_be_visible()
        expect(page.locator("#manual-segments input")).to_have_count(3)
        expect(page.locator("#manual-next")).to_have_text("Skip")
        for key in ("ArrowRight", "t", "r", "ArrowRight", "t", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#manual-result")).to_contain_text(accuracy)
        page.keyboard.press("Enter")
    expect(page.locator(".scores tbody")).to_contain_text(f"{TINY_ACCURACY:.3f}")
    expect(page.locator(".scores tbody")).to_contain_text("chosen by hand")
