"""A short pass of the three jobs in Debian's Firefox and WebKit, which Playwright cannot drive."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.data import missing
from tests.server import Server


def program(name):
    return shutil.which(name) or missing(f"{name} is not on PATH; see docs/development.md")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    executable, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x900x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, WebKitService(executable, env=env)) as driver:
                yield driver
        finally:
            display.terminate()


class Page:
    def __init__(self, driver, url):
        self.driver, self._url = driver, url

    def open(self, path):
        self.driver.get(self._url + path)

    def until(self, condition):
        ignored = [StaleElementReferenceException]
        return WebDriverWait(self.driver, 60, 0.1, ignored).until(lambda _: condition())

    def find(self, selector, text=""):
        def first():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            shown = (one for one in found if one.is_displayed())
            # WebKit's driver gives no `text` for what may be cut off by an ellipsis.
            return next((one for one in shown if text in one.get_property("innerText")), None)

        return self.until(first)

    def is_true(self, script):
        return self.until(lambda: self.driver.execute_script(f"return {script}"))


@pytest.fixture(scope="module", params=[firefox, webkit])
def other(request, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server, request.param() as driver:
        driver.set_window_size(1280, 860)
        yield Page(driver, server.wait_until_compiled().url)


def test_a_photo_is_cut_out_and_placed(other):
    other.open("/")
    other.find("button.card", "Ginger cat").click()
    other.find("a", "Cut out").click()
    other.find("#selection-summary", "% of the photo")
    other.find("#frame").click()
    other.find(".marker")
    other.find("label[title=Beach]").click()
    other.find("button", "Arrange").click()
    other.find("button", "Shadow").click()
    other.find("[data-command=undo][aria-disabled=false]")
    other.find("button", "Save").click()
    other.is_true("document.querySelector('#save-dialog img').naturalWidth > 0")


def test_a_sweep_is_scored_and_written_up(other):
    other.open("/evaluate")
    other.find("button", "Run the homework sweep").click()
    other.find("a", "Go to the write-up").click()
    other.find("#answer-speed").send_keys("HAC is slower.")
    other.find("#save-state", "Saved.")
    other.find("a", "Read and print the report").click()
    other.find(".answer", "HAC is slower.")


def test_the_lab_draws_and_steps(other):
    other.open("/lab?step=999")
    other.find("main", "Converged.")
    other.is_true(
        "document.getElementById('result').getContext('2d').getImageData(9, 9, 1, 1).data[3] > 0"
    )
    other.is_true(
        "getComputedStyle(document.getElementById('rerun')).backgroundColor === 'rgb(189, 63, 11)'"
    )
    other.find("#rerun").click()
    other.until(
        lambda: "seed=1&" not in other.driver.current_url and "seed=" in other.driver.current_url
    )
    other.find("a, button", "Start the lesson").click()
    other.until(lambda: "lesson=kmeans" in other.driver.current_url)
