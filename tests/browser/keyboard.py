"""Using a page by keyboard alone."""

from playwright.sync_api import expect

_MOST_TABS = 150


def tab_to(target):
    expect(target).to_be_visible()
    target.page.wait_for_load_state()
    for _ in range(_MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            return
        target.page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def keys(target, *presses):
    """Reach `target` with Tab alone, then press these."""
    tab_to(target)
    for key in presses:
        target.page.keyboard.press(key)


def enter(page, role, name):
    keys(page.get_by_role(role, name=name, exact=True), "Enter")
