"""`format1/` was written by store format 1. Every release must open it whole."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import pytest

from grabcat.compose.scene import Placement
from grabcat.runtime.errors import StoreError
from grabcat.store.compositions import get_composition
from grabcat.store.database import FORMAT_VERSION
from grabcat.store.folder import Store
from grabcat.web.app import create_app
from tests.pictures import BLUE, RED, from_bytes, squares, where
from tests.web.api import edit

FIXTURE = Path(__file__).with_name("format1")
IDS = json.loads((FIXTURE / "ids.json").read_text())


# Dies as SQLite begins one statement of the migration, with changes already in the file.
KILLED_MIGRATION = """
import os, pathlib, signal, sqlite3, sys
from grabcat.store.folder import Store
connect = sqlite3.connect

def doomed(*given, **options):
    connection = connect(*given, **options)
    connection.execute("PRAGMA cache_size = 1")
    def trace(sql):
        if sys.argv[2] in sql:
            os.kill(os.getpid(), signal.SIGKILL)
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = doomed
Store(pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "data")


def query(folder, sql):
    with closing(sqlite3.connect(folder / "grabcat.sqlite")) as database, database:
        return database.execute(sql).fetchall()


def test_a_store_that_the_release_has_open_is_not_migrated(folder):
    with closing(sqlite3.connect(folder / "grabcat.sqlite")) as older:
        older.execute("PRAGMA journal_mode=WAL")
        older.execute("SELECT * FROM images").fetchall()
        with pytest.raises(StoreError, match="older GrabCat"):
            Store(folder)
    assert query(folder, "PRAGMA user_version") == [(1,)]


def test_layers_keep_their_order_and_exact_places(folder):
    for number, position in enumerate([7, 2, 5]):
        query(folder, f"INSERT INTO files SELECT '{number}', workspace, 0 FROM compositions")
        query(
            folder,
            f"""INSERT INTO layers SELECT '{number}', composition, {position}, NULL, width, height,
            origin, '{{"x":0.12345678901234568,"y":1e-07,"height":1.0}}' FROM layers LIMIT 1""",
        )
    layers = get_composition(Store(folder).owner, IDS["composition_id"]).layers
    assert [layer.id for layer in layers] == [IDS["layer_id"], "1", "2", "0"]
    assert layers[1].placement == Placement(x=0.12345678901234568, y=1e-07, height=1)


@pytest.mark.anyio
@pytest.mark.parametrize("killed_at", [None, "DROP TABLE trials", "DROP TABLE layers", "COMMIT"])
async def test_everything_in_a_format_1_store_is_there(folder, killed_at):
    if killed_at:
        killed = subprocess.run([sys.executable, "-c", KILLED_MIGRATION, folder, killed_at])
        assert killed.returncode == -signal.SIGKILL and (folder / "grabcat.sqlite-journal").exists()
    app = create_app(folder, "http://class.test")
    assert query(folder, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert query(folder, "PRAGMA foreign_key_check") == []
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://class.test")

    async def get(path):
        return (await client.get(path.format_map(IDS))).raise_for_status()

    await client.get("/enter/visitor")
    assert [image["name"] for image in (await get("/api/images")).json()] == ["squares.png"]
    assert (await get("/")).text.count('action="/shared/') == 2

    await client.post("/enter/owner")
    red = where(squares(), RED)
    expected = np.where(red[..., None], squares(), squares()[::-1])
    for path in (
        "/api/images/{image_id}/exports/composite",
        "/api/compositions/{composition_id}/export",
    ):
        assert np.array_equal(from_bytes((await get(path)).content), expected)
    assert from_bytes((await get("/api/images/{image_id}/views/labels")).content).max() == 2
    assert "k = 2" in (await get("/studio/{image_id}/pins/{pin_id}?view=mean")).text
    redone = await edit(client, "/api/images/{image_id}".format_map(IDS), "redo")
    assert np.array_equal(redone, red | where(squares(), BLUE))

    results = (await get("/api/datasets/{dataset_id}/results")).json()
    assert results["combinations"][0]["accuracy"] == 1
    assert [row["outdated"] for row in results["combinations"]] == [False, False]
    assert (await get("/evaluate/{dataset_id}/manual/{trial_id}")).status_code == 200
    assert 'value="squares"' in (await get("/evaluate/{dataset_id}/write-up")).text
    assert from_bytes((await get("/api/figures/{figure_id}/result")).content).size
    assert (await get("/api/datasets/{dataset_id}/write-up")).content.startswith(b"PK")
    await client.delete("/api/images/{image_id}?made=true".format_map(IDS))
    assert query(folder, "SELECT * FROM layers, composition_steps") == []
    app.state.services.close()
