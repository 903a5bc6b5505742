"""Starting the Chromium or Chrome that is on PATH."""

import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
HOW_TO_GET = "No Chromium or Chrome is on PATH. Install one, as with `apt install chromium`."
# class.test stands in for a LAN name: browsers treat it as insecure, yet it is this machine.
_FLAGS = ["--disable-quic", "--host-resolver-rules=MAP class.test 127.0.0.1"]


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
