"""What someone waits for in the studio, timed in Chromium from the action to the next frame."""

import tempfile
import time
from functools import partial
from statistics import median

from PIL import Image

import grabcat
from benchmarks.browser import browser_page, warm_server
from benchmarks.inputs import DATA, LARGE_CAT
from benchmarks.measure import best_time, row, table
from grabcat.models.weights import ALL_WEIGHTS, require_weights
from grabcat.runtime.wording import duration
from tests.browser.studio import choose, new_result, wait_for_picture
from tests.server import Server

# Notes when a file is chosen, and when the frame after each new picture begins.
STOPWATCH = """
const now = () => performance.timeOrigin + performance.now();
addEventListener("change", () => sessionStorage.setItem("chosen", now()), true);
window.painted = () => new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.querySelector("#frame:not(.waiting, .stale)")) return;
  observer.disconnect();
  requestAnimationFrame(() => done(now()));
}).observe(document, { subtree: true, attributeFilter: ["data-view"] }));
window.firstPaint = new Promise((done) => document.addEventListener("load", ({ target }) => {
  if (target.id !== "picture" || target.src.endsWith("thumbnail")) return;
  target.decode().catch(() => {}).then(() => requestAnimationFrame(() => done(now())));
}, true));
"""
CHANGE_K = """async (k) => {
  const start = performance.timeOrigin + performance.now();
  const box = Object.assign(document.getElementById("k"), { value: k });
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return await painted() - start;
}"""
CLICK = """(across) => {
  const frame = document.getElementById("frame"), box = frame.getBoundingClientRect();
  const place = { clientX: box.x + across * box.width, clientY: box.y + box.height / 2 };
  const start = performance.now();
  frame.dispatchEvent(new MouseEvent("click", place));
  return performance.now() - start;
}"""

# Smart clicks go through the page's own module; the overlay is painted when "saved" fires.
SMART_CLICK = """async ([across, down, keep, model]) => {
  const address = document.querySelector("script[src*='cutout/main']").src;
  const { selection } = await import(new URL("../studio/selection.js", address));
  const { width, height } = document.getElementById("studio").dataset;
  const points = [[Math.round(across * width), Math.round(down * height)]];
  const start = performance.now();
  await selection.apply({ action: "click", points, keep, model });
  return performance.now() - start;
}"""


def first_segments(page, url, path):
    page.goto(url)
    page.wait_for_load_state("networkidle")
    with page.expect_navigation():
        page.set_input_files("#file-picker", path)
    shown = page.evaluate("async () => await firstPaint - sessionStorage.getItem('chosen')")
    wait_for_picture(page)
    return shown / 1000


def decoding_time(path):
    return best_time(lambda: Image.open(path).load(), repeats=1, rest=2)[0]  # once all is idle


def changes_of_k(page):
    return median(page.evaluate(CHANGE_K, k) for k in range(6, 15)) / 1000


def clicks(page):
    seconds = []
    for across in range(1, 10):
        seconds.append(page.evaluate(CLICK, across / 10) / 1000)
        page.wait_for_timeout(400)
    return median(seconds)


def smart_clicks(page, model):
    page.goto(page.url.split("?")[0] + "?mode=cutout")
    page.wait_for_selector("#studio[data-model=learned]")
    seconds = []
    for across in range(1, 10):
        page.wait_for_timeout(1200)
        seconds.append(
            page.evaluate(SMART_CLICK, [across / 10, 0.6, across % 2 == 1, model]) / 1000
        )
    return median(seconds)


def starting(page):
    with tempfile.TemporaryDirectory() as folder:
        for title in ("first start ever", "later start"):
            start = time.perf_counter()
            with Server(f"{folder}/data", env={"NUMBA_CACHE_DIR": f"{folder}/kernels"}) as server:
                page.goto(server.url, wait_until="commit")
                row(f"{title}: page served", duration(time.perf_counter() - start), "2 s")
                with page.expect_navigation():
                    page.get_by_role("button", name="Coffee Rachel").click()
                page.evaluate("firstPaint")
                row(f"{title}: first result", duration(time.perf_counter() - start), "20 s")
                server.wait_until_compiled()
            page.goto("about:blank")


def run():
    for weights in ALL_WEIGHTS:
        require_weights(weights)
    table("The studio", "wait", "time", "target")
    with browser_page() as page:
        page.add_init_script(STOPWATCH)
        with warm_server() as server:
            for path in (DATA / "cats/imgs/kitten9.jpg", LARGE_CAT):
                size = "12 MP" if path == LARGE_CAT else "0.3 MP"
                pairs = [
                    (decoding_time(path), first_segments(page, server.url, path)) for _ in range(9)
                ]
                decoding, shown = map(median, zip(*pairs, strict=True))
                paired = median(ours / theirs for theirs, ours in pairs)
                ratio = f" ({paired:.1f}x Pillow's {duration(decoding)})"
                large = path == LARGE_CAT
                row(
                    f"{size}: file chosen to segments",
                    duration(shown) + ratio * large,
                    "3x" * large,
                )
                row(f"{size}: change of k, `best`", duration(changes_of_k(page)), "100 ms")
                row(f"{size}: click on a segment, script time", duration(clicks(page)), "16 ms")
                with new_result(page):
                    choose(page, "Course")
                row(f"{size}: change of k, `course`", duration(changes_of_k(page)), "100 ms")
                ready, _ = best_time(partial(grabcat.Selector, grabcat.read_image(path)))
                row(
                    f"{size}: ready for clicks by colour, after decoding", duration(ready), "400 ms"
                )
                for model, target in [("colour", "35 ms"), ("learned", "50 ms")]:
                    seconds = smart_clicks(page, model)
                    row(f"{size}: {model} click to repainted selection", duration(seconds), target)
            page.goto("about:blank")
        starting(page)
