"""The lab's waits and frame rates, timed in Chromium."""

from statistics import median, quantiles

from benchmarks.browser import browser_page, warm_server
from benchmarks.measure import row, table
from grabcat.runtime.wording import duration
from tests.browser.lab import settle, spot

INPUTS = {
    "opening scene": "input=scene",
    "photo": "input=coffee",
    "photo with position, k = 32": "input=coffee&position=true&k=32",
}
FRAMES = 180

# From a click until the frame that shows its result has been drawn.
WAIT = """async ([button, target, text]) => {
  const start = performance.now(), content = () => document.querySelector(target).textContent;
  const before = content();
  document.querySelector(button).click();
  const isShown = () => content() !== before && content().includes(text);
  while (!isShown()) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return (performance.now() - start) / 1000;
}"""
# Steps or turns in every frame, and gives the seconds that each frame took.
FRAME_TIMES = """async ([turning, count, x, y]) => {
  const scrubber = document.getElementById("scrubber"), cloud = document.getElementById("cloud");
  const times = [await new Promise(requestAnimationFrame)];
  for (let frame = 1; frame <= count; frame++) {
    if (turning) {
      const place = { clientX: x + 4 * frame, clientY: y, isPrimary: true };
      cloud.dispatchEvent(new PointerEvent("pointermove", place));
    } else {
      scrubber.value = 1 + (frame % scrubber.max);
      scrubber.dispatchEvent(new Event("input"));
    }
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => (time - times[index]) / 1000);
}"""


def reruns(page):
    seconds = []
    for _ in range(20):
        seconds.append(page.evaluate(WAIT, ["#rerun", "#result-note", "seed"]))
        page.wait_for_timeout(200)
    return f"{duration(median(seconds))} (slowest {duration(max(seconds))})"


def frame_rate(page, turning):
    x, y = spot(page, "#cloud", 0.03, 0.03)
    page.mouse.move(x, y)
    page.mouse.down()
    seconds = page.evaluate(FRAME_TIMES, [turning, FRAMES, x, y])
    page.mouse.up()
    return f"{FRAMES / sum(seconds):.0f} fps (95% within {duration(quantiles(seconds, n=20)[-1])})"


def k_plots(page):
    """Only the first request for an input computes them."""
    return duration(page.evaluate(WAIT, ["[name=tab][value=k]", "#k-pane", "Silhouette"]))


def run():
    table("The lab", "input", "rerun to painted", "stepping", "rotating", "elbow and silhouette")
    row("target", "100 ms", "60 fps", "60 fps", "500 ms")
    with browser_page() as page, warm_server() as server:
        for title, query in INPUTS.items():
            page.goto(f"{server.url}/lab?{query}&step=999")
            settle(page)
            rates = [frame_rate(page, turning) for turning in (False, True)]
            row(title, reruns(page), *rates, k_plots(page))
        page.goto("about:blank")
