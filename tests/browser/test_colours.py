import base64
import io

import numpy as np

import grabcat
from tests.imaging.colours import files, middles
from tests.pictures import from_bytes


def test_declared_colours_are_read_as_chromium_shows_them(browser):
    page, errors = browser.new_page(), {}
    for name, content in files().items():
        page.set_content(f'<img src="data:image/png;base64,{base64.b64encode(content).decode()}">')
        shown = middles(from_bytes(page.locator("img").screenshot()))
        errors[name] = np.abs(middles(grabcat.read_image(io.BytesIO(content))) - shown).max()
    assert {name: error for name, error in errors.items() if error > 4} == {}
