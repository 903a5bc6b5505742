"""Checking what a page shows with axe-core, and that it fits the screen."""

from tests.data import ROOT, missing

_AXE = ROOT / "node_modules/axe-core/axe.min.js"
_VIOLATIONS = """async () =>
    (await axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


def add_axe(page):
    """Before the page loads, since its policy allows no script to be added later."""
    if not _AXE.exists():
        missing("axe-core is not installed; `npm ci` installs it")
    page.add_init_script(path=_AXE)
    return page


def problems_on(page, name):
    too_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return [f"{name}: {found}" for found in page.evaluate(_VIOLATIONS) + ["too wide"] * too_wide]
