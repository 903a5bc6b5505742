import io
import sqlite3

import pytest

from grabcat.imaging.pixels import Size
from grabcat.runtime.errors import NotFoundError, StoreError
from grabcat.store.datasets import NewPair, begin_dataset
from grabcat.store.files import file_path
from grabcat.store.folder import Store, Workspace
from grabcat.store.images import add_image, get_image, list_images
from tests.pictures import squares, to_bytes


def add(store, name="squares.png"):
    return add_image(store.owner, io.BytesIO(to_bytes(squares())), name)


def test_another_workspace_cannot_reach_an_image(tmp_path):
    store = Store(tmp_path)
    image, other = add(store), Workspace(store, "other")
    assert list_images(other, "photo") == []
    with pytest.raises(NotFoundError):
        get_image(other, image.id)


def test_deleting_leaves_no_file_row_or_cached_pixels(tmp_path):
    store = Store(tmp_path)
    image = add(store, "a-telltale-name.png")
    image.delete()
    assert not image.photo.has(("pixels",))
    assert list(store.files.iterdir()) == []
    assert not any(b"telltale" in path.read_bytes() for path in tmp_path.glob("grabcat.*"))


def test_a_crash_between_file_and_row_is_mended_on_opening(tmp_path):
    store = Store(tmp_path)
    image = add(store)
    (store.files / image.id).rename(store.files / f"{image.id}.part")
    (store.files / f"{'0' * 24}.part").write_bytes(b"half")
    (store.files / "not-ours.part").write_bytes(b"kept")
    store.close()
    assert {path.name for path in Store(tmp_path).files.iterdir()} == {image.id, "not-ours.part"}


def test_a_newer_store_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "grabcat.sqlite").execute("PRAGMA user_version = 99").close()
    with pytest.raises(StoreError, match="newer GrabCat"):
        Store(tmp_path)


def test_pairs_added_in_batches_keep_their_order_and_files(tmp_path):
    store = Store(tmp_path)
    dataset = begin_dataset(store.owner, "imported", "many", {})
    given = [NewPair(f"{n}.png", Size(n, 1), b"photo %d" % n, b"mask %d" % n) for n in range(250)]
    ids = dataset.add_pairs(given)

    def read(file_id):
        return file_path(store.owner, file_id).read_bytes()

    assert [pair.id for pair in dataset.pairs()] == ids
    assert [(one.name, one.size, read(one.id), read(one.mask)) for one in dataset.pairs()] == given
    store.close()
