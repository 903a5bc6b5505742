import cv2
import numpy as np
import pytest

import grabcat
from tests.data import real
from tests.pictures import RED, noise, squares, where

GREY, LAWN = np.array([150, 150, 150]), np.array([40, 170, 30])


def fuzzy_disc(side):
    radius = np.hypot(*(np.indices((side, side)) - side / 2))
    alpha = ((0.3 * side - radius) / (side / 60) + 0.5).clip(0, 1)[..., None]
    return (alpha * GREY + (1 - alpha) * LAWN).round().astype(np.uint8), alpha[..., 0]


@pytest.mark.parametrize("side", [500, 1600])
def test_a_soft_edge_is_recovered_without_the_lawns_green(side):
    pixels, alpha = fuzzy_disc(side)
    rgba = grabcat.matte(pixels, alpha > 0.5)
    assert np.abs(rgba[..., 3] / 255 - alpha).sum() < 0.5 * np.abs((alpha > 0.5) - alpha).sum()
    greenness = (rgba[..., 1].astype(int) - rgba[..., 0]) * (rgba[..., 3] / 255)
    hard_greenness = (pixels[..., 1].astype(int) - pixels[..., 0]) * (alpha > 0.5)
    assert np.abs(greenness).sum() < 0.4 * hard_greenness.sum()


def test_a_crisp_edge_stays_crisp():
    pixels = cv2.resize(squares(), None, fx=8, fy=8, interpolation=cv2.INTER_NEAREST)
    mask = where(pixels, RED)
    assert np.array_equal(grabcat.matte(pixels, mask), grabcat.composite(pixels, mask))


@pytest.mark.parametrize("side", [400, 1200])
def test_the_interior_is_untouched_and_the_outside_is_blank(side):
    pixels, mask = noise(side, side), np.zeros((side, side), bool, order="F")
    mask[:, : side // 2] = True
    rgba, deep = grabcat.matte(pixels, mask), np.s_[:, : side * 4 // 10]
    assert (rgba[deep][..., 3] == 255).all() and not rgba[:, side * 6 // 10 :].any()
    assert np.array_equal(rgba[rgba[..., 3] == 255, :3], pixels[rgba[..., 3] == 255])
    assert not rgba[rgba[..., 3] == 0].any()


@pytest.mark.parametrize("value", [False, True])
def test_a_mask_without_an_edge_is_kept(value):
    assert (grabcat.matte(noise(40, 50), np.full((40, 50), value))[..., 3] == 255 * value).all()


def test_a_photo_that_is_already_cut_out_is_left_as_it_is():
    pixels, alpha = fuzzy_disc(200)
    rgba = np.dstack([pixels, (alpha * 255).astype(np.uint8)])
    shown = rgba[..., 3] > 0
    assert np.array_equal(grabcat.matte(rgba, shown), rgba * shown[..., None])


def test_refining_finds_hair_far_from_the_mask_and_only_where_asked():
    alpha = np.zeros((900, 1500), np.uint8)
    alpha[600:] = 255
    for x in range(30, 1500, 45):
        cv2.line(alpha, (x, 600), (x + 60, 240), 255, 6)
    alpha = cv2.resize(alpha, (500, 300), interpolation=cv2.INTER_AREA)[..., None] / 255
    pixels = np.uint8(alpha * GREY + (1 - alpha) * LAWN)
    mask, refine = np.zeros((2, 300, 500), bool)
    mask[200:], refine[60:205, :250] = True, True
    tips, found = alpha[90:150, :, 0], grabcat.matte(pixels, mask, refine)[90:150, :, 3] / 255
    assert np.abs(found - tips)[:, :250].sum() < 0.4 * tips[:, :250].sum()
    assert not found[:, 260:].any()


def test_alpha_errors_on_real_photos():
    errors = []
    for path in sorted(real("matting/images").iterdir())[1::2]:  # those not trained on
        pixels = grabcat.read_image(path)
        alpha = grabcat.read_image(real(f"matting/masks/{path.name}"))[..., 0] / 255
        rows, columns = (np.minimum(np.arange(n) // 8 * 8 + 4, n - 1) for n in alpha.shape)
        for mask in (alpha[rows][:, columns] > 0.5, alpha > 0.5):
            guesses = grabcat.matte(pixels, mask)[..., 3] / 255, mask
            errors.append([np.abs(guess - alpha).sum() for guess in guesses])
    (blocky, blocky_mask), (exact, exact_mask) = np.reshape(errors, (7, 2, 2)).sum(axis=0)
    assert blocky / blocky_mask <= 0.42
    assert exact / exact_mask <= 0.50
