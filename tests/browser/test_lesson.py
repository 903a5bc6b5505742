"""The lesson as a teacher gives it, and the accessibility of the lab's and the class's pages."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import keyboard
from tests.browser.axe import add_axe, problems_on
from tests.browser.lab import (
    address,
    expect_step,
    new_run,
    open_lab,
    painted,
    press,
    settle,
)
from tests.browser.studio import PHONE, as_upload, choose, choose_file
from tests.pictures import from_bytes, noise, to_bytes
from tests.server import Server

TABS = ["Runs", "Run 20 seeds", "Choose k", "Download", "Things to try", "Key ideas"]
LOOKS = {
    "light": {},
    "dark": {"color_scheme": "dark"},
    "light phone": PHONE,
    "dark phone": PHONE | {"color_scheme": "dark"},
}


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("class"), "--classroom", "--host", "127.0.0.1") as server:
        yield server.wait_until_compiled()


@pytest.fixture
def enter(new_page, classroom):
    """Opens a link in a browser of its own."""

    def open_link(link, **options):
        page = new_page(base_url=classroom.url, **options)
        page.goto(link)
        return page

    return open_link


def go_on_to(page, title):
    page.keyboard.press("n")
    expect(page.locator("#guide-title")).to_have_text(f"{title}.")
    settle(page)


def open_own_photo(page):
    choose_file(page, "Open a photo", as_upload(to_bytes(noise(40, 60)), "<b>mine</b>.png"))
    expect(page.locator("[name=input] :checked")).to_contain_text("mine")
    settle(page)


def test_the_lesson_by_keyboard_with_a_student(enter, classroom):
    teacher = enter(classroom.links[0])
    keys, refused = teacher.keyboard, []
    teacher.on("response", lambda answer: answer.status >= 400 and refused.append(answer.url))
    open_lab(teacher)
    keyboard.enter(teacher, "button", "Start the lesson")
    expect(teacher.get_by_role("link", name="Next")).to_be_focused()
    keyboard.enter(teacher, "button", "Present")
    settle(teacher)
    for step in (1, 2, 3):
        keys.press("ArrowRight")
        expect_step(teacher, step)

    keyboard.enter(teacher, "button", "Invite")
    link = teacher.get_by_role("textbox", name="The join link").input_value()
    keys.press("PageDown")  # not while the code covers the views
    keys.press("Enter")
    expect(teacher.get_by_role("dialog")).to_be_hidden()
    student = enter(link, **PHONE)
    for page in (teacher, student):
        expect_step(page, 3)
        expect(page.locator("#guide")).to_contain_text("Take one step at a time")
    assert student.locator("#inertia").text_content() == teacher.locator("#inertia").text_content()

    go_on_to(teacher, "Set k = 2")
    keyboard.tab_to(teacher.locator("#result"))
    keys.press("ArrowLeft")
    expect(teacher.locator("#palette-title")).to_have_text("Distances")
    go_on_to(teacher, "Smooth the gradient")
    expect(teacher.get_by_text("Elbow of J")).to_be_in_viewport()
    with new_run(teacher):
        keyboard.tab_to(teacher.locator("#k-slider"))
        keys.press("ArrowRight")
    expect(teacher.locator("#palette button")).to_have_count(17)
    go_on_to(teacher, "Change the scene")
    keyboard.enter(teacher, "button", "New image")
    go_on_to(teacher, "Run it twice")
    expect(teacher.locator("#result-note")).to_have_text("from seed 1")
    teacher.evaluate("Math.random = () => 0.5")
    keys.press("r")
    expect(teacher.get_by_role("button", name="Seed 5000")).to_be_in_viewport()
    go_on_to(teacher, "Start more wisely")
    expect(teacher.locator("#seeds-pane circle").last).to_be_in_viewport()
    go_on_to(teacher, "Find the apple")
    expect(teacher.locator("#lesson-parts")).to_be_hidden()
    go_on_to(teacher, "Part the twins")
    keyboard.tab_to(teacher.get_by_text("Options", exact=True))
    keys.press("Space")
    keyboard.tab_to(teacher.get_by_label("Add position"))
    keys.press("Space")
    expect(teacher.locator("#result-note")).to_contain_text("with position")
    for title in ("Be fooled by light", "Set a trap", "Break k-means"):
        go_on_to(teacher, title)
        expect(teacher.get_by_label("Start", exact=True)).to_be_hidden()
    expect(teacher.locator("#rival-note")).to_contain_text("J = ")
    assert not np.array_equal(painted(teacher, "#rival"), painted(teacher))
    go_on_to(teacher, "Grow a tree")
    expect(teacher.get_by_role("link", name="Next")).to_be_disabled()
    expect(teacher.locator(".masthead")).to_be_hidden()
    keyboard.enter(teacher, "button", "End the lesson")
    expect(teacher.get_by_role("button", name="Start the lesson")).to_be_focused()
    assert refused == []

    student.get_by_role("link", name="Next").tap()
    expect(student.locator("#palette button")).to_have_count(2)
    open_own_photo(student)
    address(student, k="2", lesson="2")
    choose(student, "Download")
    with student.expect_download() as started:
        student.get_by_role("link", name="Indexed PNG").tap()
    saved = from_bytes(started.value.path().read_bytes())
    assert (saved.shape, np.unique(saved).tolist()) == ((40, 60), [0, 1])


def test_renewing_the_link_keeps_the_keyboards_place(new_page, tmp_path):
    with Server(tmp_path, "--classroom", "--host", "127.0.0.1") as server:
        page = new_page()
        page.goto(f"{server.links[0]}?next=/class")
        page.on("dialog", lambda confirmation: confirmation.accept())
        keyboard.enter(page, "button", "Renew the link")
        expect(page.get_by_role("textbox")).not_to_have_value(server.links[1])
        expect(page.get_by_role("button", name="Renew the link")).to_be_focused()


class Audit:
    """Collects what axe-core finds on a page, and whether it scrolls sideways."""

    def __init__(self, page):
        self.page, self.problems = add_axe(page), []

    def check(self, name):
        # What is awaited is dimmed, and so lacks contrast.
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        self.problems += problems_on(self.page, name)

    def check_dialog(self, button, text):
        press(self.page, button)
        expect(self.page.get_by_role("dialog")).to_contain_text(text)
        self.check(button)


@pytest.mark.parametrize("look", LOOKS)
def test_the_lab_is_accessible(new_page, look):
    page = new_page(**LOOKS[look])
    audit = Audit(page)
    open_lab(page, "lesson=5&seed=8&runs=random.1*random.8&against=random.1&step=999")
    for tab in TABS:
        choose(page, tab)
        audit.check(tab)
    page.get_by_text("Options", exact=True).click()
    audit.check("Options")
    audit.check_dialog("Invite the class", "grabcat --classroom")
    for query in ("input=drawn", "method=hac&beside=true&step=0", "k=40&step=0&lesson=1"):
        open_lab(page, query)
        audit.check(query)
    if "phone" not in look:
        press(page, "Present")
        audit.check("Present")
    page.goto("/lab?input=photo-gone")
    audit.check("a dead link")
    assert audit.problems == []


@pytest.mark.parametrize("look", LOOKS)
def test_the_class_pages_are_accessible(new_page, classroom, look):
    page = new_page(base_url=classroom.url, **LOOKS[look])
    audit = Audit(page)
    page.goto("/lab")
    audit.check("a stranger")
    page.goto(f"{classroom.links[1]}?next=/lab")
    open_own_photo(page)
    audit.check_dialog("My link", "Your personal link")
    page.goto(classroom.links[0])
    expect(page.get_by_role("button", name="Switch")).to_be_visible()
    audit.check("switching")
    press(page, "Switch")
    page.get_by_role("link", name="Lab", exact=True).click()
    settle(page)
    open_own_photo(page)
    audit.check_dialog("Invite the class", "only if you share it")
    audit.check_dialog("Share it and show the code", "Only this computer")
    page.goto("/class")
    expect(page.get_by_role("checkbox", checked=True).first).to_be_visible()
    audit.check("the class")
    assert audit.problems == []
