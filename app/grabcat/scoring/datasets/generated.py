"""The built-in dataset: drawn scenes, whose masks are exact."""

from functools import cache, partial

from grabcat.imaging.pixels import Size
from grabcat.imaging.write import encode
from grabcat.samples.labelled import balloons, sitting_cat
from grabcat.scoring.datasets.sources import Files

GENERATED_NAME = "Generated scenes"
_SIZE = Size(480, 320)
_SCENES = [("cat", sitting_cat, 8), ("balloons", balloons, 4)]


@cache
def generated_files() -> Files:
    files: Files = {}
    for name, draw, count in _SCENES:
        for seed in range(count):
            for folder, picture in zip(("images", "masks"), draw(_SIZE, seed), strict=True):
                content = encode(picture).content
                files[f"{folder}/{name}-{seed + 1}.png"] = partial(bytes, content)
    return files
