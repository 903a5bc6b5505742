"""Getting and using the model through a real server, whose hub is a stand-in."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.studio import (
    as_upload,
    choose,
    expect_share,
    new_result,
    open_photo,
    place,
    wait_for_picture,
)
from tests.browser.test_cutout import CAT, CAT_MASK, open_cutout
from tests.models.hub import Hub
from tests.pictures import to_bytes
from tests.server import Server


@pytest.fixture
def hub(weights_file, tmp_path):
    with Hub(weights_file, tmp_path / "hub") as running:
        yield running


@pytest.fixture
def server(hub, tmp_path):
    with Server(tmp_path / "data", env=hub.env) as running:
        yield running.wait_until_compiled()


def status_once(client, holds):
    deadline = time.monotonic() + 60
    while not holds(status := client.get("/api/model").json()):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def sample(client):
    return "/api/images/" + client.post("/api/images", files={"file": to_bytes(CAT)}).json()["id"]


def test_only_the_teachers_own_request_downloads(hub, tmp_path):
    with Server(tmp_path / "data", "--classroom", "--host", "127.0.0.1", env=hub.env) as server:
        teacher, visitor = server.client(0), server.client(1)
        assert visitor.get("/api/model").json()["state"] == "not downloaded"
        for path in ("/api/model/download", "/model"):
            assert visitor.post(path).status_code == visitor.delete(path).status_code == 403
        for client in (teacher, visitor):
            url = sample(client)
            assert "not downloaded" in client.post(f"{url}/encoding").text
            assert "not downloaded" in client.get(f"{url}/features/learned").text
        assert hub.requests == []
        hub.flowing.set()
        teacher.post("/api/model/download")
        status_once(visitor, lambda status: status["state"] == "ready")
        assert not any("torch" in headers["User-Agent"] for headers in hub.requests)
        hub.status = 403
        assert visitor.post(f"{url}/encoding").status_code == 204


def test_a_download_that_is_killed_or_cancelled_can_be_made_again(hub, tmp_path):
    for ending in ("kill", "cancel"):
        with Server(tmp_path / "data", env=hub.env) as server:
            client = server.client()
            assert client.get("/api/model").json()["state"] == "not downloaded"
            client.post("/api/model/download")
            status_once(client, lambda status: status["received"] > 0)
            if ending == "cancel":
                assert client.delete("/api/model/download").json()["state"] == "not downloaded"
                hub.flowing.set()
                client.post("/api/model/download")
                status_once(client, lambda status: status["state"] == "ready")


def test_from_a_failed_download_to_one_click(page, hub):
    open_cutout(page, CAT)
    page.get_by_text("More tools").click()
    hub.status = 403
    page.get_by_role("button", name="Download the learned model").click()
    expect(page.get_by_role("alert")).to_contain_text("the hub answered with error 403")
    page.get_by_role("button", name="Clear").click()
    expect_share(page, 0)
    page.get_by_role("button", name="Guess").click()

    hub.status = 200
    page.get_by_role("button", name="Try the download again").click()
    expect(page.get_by_text("70 MB of 149 MB")).to_be_visible()
    hub.flowing.set()
    expect(page.locator("#tool-hint")).to_have_text("Click a thing to keep it.", timeout=90_000)

    rows, columns = CAT_MASK.nonzero()
    heart = place(page, columns.mean() / CAT.shape[1], rows.mean() / CAT.shape[0])
    choose(page, "Whole")
    page.mouse.move(*heart)
    expect(page.locator("#hover-layer")).to_be_visible()
    page.mouse.click(*heart)
    expect(page.locator(".marker")).to_have_count(1)
    expect_share(page, round(100 * CAT_MASK.mean()))


def test_a_click_replaces_the_guess_and_does_what_its_preview_showed(weights_file, tmp_path):
    with Server(tmp_path / "data", "--model-dir", str(weights_file.parent)) as server:
        client = server.client()
        url = f"{sample(client)}/selection"
        guessed = client.post(url, json={"action": "guess"}).json()
        click = {"action": "click", "points": [[5, 5]], "model": "learned"}
        preview = client.post(f"{url}/preview", json=click).json()
        assert client.get(url).json() == guessed
        assert client.post(f"{url}?screen=true", json=click).json()["screen"] == preview
        assert client.post(url, json={"action": "undo"}).json()["pixels"] == guessed["pixels"]


def test_the_settings_gain_the_feature_once_it_is_downloaded(page, hub):
    open_photo(page, as_upload(to_bytes(CAT)))
    expect(page.get_by_role("checkbox", name="Learned")).to_have_count(0)
    hub.flowing.set()
    page.get_by_role("button", name="Download the learned model").click()
    expect(page.get_by_role("checkbox", name="Learned")).to_have_count(1)
    wait_for_picture(page)
    with new_result(page):
        choose(page, "Learned")
    expect(page.get_by_role("checkbox", name="Learned")).to_be_checked()
