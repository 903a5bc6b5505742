import io
import os
import re
import sqlite3
import stat
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from grabcat.imaging.pixels import Size
from grabcat.runtime.assets import USUAL_MODELS
from grabcat.runtime.cache import Cache
from grabcat.runtime.errors import NotFoundError, StoreError
from grabcat.scoring.datasets.pair import Pair
from grabcat.store.datasets import begin_dataset
from grabcat.store.folder import Store, Workspace
from grabcat.store.images import get_image, list_images
from grabcat.studio.library import Library
from tests.data import ROOT
from tests.pictures import squares, to_bytes


def add(store, name="squares.png", cache=None):
    return Library(store.owner, cache or Cache(), USUAL_MODELS).add(
        io.BytesIO(to_bytes(squares())), name
    )


def test_another_workspace_cannot_reach_an_image(tmp_path):
    store = Store(tmp_path)
    image, other = add(store), Workspace(store, "other")
    assert list_images(other, "photo") == []
    with pytest.raises(NotFoundError):
        get_image(other, image.id)


def test_deleting_leaves_no_file_row_or_cached_pixels(tmp_path):
    cache = Cache()
    store = Store(tmp_path, on_delete=cache.forget)
    image = add(store, "a-telltale-name.png", cache)
    assert (image.id, "pixels") in cache
    image.delete()
    assert (image.id, "pixels") not in cache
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
    dataset = begin_dataset(Store(tmp_path).owner, "imported", "many", {})
    given = [(f"{n}.png", Size(n, 1), b"photo %d" % n, b"mask %d" % n) for n in range(250)]
    ids = dataset.add_pairs(
        Pair(name, size, partial(bytes, photo), partial(bytes, mask), {})
        for name, size, photo, mask in given
    )
    assert [pair.id for pair in dataset.pairs()] == ids
    assert [(one.name, one.size, one.photo(), one.mask()) for one in dataset.pairs()] == given


@pytest.mark.parametrize("emptied", [False, True])
def test_files_without_their_database_are_refused_every_time(tmp_path, emptied):
    store, database = Store(tmp_path), tmp_path / "grabcat.sqlite"
    image = add(store)
    store.close()
    backup = database.read_bytes()
    database.write_bytes(b"") if emptied else database.unlink()
    for _ in range(2):
        with pytest.raises(StoreError, match="missing or empty"):
            Store(tmp_path)
    database.write_bytes(backup)
    assert get_image(Store(tmp_path).owner, image.id).name == "squares.png"


def test_a_file_and_its_folder_are_synced_before_its_row_is_committed(tmp_path, monkeypatch):
    store, synced = Store(tmp_path), []

    def note(descriptor):
        with closing(sqlite3.connect(tmp_path / "grabcat.sqlite")) as reader:
            [(rows,)] = reader.execute("SELECT count(*) FROM files")
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), rows))

    monkeypatch.setattr(os, "fsync", note)
    add(store)
    assert synced == [(False, 0), (True, 0)]


def test_all_sql_is_in_the_store():
    package = ROOT / "app/grabcat"
    others = (path for path in package.rglob("*.py") if path.parent.name != "store")
    sql = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA)\b")
    assert [path.name for path in others if sql.search(path.read_text(encoding="utf-8"))] == []


def test_deleting_waits_for_a_file_that_windows_will_not_rename(tmp_path, monkeypatch):
    store, replace, refusals = Store(tmp_path), Path.replace, iter(range(3))
    image = add(store)

    def reluctant(path, target):
        if next(refusals, None) is not None:
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", reluctant)
    image.delete()
    assert list(store.files.iterdir()) == []
