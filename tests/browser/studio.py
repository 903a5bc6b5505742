"""Driving the studio as a person does."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.pictures import from_bytes, squares, to_bytes

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def as_upload(content, name="picture.png"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def choose_file(page, button, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(file)


def give_file(page, way, content, name):
    """`way` is "drop" or "paste"."""
    page.evaluate(
        """([way, bytes, name]) => {
            const data = new DataTransfer();
            data.items.add(new File([Uint8Array.from(bytes)], name));
            document.dispatchEvent(way === "drop" ? new DragEvent(way, { dataTransfer: data })
                : new ClipboardEvent(way, { clipboardData: data }));
        }""",
        [way, list(content), name],
    )


def open_photo(page, file, start="/"):
    page.goto(start)
    choose_file(page, "Segment a photo", file)
    wait_for_picture(page)


def open_squares(page, start="/"):
    open_photo(page, as_upload(to_bytes(squares())), start)
    with new_result(page):
        choose(page, "Course")


def wait_for_picture(page):
    expect(
        page.locator("#studio[data-revision][data-view] #frame:not(.waiting, .stale)")
    ).to_be_visible()


@contextmanager
def new_result(page):
    with page.expect_response(lambda response: "/pieces?" in response.url):
        yield
    wait_for_picture(page)


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def place(page, across, down):
    box = page.locator("#frame").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def download(page, name):
    link = page.get_by_role("link", name=name, exact=True)
    if not link.is_visible():
        page.get_by_text("Other files").click()
    with page.expect_download() as started:
        link.click()
    return from_bytes(started.value.path().read_bytes())


def expect_share(page, percent):
    text = f"{percent}% of the photo is selected." if percent else "Nothing is selected yet."
    expect(page.locator("#selection-summary")).to_have_text(text)


def save(page, *choices):
    page.get_by_role("button", name="Save", exact=True).click()
    for name in choices:
        choose(page, name)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download", exact=True).click()
    page.get_by_role("button", name="Close").click()
    return from_bytes(started.value.path().read_bytes())


@contextmanager
def held_back(page, pattern):
    """Matching requests get no answer until the block ends."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    yield routes
    for route in routes:
        route.continue_()
    page.unroute(pattern)


def api_of(page):
    return f"/api/images/{page.locator('#studio').get_attribute('data-image')}"


def stored_settings(page):
    return page.request.get(f"{api_of(page)}/choices").json()["settings"]


def touch(page, *fingers):
    """Each finger is a list of places, all of one length."""
    session = page.context.new_cdp_session(page)
    for step, places in enumerate(zip(*fingers, strict=True)):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
