import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import (
    address,
    drag,
    expect_step,
    inertia,
    new_run,
    open_lab,
    painted,
    press,
    spot,
)
from tests.browser.studio import choose, give_file
from tests.pictures import from_bytes, squares, to_bytes


def test_opens_running_and_survives_new_input_in_mid_play(page):
    open_lab(page, "speed=3")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    for name in ("coffee", "moons", "drawn", "twins", "blobs"):
        page.get_by_label("Input", exact=True).select_option(name)
    expect(page.locator("#result-title")).to_have_text("Clusters")
    expect(page.locator("#status")).to_have_text("Converged. 0 points reassigned.")
    expect(page.locator("#palette button")).to_have_count(8)


def test_steps_follow_the_algorithm_and_j_never_rises(page):
    open_lab(page, "step=0")
    line = page.locator(".algorithm [aria-current]")
    expect(line).to_contain_text("Initialise")
    values, pictures = [], []
    for step in range(1, 7):
        press(page, "Step forward")
        expect_step(page, step)
        expect(line).to_contain_text("Assign" if step % 2 else "Update")
        values.append(inertia(page))
        pictures.append(painted(page))
    assert values == sorted(set(values), reverse=True)
    press(page, "Step back")
    expect(page.locator("#status")).to_have_text(re.compile(r"Assign. [\d,]+ pixels reassigned."))
    assert np.array_equal(painted(page), pictures[4])
    page.get_by_role("slider", name="Step").fill("1")
    expect(page.locator("#status")).to_have_text("Assign. 240,000 pixels assigned.")


def test_reruns_are_kept_ranked_and_compared(page):
    open_lab(page, "seed=8&runs=random.1*random.8&step=999")
    runs = page.locator(".run")
    expect(runs).to_have_count(2)
    expect(page.locator(".run.best")).to_contain_text("Seed 8")
    press(page, "Compare")
    expect(page.locator("#result-note")).to_have_text("from seed 1")
    share = int(page.locator("#result-title").text_content().split("%")[0])
    assert abs((painted(page)[..., 3] > 160).mean() * 100 - share) < 2

    page.evaluate("Math.random = () => 0.5")
    press(page, "Rerun with new seed")
    expect(runs).to_have_count(3)
    expect(runs.first).to_contain_text("Seed 5000")
    expect(page.locator("#status")).to_contain_text("Converged")
    press(page, "New image")
    expect(runs).to_have_count(1)
    address(page, scene="5000", k="8")


def test_a_run_is_not_compared_with_itself(page):
    open_lab(page, "seed=8&runs=random.1*random.8&against=random.1&step=999")
    expect(page.locator("#result-note")).to_have_text("from seed 1")
    page.get_by_role("button", name="Seed 1").click()
    expect(page.locator("#result-note")).to_have_text("k = 8, seed 1")


