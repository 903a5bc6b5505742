"""The waits in Chromium, from the action until its result shows or its file is saved."""

from contextlib import contextmanager
from functools import partial

from benchmarks.browser import browser_page, warm_server
from benchmarks.waits.cases import Wait
from tests.browser.studio import choose_file, drag, place

# Playwright's own waits ask only every 100 ms or more.
UNTIL = """async ([selector, text]) => {
  const shows = (one) => one.textContent.includes(text) && one.complete !== false;
  const frame = () => new Promise(requestAnimationFrame);
  const deadline = performance.now() + 60_000;
  while (![...document.querySelectorAll(selector)].some(shows)) {
    if (await frame() > deadline) throw new Error(`${selector} never showed`);
  }
  await frame();
}"""
SEGMENTS = "#studio[data-revision][data-view] #frame:not(.waiting, .stale)"


@contextmanager
def session():
    with warm_server() as server, browser_page() as page:
        page.set_default_timeout(120_000)
        yield partial(use, page, server.url)
        page.goto("about:blank")


def use(page, url, case, timed):
    person = Person(page)
    with timed(Wait.START):
        page.goto(url)
    segment(person, url, case, timed)
    cut_out(person, url, case, timed)
    teach(person, url, case, timed)
    evaluate(person, url, case, timed)


class Person:
    def __init__(self, page):
        self.page = page

    def until(self, selector, text=""):
        self.page.evaluate(UNTIL, [selector, text])

    def rest(self):
        self.page.wait_for_timeout(1500)

    def press(self, text, selector="button, a, summary, label"):
        """By script, since Playwright's click first spends frames on checks."""
        target = self.page.locator(selector, has_text=text).locator("visible=true").first
        target.evaluate("target => target.click()")

    def follow(self, text):
        with self.page.expect_navigation():
            self.press(text)

    def give(self, picker, path):
        with self.page.expect_navigation():
            self.page.set_input_files(picker, path)

    def download(self, link):
        with self.page.expect_download() as started:
            self.page.locator(link).evaluate("link => link.click()")
        started.value.path()

    @contextmanager
    def new_selection(self):
        revision = int(self.page.get_attribute("#studio", "data-revision"))
        yield
        self.until(f"#studio[data-revision='{revision + 1}']")


def at_library(person, url, mode):
    person.page.context.add_cookies([{"name": "mode", "value": mode, "url": url}])
    person.page.goto(url)
    person.rest()


def segment(person, url, case, timed):
    page = person.page
    for wait, path in {Wait.OPEN_HEIC: case.heic, Wait.OPEN: case.photo}.items():
        at_library(person, url, "segment")
        with timed(wait):
            person.give("#file-picker", path)
            person.until(SEGMENTS)
    person.rest()
    with timed(Wait.VIEW):
        person.download("#save-view")

    def choose(name):
        with page.expect_response("**/pieces?*"):
            person.press(name, "label")
        person.until(SEGMENTS)

    choose("Course")
    with timed(Wait.SEGMENT_COURSE):
        choose("HAC")
    with timed(Wait.SEGMENT):
        choose("Best")


def cut_out(person, url, case, timed):
    page = person.page
    at_library(person, url, "cutout")
    with timed(Wait.GUESS):
        person.give("#file-picker", case.photo)
        person.until("#studio[data-revision='1']")
    person.press("More tools")
    spot = place(page, 0.5, 0.5)
    person.rest()
    with timed(Wait.CLICK), person.new_selection():
        page.mouse.click(*spot)
    person.rest()
    with timed(Wait.TIDY):
        for name in ("Fill holes", "Drop specks", "Grow"):
            with page.expect_response("**/selection?*"):
                person.press(name)
    person.press("Box")
    corners = place(page, 0.125, 0.125), place(page, 0.875, 0.875)
    person.rest()
    with timed(Wait.BOX), page.expect_response("**/selection?*"):
        drag(page, *corners)
    person.rest()
    with timed(Wait.UNDO), person.new_selection():
        person.press("Undo")
    save(person, timed(Wait.CUT_OUT), "Cut-out", "PNG")
    with page.expect_response("**/background?*"):
        choose_file(page, "Upload a background", case.heic)
    save(person, timed(Wait.COMPOSITE), "Picture", "JPEG")
    with timed(Wait.ARRANGE):
        person.follow("Arrange")
        person.until("#canvas .layer img[src]")
    save(person, timed(Wait.EXPORT), "JPEG")


def save(person, stopwatch, *choices):
    person.press("Save", "[data-save]")
    for choice in choices:
        person.press(choice, "dialog label")
    person.rest()
    with stopwatch:
        person.download("dialog a[download]")
    person.page.keyboard.press("Escape")


def teach(person, url, case, timed):
    person.page.goto(f"{url}/lab?k=16&step=999")
    person.rest()
    with timed(Wait.LAB):
        with person.page.expect_response("**/api/lab/run?*photo-*"):
            choose_file(person.page, "Open a photo", case.photo)
        person.until("#stage[aria-busy=false]")
    person.rest()
    with timed(Wait.QUANTIZE):
        person.press("Download", "label")
        person.until("a[download]", "GIF")
        person.download("a[href*='quantized.gif']")


def evaluate(person, url, case, timed):
    page = person.page
    page.goto(f"{url}/evaluate")
    with timed(Wait.IMPORT):
        person.give("#zip-picker", case.dataset)
    dataset = page.url.replace("/evaluate/", "/api/datasets/").split("?")[0]
    results = f"{page.url.split('?')[0]}/results"
    with timed(Wait.SWEEP):
        page.request.post(f"{dataset}/sweep", data={"settings": [{}]})
        page.goto(results)
        person.until("#sweep-status:not(:has(progress))")
    person.rest()
    with timed(Wait.RESULTS):
        page.goto(results)
    person.follow("Write-up")
    with timed(Wait.PACK):
        person.download("a[download]")
    page.request.delete(dataset)
