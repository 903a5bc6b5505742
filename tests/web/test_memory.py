"""What a job reserves covers what it uses, and is not far above it."""

import io
import tracemalloc

import pytest

from grabcat.compose.background import Background
from grabcat.imaging.pixels import Size
from grabcat.imaging.write import encode
from grabcat.matting.matte import matte
from grabcat.runtime.assets import USUAL_MODELS
from grabcat.runtime.cache import Cache
from grabcat.samples.labelled import balloons
from grabcat.selection.masks import pack_mask
from grabcat.store.folder import Store
from grabcat.store.images import get_image
from grabcat.store.revisions import UNCONDITIONAL
from grabcat.store.selections import StoredSelection
from grabcat.studio.exports import export, memory_to_export
from grabcat.studio.library import Library
from tests.pictures import to_bytes


@pytest.mark.parametrize("size", [Size(320, 240), Size(2000, 1500)], ids=str)
@pytest.mark.parametrize("kind", ["mask", "cutout", "composite"])
def test_an_export_reserves_by_its_real_size(tmp_path, size, kind):
    library = Library(Store(tmp_path).owner, Cache(), USUAL_MODELS)
    pixels, mask = balloons(size)
    matte(pixels, mask)  # compiling takes memory too
    image = library.add(io.BytesIO(to_bytes(pixels, "JPEG")), "balloons")
    StoredSelection.of(image).push({"action": "guess"}, pack_mask(mask), None, None)
    image.save_background(Background("sample", "beach"), UNCONDITIONAL)
    image = get_image(library.workspace, image.id)
    reserved = memory_to_export(library, image, kind)
    tracemalloc.start()
    encode(export(library, image, kind))
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # Pillow's and OpenCV's own memory is not traced.
    assert used - 2**20 < reserved < 4 * used
