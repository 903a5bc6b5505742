"""A class on plain HTTP and behind nginx; lost connections; two tabs."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.studio import (
    as_upload,
    choose_file,
    expect_share,
    open_squares,
    place,
    wait_for_picture,
)
from tests.data import missing
from tests.pictures import squares, to_bytes
from tests.server import Server, free_port
from tests.web.nginx import HOW_TO_GET, documented_nginx, find_nginx


def classroom(folder, port, url):
    options = "--classroom", "--host", "127.0.0.1", "--public-url", url
    return Server(folder / "data", *options, port=port)


def cut_out_and_save(page):
    choose_file(page, "Open a photo", as_upload(to_bytes(squares())))
    wait_for_picture(page)
    page.get_by_role("link", name="Cut out").click()
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download():
        page.get_by_role("link", name="Download", exact=True).click()


def test_a_student_works_on_plain_http_and_returns_after_a_restart(new_page, tmp_path):
    port, page = free_port(), new_page()
    url = f"http://class.test:{port}"
    with classroom(tmp_path, port, url) as first:
        page.goto(url)
        expect(page.get_by_text("You need a link")).to_be_visible()
        page.goto(first.links[1])
        assert (page.url, page.evaluate("isSecureContext")) == (f"{url}/", False)
        cut_out_and_save(page)
        expect(page.get_by_role("button", name="Copy")).to_be_hidden()
    with classroom(tmp_path, port, url) as second:
        assert second.links == first.links
        page.goto(url)
        expect(page.get_by_role("link", name="picture.png")).to_be_visible()


def test_two_students_and_the_teacher_share_one_computer(new_page, tmp_path):
    port, page = free_port(), new_page(viewport={"width": 390, "height": 700})
    with classroom(tmp_path, port, f"http://class.test:{port}") as server:
        owner_link, join_link = server.links
        page.goto(owner_link)
        page.goto(join_link)
        page.get_by_role("button", name="Start as a new student").click()
        page.get_by_role("button", name="Show my link").click()
        expect(page.get_by_role("link", name="Class")).to_have_count(0)
        name = page.get_by_label("Your teacher sees you as")
        name.fill("Teacher")
        name.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("already called Teacher")
        name.fill("Ada")
        with page.expect_response(lambda response: response.status == 204):
            name.press("Enter")
        page.get_by_role("button", name="Done").click()
        expect(page.get_by_text("Keep your link")).to_have_count(0)

        page.goto(join_link)
        expect(page.get_by_role("heading", name="Are you Ada?")).to_be_visible()
        page.get_by_role("button", name="No, start anew").click()
        expect(page.locator(".newcomer b")).to_have_text(re.compile(r"\w+ \w+ \d{3}"))
        page.get_by_role("button", name="My link", exact=True).click()
        page.get_by_role("button", name="Leave this computer").click()
        expect(page.get_by_role("heading", name="You have left")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name="Join the class first")).to_be_visible()

        page.goto(f"{owner_link}?next=/class")
        expect(page.get_by_role("heading", name="Visitors: 2 of")).to_be_visible()
        expect(page.get_by_role("button", name="Clear Ada")).to_be_visible()


def test_a_lesson_is_imported_edited_shared_and_deleted(new_page, tmp_path):
    port, teacher, student = free_port(), new_page(), new_page()
    text = b"# <i>Mine</i>\n\n## One\n\n/lab?input=blobs&k=3\n"
    with classroom(tmp_path, port, f"http://class.test:{port}") as server:
        teacher.goto(f"{server.links[0]}?next=/lessons")
        file = {"name": "mine.md", "mimeType": "text/markdown", "buffer": text}
        choose_file(teacher, "Import a lesson", file)
        card = teacher.get_by_role("region", name="<i>Mine</i>")
        card.get_by_text("More").click()
        card.get_by_role("link", name="Edit").click()
        teacher.get_by_role("textbox").fill(f"{text.decode()}\n## Two\n\n/lab?k=0")
        teacher.get_by_role("button", name="Save").click()
        expect(teacher.get_by_role("alert")).to_contain_text("The link in the part “Two” is wrong")
        teacher.get_by_role("textbox").fill(f"{text.decode()}\n## Two\n\n/lab?k=2")
        teacher.get_by_role("button", name="Save").click()
        with teacher.expect_response("**/class/shared/**"):
            card.get_by_label("Share with the class").check()

        student.goto(f"{server.links[1]}?next=/lessons")
        expect(student.get_by_text("2 parts · from your teacher")).to_be_visible()
        teacher.on("dialog", lambda dialog: dialog.accept())
        card.get_by_text("More").click()
        card.get_by_role("button", name="Delete").click()
        expect(card).to_have_count(0)


@pytest.fixture
def nginx(tmp_path):
    if not find_nginx():
        missing(HOW_TO_GET)
    with documented_nginx(tmp_path) as ports:
        yield ports


def test_behind_nginx_with_https(new_page, nginx, tmp_path):
    (outer, inner), page = nginx, new_page(ignore_https_errors=True)
    with classroom(tmp_path, inner, f"https://class.test:{outer}") as server:
        page.goto(server.links[1])
        cut_out_and_save(page)
    log = (tmp_path / "access.log").read_text()
    assert "/studio/" in log and "/enter/" not in log
    assert all(cookie["secure"] for cookie in page.context.cookies() if cookie["httpOnly"])
    with Server(tmp_path / "data", port=inner):
        page.goto(f"https://class.test:{outer}")
        expect(page.get_by_text("start it with --classroom")).to_be_visible()


def test_a_lost_connection_is_shown_and_the_click_arrives_later(page):
    open_squares(page)
    page.context.set_offline(True)
    page.mouse.click(*place(page, 0.22, 0.33))
    expect(page.get_by_text("Cannot reach GrabCat")).to_be_visible()
    page.context.set_offline(False)
    expect_share(page, 15)
    expect(page.get_by_text("Cannot reach GrabCat")).to_be_hidden()


def test_a_second_tab_is_told_and_overwrites_nothing(new_page):
    first, second = new_page(), new_page()
    open_squares(first)
    second.goto(first.url)
    wait_for_picture(second)
    first.mouse.click(*place(first, 0.22, 0.33))
    expect_share(first, 15)
    second.get_by_role("button", name="Invert").click()
    expect(second.get_by_role("alert")).to_contain_text("changed in another tab")
    expect_share(second, 15)

    with second.expect_response("**/stamp"):
        second.evaluate("dispatchEvent(new Event('blur'))")
    with first.expect_response("**/background?*"):
        first.get_by_role("radio", name="Beach").check()
    second.evaluate("dispatchEvent(new Event('focus'))")
    expect(second.get_by_role("radio", name="Beach")).to_be_checked()


def test_a_busy_server_is_shown_and_asked_again(page):
    open_squares(page)
    page.route("**/selection?*", lambda route: route.fulfill(status=503))
    page.mouse.click(*place(page, 0.22, 0.33))
    expect(page.get_by_text("Busy, retrying")).to_be_visible()
    page.unroute("**/selection?*")
    expect_share(page, 15)
