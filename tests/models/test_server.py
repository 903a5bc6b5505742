"""Getting and using the models through a real server, whose hub is a stand-in."""

import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

import grabcat
from grabcat.models.weights import DINOV2
from tests.browser.studio import (
    api_of,
    as_upload,
    choose,
    new_result,
    open_photo,
    place,
    wait_for_picture,
)
from tests.browser.test_cutout import CAT, open_cutout
from tests.data import ROOT, missing
from tests.models.hub import Hub
from tests.pictures import to_bytes
from tests.server import Server


@pytest.fixture
def hub(weights_files, tmp_path):
    with Hub(weights_files, tmp_path / "hub") as running:
        yield running


@pytest.fixture
def server(hub, tmp_path):
    with Server(tmp_path / "data", "--no-download", env=hub.env) as running:
        yield running.wait_until_compiled()


COFFEE = grabcat.read_image(ROOT / "data/samples/coffee.png")


def status_once(client, holds):
    deadline = time.monotonic() + 60
    while not holds(status := client.get("/api/model").json()):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def sample(client, pixels=CAT):
    added = client.post("/api/images", files={"file": to_bytes(pixels)})
    return f"/api/images/{added.json()['id']}"


def test_only_the_teachers_own_request_downloads(hub, tmp_path):
    options = "--classroom", "--host", "127.0.0.1", "--no-download"
    with Server(tmp_path / "data", *options, env=hub.env) as server:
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
        hub.status = 403
        assert visitor.post(f"{url}/encoding").status_code == 204


def test_a_start_downloads_the_finder_first_unless_that_was_declined(hub, tmp_path):
    for ending in ("kill", "decline"):
        with Server(tmp_path / "data", env=hub.env) as server:
            client = server.client()
            status_once(client, lambda status: status["received"] > 0)
            assert "Downloading the subject finder" in client.get("/").text
            if ending == "decline":
                assert client.delete("/api/model/download").json()["state"] == "not downloaded"
    assert all("dinov2" in path for path in hub.requests)
    hub.flowing.set()
    with Server(tmp_path / "data", env=hub.env) as server:
        client = server.client()
        assert client.get("/api/model").json()["state"] == "not downloaded"
        client.post("/api/model/download")
        status_once(client, lambda status: status["state"] == "ready")


def test_another_file_is_not_kept(hub, server):
    client, genuine = server.client(), hub.contents[DINOV2]
    hub.contents[DINOV2] = genuine[:-1] + b"!"
    hub.flowing.set()
    client.post("/api/model/download")
    status = status_once(client, lambda status: status["state"] == "failed")
    assert "wrong checksum" in status["problem"] and not status["finds_subjects"]
    hub.contents[DINOV2] = genuine
    client.post("/api/model/download")
    status_once(client, lambda status: status["state"] == "ready")


def test_from_a_failed_download_to_a_better_guess_and_one_click(page, hub):
    open_cutout(page, COFFEE)
    expect(page.get_by_text("This guess used colour alone")).to_be_visible()
    hub.status = 403
    page.get_by_role("button", name="Download the models").click()
    expect(page.locator("#model-note")).to_contain_text("the hub answered with error 403")

    hub.status = 200
    page.get_by_role("button", name="Try the download again").click()
    expect(page.get_by_text("40 MB of 233 MB")).to_be_visible()
    hub.flowing.set()
    expect(page.locator("#studio")).to_have_attribute("data-model", "learned", timeout=90_000)
    expect(page.get_by_text("This guess used colour alone")).to_be_hidden()
    expect(page.locator("#result")).to_be_visible()
    guessed = page.request.get(f"{api_of(page)}/selection").json()
    assert guessed["guess"]["by"] == "learned"

    choose(page, "Remove")
    page.mouse.move(*place(page, 0.48, 0.36))
    expect(page.locator("#hover-layer")).to_be_visible()
    page.mouse.click(*place(page, 0.48, 0.36))
    expect(page.locator(".marker")).to_have_count(1)
    assert 0 < page.request.get(f"{api_of(page)}/selection").json()["pixels"] < guessed["pixels"]


def test_a_click_corrects_a_good_guess_and_replaces_a_poor_one(weights_files, tmp_path):
    for weights, path in weights_files.items():
        (tmp_path / weights.in_folder).symlink_to(path)
    with Server(tmp_path / "data", "--model-dir", str(tmp_path)) as server:
        client = server.client()
        url = f"{sample(client, COFFEE)}/selection"
        click = {"action": "click", "points": [[5, 5]]}
        for model in ("learned", "colour"):
            guessed = client.post(url, json={"action": "guess", "model": model}).json()
            assert guessed["guess"] == {"by": model, "doubtful": False}
            preview = client.post(f"{url}/preview", json=click).json()
            assert client.get(url).json() == guessed
            clicked = client.post(f"{url}?screen=true", json=click).json()
            # The preview shows what changes, which is everything if the guess is replaced.
            assert (clicked["screen"] == preview) == (model == "colour")
            assert client.post(url, json={"action": "undo"}).json()["pixels"] == guessed["pixels"]


def test_once_the_weights_are_there_nothing_is_contacted(weights_files, tmp_path):
    """strace sees what native libraries do too, such as the runtime's telemetry."""
    if not shutil.which("strace"):
        missing("strace is not installed")
    code = f"""import time, grabcat, grabcat.web.app
image = grabcat.read_image({str(ROOT / "data/samples/coffee.png")!r})
grabcat.cut_out(image), grabcat.Selector(image, "learned").mask([(9, 9, True)])
services = grabcat.web.app.create_app(__import__("pathlib").Path("data")).state.services
services.download_unless_declined()
time.sleep(5)"""
    trace = ["strace", "-f", "--seccomp-bpf", "-o", "calls", "-e", "connect,sendto,sendmmsg,mkdir"]
    subprocess.run([*trace, sys.executable, "-c", code], cwd=tmp_path, check=True)
    calls = (tmp_path / "calls").read_text()
    assert 'mkdir("data"' in calls  # so tracing works
    assert "AF_INET" not in calls and "onnxruntime" not in calls.replace("site-packages/onnx", "")


def test_the_settings_gain_the_feature_once_it_is_downloaded(page, hub):
    open_photo(page, as_upload(to_bytes(CAT)))
    expect(page.get_by_role("checkbox", name="Learned")).to_have_count(0)
    hub.flowing.set()
    page.get_by_role("button", name="Download the models").click()
    expect(page.get_by_role("checkbox", name="Learned")).to_have_count(1)
    wait_for_picture(page)
    with new_result(page):
        choose(page, "Learned")
    expect(page.get_by_role("checkbox", name="Learned")).to_be_checked()
