import json

import numpy as np
import pytest
from click.testing import CliRunner

from grabcat.cli import main
from tests.pictures import squares, to_bytes
from tests.scoring.datasets import (
    TINY_ACCURACY,
    TINY_IOU,
    damaged_inside,
    red_mask,
    tiny_dataset,
    zipped,
)


@pytest.fixture
def run(tmp_path):
    def invoke(contents, line):
        (tmp_path / "set.zip").write_bytes(zipped(contents))
        return CliRunner().invoke(main, ["evaluate", str(tmp_path / "set.zip"), *line.split()])

    return invoke


def test_json_has_an_object_for_each_combination(run):
    one, three = json.loads(run(tiny_dataset(), "-k 1 -k 3 --json").stdout)
    assert (three["settings"]["k"], three["settings"]["features"], three["images"]) == (
        3,
        ["rgb"],
        2,
    )
    assert (three["accuracy"], three["iou"]) == pytest.approx((TINY_ACCURACY, TINY_IOU))
    assert three["seconds"] > 0
    assert (one["accuracy"], one["iou"]) == (one["baseline"], 0)


def test_the_table_pools_seeds_and_a_bad_image_is_named(run):
    result = run(tiny_dataset() | damaged_inside(), "-k 3 --seed 0 --seed 1")
    _, row = result.stdout.splitlines()
    assert f"{TINY_ACCURACY:.4f}" in row and row.split()[-5:] == ["2", "1", "0,", "1", "GrabCat"]
    assert "bad.png: The PNG file is cut short" in result.stderr


def test_doubtful_masks_must_be_explained(run):
    contents = {"a.png": to_bytes(squares()), "a_mask.png": to_bytes(np.uint8(2 - red_mask()))}
    refused = run(contents, "")
    assert refused.exit_code == 1 and "They hold 1, 2. Say which" in refused.stderr
    assert json.loads(run(contents, "--foreground 1 --json").stdout)[0]["iou"] == 1


@pytest.mark.parametrize(
    ("contents", "line", "cause"),
    [
        ({"a.txt": b""}, "", "No photo"),
        ({}, "-k 0", "k must be"),
        ({}, "--homework -k 2", "its own"),
    ],
)
def test_errors_name_their_cause(run, contents, line, cause):
    result = run(contents, line)
    assert result.exit_code == 1 and cause in result.stderr


def test_without_a_dataset_the_generated_one_is_used():
    result = CliRunner().invoke(main, ["evaluate", "--max-pixels", "500", "--json"])
    assert json.loads(result.stdout)[0]["images"] == 12
