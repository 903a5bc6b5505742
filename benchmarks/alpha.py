"""Matting's accuracy beside the best of several blurs and of pymatting's closed form."""

import cv2
import numpy as np

import grabcat
from benchmarks.inputs import DATA
from benchmarks.matting import closed_form
from benchmarks.measure import row, table


def run():
    ways = {
        "mask": [lambda _, mask: mask],
        "GrabCat": [lambda image, mask: grabcat.matte(image, mask)[..., 3] / 255],
        "blur": [
            lambda _, mask, s=s: cv2.GaussianBlur(mask * 1.0, (0, 0), s) for s in (0.7, 1, 2, 3)
        ],
        "pymatting": [lambda image, mask, b=b: closed_form(image, mask, b) for b in (2, 4, 8)],
    }
    errors = []
    for path in sorted((DATA / "matting/images").iterdir()):
        image = grabcat.read_image(path)
        alpha = grabcat.read_image(DATA / "matting/masks" / path.name)[..., 0] / 255
        rows, columns = (np.minimum(np.arange(n) // 8 * 8 + 4, n - 1) for n in alpha.shape)
        masks = np.ascontiguousarray(alpha[rows][:, columns] > 0.5), alpha > 0.5
        errors.append(
            {
                name: [
                    [np.abs(way(image, mask) - alpha).sum() for way in variants] for mask in masks
                ]
                for name, variants in ways.items()
            }
        )
    title = "Summed alpha error, as a share of the mask's"
    table(title, "photos", "mask", *list(ways)[1:], "target")
    # The edge corrector is trained on the first, the third, and so on.
    for photos, chosen in [("the 7 not trained on", errors[1::2]), ("all 14", errors)]:
        totals = [np.sum([one[name] for one in chosen], axis=0) for name in ways]
        for index, (mask, target) in enumerate([("8×8 blocks", 0.42), ("exact", 0.5)]):
            own, *others = (total[index].min() for total in totals)
            row(photos, mask, *(f"{error / own:.2f}" for error in others), f"{target:.2f}")
