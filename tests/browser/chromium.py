"""Starting the Chromium or Chrome that is on PATH."""

import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
HOW_TO_GET = "No Chromium or Chrome is on PATH. Install one, as with `apt install chromium`."


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-quic"])
