"""The screen, the store and the download agree, whatever is done and however late the answers."""

import random

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.studio import (
    api_of,
    choose,
    download,
    open_squares,
    place,
    stored_settings,
    wait_for_picture,
)
from tests.pictures import from_bytes

STEPS = 14
# In the page, so that the test goes on acting while answers are on their way.
LATE_ANSWERS = """
const send = fetch;
window.fetch = async (url, options) => {
  const answer = await send(url, options);
  const isResult = /result|views/.test(url);
  const delay = Number((isResult && sessionStorage.resultDelay) || sessionStorage.delay || 0);
  await new Promise((resolve, reject) => {
    setTimeout(resolve, delay);
    options?.signal?.addEventListener("abort", () => reject(options.signal.reason));
  });
  return answer;
};"""
IS_IDLE = """async () => {
  await (await import(document.querySelector("[href$='/saving.js']").href)).upToDate();
}"""


class Person:
    """Each action notes what the person now expects to be chosen."""

    def __init__(self, page, rng):
        self.page, self.rng = page, rng
        self.wanted = {"k": 5, "method": "kmeans", "background": "none"}

    def type_k(self):
        self.wanted["k"] = self.rng.choice([2, 3, 4, 6])
        self.page.locator("#k").fill(str(self.wanted["k"]))

    def switch_method(self):
        self.wanted["method"] = self.rng.choice(["kmeans", "hac"])
        self.page.locator(f"[name=method][value={self.wanted['method']}]").check()

    def choose_view(self):
        choose(self.page, self.rng.choice(["Outlines", "Mean colour", "False colour"]))

    def choose_background(self):
        self.wanted["background"] = self.rng.choice(["none", "#ffffff", "sample:beach"])
        self.page.locator(f"[name=background][value='{self.wanted['background']}']").check()

    def click_photo(self):
        spot = place(self.page, self.rng.random(), self.rng.random())
        self.page.mouse.click(*spot, click_count=self.rng.choice([1, 1, 2]))

    def press_button(self):
        action = self.rng.choice(["undo", "redo", "invert", "clear"])
        button = self.page.locator(f"[data-action={action}]")
        button.click(force=True, click_count=self.rng.choice([1, 2]))

    def reload(self):
        self.page.reload()

    def leave_and_go_back(self):
        self.page.get_by_role("link", name="Library").click()
        expect(self.page.locator(".welcome")).to_be_visible()
        self.page.go_back()

    def cancel_a_change(self):
        self.settle()
        self.page.evaluate("sessionStorage.resultDelay = 60000")
        self.page.locator("#k").fill("9")
        cancel = self.page.locator(".toast", has_text="Segmenting").get_by_role("button")
        cancel.wait_for()
        self.page.evaluate("sessionStorage.resultDelay = ''")
        cancel.click()

    def settle(self):
        wait_for_picture(self.page)
        self.page.evaluate(IS_IDLE)
        expect(self.page.locator("#composite")).to_have_attribute("aria-busy", "false")


ACTIONS = [name for name in vars(Person) if name[0] != "_" and name != "settle"]


def shown(page, selector):
    content = page.locator(selector).evaluate(
        """(picture) => {
            const canvas = new OffscreenCanvas(32, 32), context = canvas.getContext("2d");
            context.imageSmoothingQuality = "high";
            context.drawImage(picture, 0, 0, 32, 32);
            return [...context.getImageData(0, 0, 32, 32).data];
        }"""
    )
    return np.uint8(content).reshape(32, 32, 4)


def look_alike(screen, file):
    small = Image.fromarray(file).convert("RGBA").resize((32, 32), Image.BOX)
    one, other = (
        np.asarray(each.convert("RGBa"), int) for each in (Image.fromarray(screen), small)
    )
    return np.abs(one - other).mean() < 6


def check(person):
    page, wanted = person.page, person.wanted
    with page.expect_download() as started:  # at once, while a result may be pending
        page.locator("#save-view").click()
    person.settle()
    assert f"-{wanted['method']}-k{wanted['k']}-" in started.value.suggested_filename
    view = np.asarray(Image.open(started.value.path()).convert("RGBA"))
    assert look_alike(shown(page, "#picture"), view)

    choices = page.request.get(f"{api_of(page)}/choices").json()
    stored = stored_settings(page) | choices
    assert {name: stored[name] for name in wanted} == wanted
    for name, selector in [
        ("k", "#k"),
        *((one, f"[name={one}]:checked") for one in list(wanted)[1:]),
    ]:
        expect(page.locator(selector)).to_have_value(str(wanted[name]))

    mask = from_bytes(page.request.get(f"{api_of(page)}/exports/mask").body()) > 0
    expect(page.locator("#composite")).to_be_visible(visible=bool(mask.any()))
    if mask.any():
        expect(page.locator("#selection-summary")).to_contain_text(
            f"{int(100 * mask.mean() + 0.5)}%"
        )
        assert look_alike(shown(page, "#composite"), download(page, "Download"))
    expect(page.locator(".error, #offline:visible")).to_have_count(0)


@pytest.mark.parametrize("seed", range(3))
def test_random_actions_leave_screen_store_and_download_alike(page, seed):
    rng = random.Random(seed)
    page.on("dialog", lambda dialog: dialog.accept())
    page.add_init_script(LATE_ANSWERS)
    open_squares(page)
    person = Person(page, rng)
    for _ in range(STEPS):
        page.evaluate(f"sessionStorage.delay = {rng.choice([0, 0, 120])}")
        # The second comes before the first is answered.
        for action in rng.choices(ACTIONS, k=rng.choice([1, 2])):
            print(action)
            getattr(person, action)()
        check(person)