def test_a_link_shows_the_same_picture_paused_and_back_undoes(page, new_page):
    open_lab(page, "input=cat&position=true&view=segments&step=0")
    with new_run(page):
        page.locator("#k").fill("5")
    page.get_by_role("slider", name="Step").fill("3")
    address(page, k="5", step="3")
    other = new_page()
    other.goto(page.url)
    expect_step(other, 3)
    expect(other.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert np.array_equal(painted(other), painted(page))

    page.go_back()
    expect(page.locator("#palette button")).to_have_count(8)
    expect(page.locator("#k")).to_have_value("8")
    expect_step(page, 0)
    page.go_forward()
    expect_step(page, 3)


def test_pointing_lights_one_cluster_everywhere(page):
    open_lab(page, "input=apple&k=2&step=999")
    cloud = painted(page, "#cloud")
    page.mouse.move(*spot(page, "#original", 0.5, 0.55))
    expect(page.locator("#palette-title")).to_have_text("Distances")
    near, far = map(int, page.locator("#palette span").all_text_contents())
    assert near < 60 < 150 < far
    expect(page.locator("#palette [aria-current] b")).to_have_text("0")
    assert not np.array_equal(painted(page, "#cloud"), cloud)
    page.locator("#palette button").last.hover()
    for canvas in ("#result", "#original"):
        alpha = painted(page, canvas)[..., 3]
        assert alpha[len(alpha) // 2, alpha.shape[1] // 2] < alpha[5, 5] == 255


def test_a_shaky_click_places_a_centre_and_a_drag_moves_one(page):
    open_lab(page, "input=blobs&k=2&init=own&step=0")
    for across in (0.201, 0.801):
        x, y = spot(page, "#result", across, 0.502)
        with new_run(page):
            drag(page, (x, y), (x + 4, y - 3))
    address(page, centers="60_100_240_100", step="0")
    drag(page, (x, y), spot(page, "#result", 0.501, 0.252))
    address(page, centers="60_100_150_50")


def test_the_cube_turns_and_points_can_be_drawn(page):
    open_lab(page, "step=999&yaw=0")
    x, y = spot(page, "#cloud", 0.05, 0.05)
    drag(page, (x, y), (x + 80, y))
    address(page, yaw="40")
    page.get_by_label("Input", exact=True).select_option("drawn")
    expect(page.locator("#status")).to_contain_text("No points yet")
    drag(page, spot(page, "#result", 0.1, 0.2), spot(page, "#result", 0.9, 0.8))
    expect(page.locator("#result-note")).to_contain_text("draw points")
    expect(page.locator("#palette button")).to_have_count(7)


def test_choosing_k_the_seeds_and_the_download(page):
    open_lab(page, "input=apple&step=999&tab=k")
    page.locator(".k-plot").first.locator("a[data-k='3']").click()
    expect(page.locator("#palette button")).to_have_count(3)
    address(page, k="3", init="elbow")
    press(page, "k = 4")
    choose(page, "Run 20 seeds")
    expect(page.locator("#seeds-pane")).to_contain_text("k = 4")
    expect(page.locator("#seeds-pane circle")).to_have_count(40)
    page.locator("#seeds-pane a").last.click()
    address(page, init="k-means++", seed="20")
    choose(page, "Download")
    with page.expect_download() as started:
        page.get_by_role("link", name="Indexed GIF").click()
    assert np.unique(from_bytes(started.value.path().read_bytes())).tolist() == [0, 1, 2, 3]


def test_hac_replays_is_cut_and_stands_beside_kmeans(page):
    open_lab(page, "input=rings&k=2&step=0&speed=4")
    page.get_by_label("Method", exact=True).select_option("hac")
    page.get_by_label("Linkage", exact=True).select_option("single")
    expect(page.locator("#palette span")).to_have_text(["71%", "29%"])
    press(page, "Replay the merges")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("#status")).to_have_text("2 clusters after 238 merges.")

    page.locator("summary", has_text="Options").click()
    page.get_by_label("Beside it").select_option("kmeans")
    page.locator("summary", has_text="Options").click()
    expect(page.locator("#rival-note")).to_have_text("k = 2, seed 1")
    assert painted(page, "#rival").shape == painted(page).shape
    assert not np.array_equal(painted(page, "#rival"), painted(page))
    drag(page, spot(page, "#tree", 0.5, 0.3), spot(page, "#tree", 0.5, 0.01))
    expect(page.locator("#status")).to_have_text("1 cluster after 239 merges.")
    address(page, k="1", method="hac", beside="kmeans")


def test_presenting_takes_a_clickers_keys(page):
    open_lab(page, "step=0")
    press(page, "Present")
    expect(page.locator(".masthead")).to_be_hidden()
    for key, step in [("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        expect_step(page, step)
    expect(page.locator("#runs")).to_be_hidden()
    with new_run(page):
        press(page, "Rerun with new seed")
    expect(page.locator("#runs")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_role("radio", name="Runs", exact=True).click()
    expect(page.locator("#runs")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator(".masthead")).to_be_visible()


def test_hac_names_each_next_merge(page):
    open_lab(page, "input=dozen&method=hac&linkage=single&k=1&clusters=12&step=0")
    expect(page.locator("#status")).to_contain_text("12 clusters. Next: A and B")
    press(page, "Step forward")
    expect(page.locator("#status")).to_have_text("11 clusters. Next: H and I, at 29.")
    expect(page.locator("#measure")).to_have_text("Distance of the last merge")


def test_a_mixture_and_mean_shift_step_and_stand_side_by_side(page):
    open_lab(page, "input=blobs&method=gaussian_mixture&k=4&step=0&beside=mean_shift")
    for words in ("E step.", "M step."):
        press(page, "Step forward")
        expect(page.locator("#status")).to_contain_text(words)
    expect(page.locator("#rival-note")).to_have_text("bandwidth 40, 4 modes")
    page.locator("#bandwidth").fill("200")
    expect(page.locator("#rival-note")).to_have_text("bandwidth 200, 1 mode")
    expect(page.get_by_role("button", name="Rerun with new seed")).to_be_visible()


def test_the_whole_palette_shows_on_a_projector(page):
    open_lab(page, "k=16&step=999&tab=k")
    for _ in ("as a page", "presenting"):
        expect(page.locator("#palette button").last).to_be_in_viewport(ratio=0.99)
        page.locator("#present").click()


def test_a_dropped_photo_stays_in_the_lab_and_presenting_goes_on(page):
    open_lab(page, "k=3")
    press(page, "Present")
    give_file(page, "drop", to_bytes(squares()), "given.png")
    page.wait_for_url("**/lab?*input=photo-*")
    assert address(page)["k"] == "3"
    expect(page.get_by_role("button", name="Stop presenting")).to_be_visible()
