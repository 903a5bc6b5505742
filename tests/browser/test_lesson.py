"""The lesson as a teacher gives it, and the accessibility of the lab's and the class's pages."""

import pytest
from playwright.sync_api import expect

from grabcat.lab.lessons import BUILT_IN, built_in, read_lesson
from tests.browser import keyboard
from tests.browser.axe import add_axe, problems_on
from tests.browser.lab import (
    address,
    expect_step,
    open_lab,
    press,
    settle,
)
from tests.browser.studio import PHONE, as_upload, choose, choose_file
from tests.pictures import noise, to_bytes
from tests.server import Server

TABS = ["Runs", "Run 20 seeds", "Choose k", "Download", "Lessons", "Key ideas"]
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


@pytest.fixture
def pair(enter, classroom):
    """A teacher who leads, and a student who follows on a phone."""
    teacher = enter(classroom.links[0])
    open_lab(teacher, "step=0&tab=try")
    press(teacher, "Lead the class")
    student = enter(f"{classroom.links[1]}?next=/lab", **PHONE)
    expect(student.get_by_text("You are following your teacher.")).to_be_visible()
    return teacher, student


def open_part(page, lesson, title):
    choose(page, "Lessons")
    page.locator("#lesson-picker").select_option(lesson)
    page.locator("#lesson-parts").get_by_role("link", name=title).click()
    settle(page)


def open_own_photo(page):
    choose_file(page, "Open a photo", as_upload(to_bytes(noise(40, 60)), "<b>mine</b>.png"))
    expect(page.locator("[name=input] :checked")).to_contain_text("mine")
    settle(page)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_part_is_in_sight_for_the_teacher_and_the_student(pair, name):
    teacher, student = pair
    parts = read_lesson(built_in(name)).parts
    open_part(teacher, name, parts[0].title)
    press(teacher, "Present")
    for part in parts:
        views = set(part.state.show.split("_")) - {"k", "steps"}
        for page in pair:
            expect(page.locator("#guide-question")).to_have_text(part.text)
            settle(page)
            for view in views:
                expect(page.locator(f"[data-shows={view}]").first).to_be_in_viewport(ratio=0.5)
            expect(page.locator(".error")).to_have_count(0)
        assert teacher.evaluate("document.documentElement.scrollHeight") <= 720, part.title
        assert student.evaluate("document.documentElement.scrollWidth") == 390, part.title
        teacher.keyboard.press("n")


def test_a_student_follows_wanders_off_and_rejoins(pair):
    teacher, student = pair
    keyboard.enter(teacher, "button", "Start the lesson")
    expect(teacher.get_by_role("link", name="Next")).to_be_focused()
    keyboard.enter(teacher, "button", "Present")
    settle(teacher)
    for step in (1, 2):
        teacher.keyboard.press("ArrowRight")
        expect_step(student, step)
    press(student, "Step back")
    expect(student.get_by_text("You are on your own.")).to_be_visible()
    teacher.keyboard.press("ArrowRight")
    expect_step(teacher, 3)
    student.reload()
    expect_step(student, 1)
    press(student, "Rejoin")
    expect_step(student, 3)
    assert student.locator("#inertia").text_content() == teacher.locator("#inertia").text_content()
    press(teacher, "Stop leading (1 here)")
    expect(student.locator("#following")).to_be_hidden()


def test_the_class_votes_and_competes(pair):
    teacher, student = pair
    open_part(teacher, "kmeans", "What J does")
    for answer in ("It can rise or fall", "It can only fall or stay"):
        student.get_by_role("button", name=answer).tap()
        expect(teacher.get_by_role("button", name=answer)).to_have_text(f"{answer}1")
    expect(teacher.get_by_role("button", name="It can rise")).to_have_text("It can rise or fall0")
    expect(student.get_by_text("✓ Right")).to_have_count(0)
    press(teacher, "Show the answer")
    expect(student.get_by_text("✓ Right")).to_be_visible()

    open_part(teacher, "kmeans", "Contest")
    expect(student.locator("#guide-title")).to_contain_text("Contest")
    settle(student)
    press(student, "Enter this start")
    expect(student.locator("#status")).to_contain_text("Converged")
    best = student.locator("#inertia").text_content()
    expect(teacher.locator("#contest-summary")).to_contain_text(f"leads with {best}")
    press(teacher, "Clear the tally")
    expect(teacher.locator("#contest-dots")).to_be_hidden()


def test_a_teachers_own_lesson_reaches_the_class_as_text(pair):
    teacher, student = pair
    open_own_photo(teacher)
    press(teacher, "Add this view as a part")
    teacher.get_by_label("Title of the part").fill("<b>Mine</b>")
    teacher.get_by_label("Text or question").fill("# Is *this* <i>text</i>?")
    press(teacher, "Add the part")
    teacher.locator("#lesson-parts").get_by_role("link", name="<b>Mine</b>").click()
    expect(teacher.locator("#guide-title")).to_have_text("<b>Mine</b>.")
    press(teacher, "Share it")
    expect(student.locator("#guide-question")).to_have_text("# Is *this* <i>text</i>?")
    expect(teacher.locator("#unshared")).to_be_hidden()
    settle(student)
    choose(teacher, "Download")
    assert address(student)["input"].startswith("photo-")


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
    open_lab(page, "lesson=kmeans&part=9&seed=8&runs=random.1*random.8&against=random.1&step=999")
    for tab in TABS:
        choose(page, tab)
        audit.check(tab)
    page.locator("summary", has_text="Options").click()
    audit.check("Options")
    audit.check_dialog("Invite the class", "grabcat --classroom")
    for query in (
        "input=drawn",
        "method=hac&beside=true&step=0",
        "k=40&step=0&lesson=kmeans&part=2",
    ):
        open_lab(page, query)
        audit.check(query)
    open_lab(page, "method=mean_shift&step=0&tab=try")
    audit.check_dialog("Add this view as a part", "Title of the part")
    press(page, "Cancel")
    if "phone" not in look:
        press(page, "Present")
        audit.check("Present")
    page.goto("/lessons")
    audit.check("the lessons")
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
    audit.check("switching")
    page.locator("main .primary").click()
    page.get_by_role("link", name="Lab", exact=True).click()
    settle(page)
    open_own_photo(page)
    audit.check_dialog("Invite the class", "only if you share it")
    audit.check_dialog("Share it and show the code", "Only this computer")
    page.goto("/class")
    expect(page.get_by_role("checkbox", checked=True).first).to_be_visible()
    audit.check("the class")
    assert audit.problems == []
