"""`release/pack.zip` was exported by 0.1.0. Its reports and results are left out, to save space."""

import shutil
from pathlib import Path

from click.testing import CliRunner

from grabcat.cli import main

RELEASE = Path(__file__).with_name("release")


def test_a_pack_of_the_release_is_reproduced(tmp_path):
    pack = shutil.copy(RELEASE / "pack.zip", tmp_path)
    result = CliRunner().invoke(main, ["reproduce", str(pack), str(RELEASE / "dataset.zip")])
    assert "3 of 3 rows match" in result.output
    assert len(list((tmp_path / "pack-reproduced").glob("figure-*"))) == 5
