"""Pictures to train on: each labelled photo as it is, and seeded variations of it."""

import cv2
import numpy as np

import grabcat

HELD_BACK = 8  # every eighth photo is for validation


def split(folder):
    """The (pixels, mask) pairs for training, and those for validation."""
    pairs = [
        (
            grabcat.read_image(path)[..., :3],
            grabcat.read_image(folder / "masks" / f"{path.stem}.png")[..., 0] > 128,
        )
        for path in sorted((folder / "images").iterdir())
    ]
    training = [pair for number, pair in enumerate(pairs) if number % HELD_BACK]
    return training, pairs[::HELD_BACK]


def variations(pairs, way, seed):
    random = np.random.default_rng(seed)
    for pixels, mask in pairs:
        pixels, share = way(pixels, mask.astype(np.float32), pairs, random)
        if way is not unchanged:
            if way is mirrored or random.random() < 0.5:
                pixels, share = pixels[:, ::-1], share[:, ::-1]
            pixels = _recoloured(pixels, random)
        yield np.ascontiguousarray(pixels), np.ascontiguousarray(share)


def unchanged(pixels, share, pairs, random):
    return pixels, share


def mirrored(pixels, share, pairs, random):
    return pixels, share


def close_up(pixels, share, pairs, random):
    """Portraits and pets often fill the frame and run out of it, which the data's seldom do."""
    left, top, width, height = cv2.boundingRect(np.uint8(share))
    above, below, before, after = random.uniform((-0.1, -0.4, -0.2, -0.2), 0.25)
    rows = slice(max(0, int(top - above * height)), int(top + (1 + below) * height) + 1)
    columns = slice(max(0, int(left - before * width)), int(left + (1 + after) * width) + 1)
    return pixels[rows, columns], share[rows, columns]


def tilted(pixels, share, pairs, random):
    height, width = share.shape
    centre = random.uniform(0.3, 0.7, 2) * (width, height)
    turn = cv2.getRotationMatrix2D(centre, random.uniform(-25, 25), random.uniform(0.9, 1.4))
    return [
        cv2.warpAffine(plane, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
        for plane in (pixels, share)
    ]


def pasted(pixels, share, pairs, random):
    """On another photo's scenery, or on a plain ground as in a shop. Some get no subject."""
    height, width = share.shape
    ground = _scenery(pairs, random) if random.random() < 0.65 else _plain(random)
    ground = cv2.resize(ground, (width, height), interpolation=cv2.INTER_CUBIC).astype(np.float32)
    if random.random() < 0.12:
        return np.uint8(ground.clip(0, 255)), np.zeros_like(share)
    scale = random.uniform(0.45, 1.05)
    shift = random.uniform(0, 1, 2) * (1 - scale) * (width, height)
    move = np.column_stack([np.eye(2) * scale, shift])
    pixels = cv2.warpAffine(pixels, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
    share = cv2.GaussianBlur(cv2.warpAffine(share, move, (width, height)), (0, 0), 0.6)
    drop = np.column_stack([np.eye(2), random.uniform((-15, 0), 15)])
    shadow = cv2.GaussianBlur(cv2.warpAffine(share, drop, (width, height)), (0, 0), 5)
    ground *= 1 - random.uniform(0, 0.5) * shadow[..., None]
    return np.uint8((ground + share[..., None] * (pixels - ground)).clip(0, 255)), share


def _scenery(pairs, random):
    """A large part of some photo that has none of its subject."""
    while True:
        pixels, mask = pairs[random.integers(len(pairs))]
        height, width = np.int32(mask.shape * random.uniform(0.35, 0.7, 2))
        top, left = random.integers(np.subtract(mask.shape, (height, width)))
        part = np.s_[top : top + height, left : left + width]
        if not mask[part].any():
            return pixels[part]


def _plain(random):
    corners = random.uniform(60, 280) + random.normal(0, 20, 3) + random.normal(0, 15, (2, 2, 1))
    return np.uint8(corners.clip(0, 255))


def _recoloured(pixels, random):
    values = (pixels / np.float32(255)) ** random.uniform(0.7, 1.4)
    grey = values.mean(axis=2, keepdims=True)
    saturation = 0 if random.random() < 0.1 else random.uniform(0.4, 1.2)
    values = (grey + saturation * (values - grey)) * random.uniform(0.85, 1.1, 3)
    return np.uint8(values.clip(0, 1) * 255)


WAYS = unchanged, close_up, pasted, tilted, mirrored, close_up, tilted
