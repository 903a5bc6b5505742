from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.samples.labelled import balloons, sitting_cat
from grabcat.scoring.clicker import clicks_needed, simulate
from grabcat.selection.graph_cut import graph_cut
from grabcat.selection.hints import Hint
from tests.data import real
from tests.pictures import BLUE, RED, noise, squares, where


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.fixture(scope="module")
def cat():
    pixels, mask = sitting_cat(Size(300, 200))
    return grabcat.Selector(pixels), mask


@given(st.integers(0, 2**32 - 1))
def test_the_cut_is_the_best_of_all_labellings(seed):
    rng = np.random.default_rng(seed)
    pairs = np.argwhere(np.triu(rng.random((8, 8)) < 0.4, 1))
    gains, costs = rng.normal(size=8), rng.random(len(pairs))

    def worth(chosen):
        return gains @ chosen - costs @ (chosen[pairs[:, 0]] != chosen[pairs[:, 1]])

    best = max(worth(np.array(chosen)) for chosen in product([False, True], repeat=8))
    assert worth(graph_cut(gains, pairs, costs)) == pytest.approx(best)


def test_one_click_or_none_finds_a_plain_subject(cat):
    selector, truth = cat
    assert iou(selector.mask([(150, 110, True)]), truth) > 0.9
    assert iou(selector.guess(), truth) > 0.85
    assert not selector.mask([]).any()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(140, 160), st.integers(0, 199), st.booleans()), max_size=12))
def test_every_click_is_obeyed_and_changes_only_its_own_way(cat, clicks):
    selector, _ = cat
    before = selector.mask(clicks[:-1])
    mask = selector.mask(clicks)
    for (x, y), keep in {(x, y): keep for x, y, keep in clicks}.items():
        assert mask[y, x] == keep
    assert not clicks or (mask[mask != before] == clicks[-1][2]).all()


def test_opposite_clicks_on_adjacent_pixels_both_hold(cat):
    assert cat[0].mask([(150, 110, True), (151, 110, False)])[110, 150:152].tolist() == [
        True,
        False,
    ]


def test_a_click_leaves_the_rest_of_a_selection_alone():
    pixels, truth = balloons(Size(450, 300))
    mask = np.zeros(truth.shape, bool)
    mask[250:, 300:] = noise(50, 150, 1)[..., 0] > 128
    speckled = mask.copy()
    y, x = np.argwhere(truth[:, :100]).mean(axis=0).astype(int)
    grabcat.Selector(pixels).spread(mask, Hint([(x, y)], True), [])
    assert iou(mask[:, :100], truth[:, :100]) > 0.9
    assert np.array_equal(mask[200:, 200:], speckled[200:, 200:])


def test_removing_takes_the_crumbs_that_it_cuts_off():
    pixels = np.full((120, 200, 3), 255, np.uint8)
    pixels[20:100, 20:100], pixels[55:65, 100:150], pixels[54:66, 150:162] = RED, BLUE, RED
    mask = (pixels != 255).any(axis=2)
    grabcat.Selector(pixels).spread(mask, Hint([(125, 60)], False), [])
    assert mask[20:100, 20:100].all() and not mask[:, 100:].any()


def test_a_stroke_takes_all_that_it_crosses():
    mask = np.zeros((60, 90), bool)
    grabcat.Selector(squares()).spread(mask, Hint([(15, 20), (75, 20)], True), [])
    assert mask[20, 15:76].all() and not mask[where(squares(), BLUE)].any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (9, 3)])
def test_tiny_photos_work(shape):
    selector = grabcat.Selector(noise(*shape))
    assert selector.mask([(0, 0, True)])[0, 0] and selector.guess().any()
    assert grabcat.matte(noise(*shape), selector.guess()).shape == (*shape, 4)


def test_transparent_pixels_are_never_selected():
    pixels = np.dstack([squares(), where(squares(), RED) * np.uint8(255)])
    mask = grabcat.Selector(pixels).mask([(0, 0, True), (20, 20, True)])
    assert mask[20, 20] and not mask[pixels[..., 3] == 0].any()


def test_dithered_transparency_does_not_make_a_region_of_every_dot():
    dots = np.indices((400, 400)).sum(axis=0) % 2 == 0
    mask = grabcat.Selector(np.dstack([noise(400, 400), dots * np.uint8(255)])).mask(
        [(399, 399, True)]
    )
    assert mask[399, 399] and mask.sum() > 1 and not mask[~dots].any()


@pytest.mark.parametrize(
    ("click", "cause"),
    [((300, 0, True), "outside"), ((-1, 0, True), "outside"), ((1, 2), "x, y, keep")],
)
def test_a_bad_click_is_named(cat, click, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        cat[0].mask([click])


def test_the_simulated_clicker_goes_for_the_deepest_mistake():
    class Recorder:
        def mask(self, clicks):
            self.clicks = clicks
            return np.ones((9, 20), bool)

    truth, recorder = np.zeros((9, 20), np.uint8), Recorder()
    truth[:5, :5], truth[:, 5:11] = 255, 128
    assert simulate(recorder, truth, most_clicks=2) == [25 / 126] * 2
    assert recorder.clicks == [(2, 2, True), (15, 4, False)]
    assert [clicks_needed(ious) for ious in ([0.5, 0.9], [0.5])] == [2, 20]


def test_few_clicks_cut_out_the_courses_cats():
    needed = []
    for path in real("cats/imgs").glob("*.jpg"):
        truth = grabcat.read_image(real(f"cats/gt/{path.stem.lower()}.png"))[..., 0]
        needed.append(clicks_needed(simulate(grabcat.Selector(grabcat.read_image(path)), truth)))
    assert len(needed) == 17 and np.mean(needed) <= 3.5


def test_a_mask_depends_only_on_its_clicks_and_not_on_earlier_calls():
    one, two, three = (20, 20, True), (70, 20, True), (20, 20, False)
    selector = grabcat.Selector(squares())
    for clicks in ([one], [one, two], [one, two, three], [one, two], [two], []):
        mask = selector.mask(clicks)
        assert np.array_equal(mask, grabcat.Selector(squares()).mask(clicks))
        mask[:] = True  # the caller's to change


@pytest.mark.parametrize("keep", [True, False])
def test_a_click_while_zoomed_in_changes_only_a_small_thing_in_view(keep):
    pixels = np.full((600, 800, 3), (200, 190, 170), np.uint8)
    pixels[100:500, 200:600] = (120, 80, 40)
    gap = np.zeros((600, 800), bool)
    gap[400:500, 390:410] = True
    pixels[gap] = (200, 190, 170)
    mask = np.zeros((600, 800), bool)
    mask[100:500, 200:600] = True
    mask = ~mask if keep else mask
    before = mask.copy()
    hint = Hint([(400, 450)], keep, view=((270, 350), (530, 550)))
    grabcat.Selector(pixels).spread(mask, hint, [])
    assert np.array_equal(mask != before, gap)


def test_a_zoomed_click_with_no_outline_near_is_a_dab():
    pixels, mask = np.full((600, 800, 3), 99, np.uint8), np.ones((600, 800), bool)
    selector = grabcat.Selector(pixels)
    selector.spread(mask, Hint([(400, 300)], False, view=((300, 200), (500, 400))), [])
    assert not mask[300, 400] and (~mask).sum() < 0.07 * 200**2
    with pytest.raises(grabcat.GrabCatError, match="outside its view"):
        selector.spread(mask, Hint([(9, 9)], False, view=((300, 200), (500, 400))), [])
