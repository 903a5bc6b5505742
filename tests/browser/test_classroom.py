"""A class on plain HTTP and behind nginx; lost connections; two tabs."""

import shutil
import subprocess
import time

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
from tests.data import ROOT, missing
from tests.pictures import squares, to_bytes
from tests.server import Server, free_port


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


@pytest.fixture
def nginx(tmp_path):
    """Runs the documented configuration; yields its port and the one that it forwards to."""
    if not (program := shutil.which("nginx")):
        missing("nginx is not on PATH. Install it, as with `apt install nginx-light`.")
    outer, inner = free_port(), free_port()
    certify = "openssl req -x509 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    site = (ROOT / "docs/classroom.md").read_text().split("```nginx")[1].split("```")[0]
    site = site.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8000", f":{inner}")
    site = site.replace("/etc/ssl/grabcat/", "")
    scratch = "".join(
        f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    head = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(
        f"{head} http {{ access_log access.log; {scratch} {site} }}"
    )
    with subprocess.Popen(
        [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    ) as process:
        while process.poll() is None and not (tmp_path / "nginx.pid").exists():
            time.sleep(0.05)
        yield outer, inner
        process.terminate()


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
