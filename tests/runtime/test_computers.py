import os
import subprocess
import sys

import pytest

from grabcat.runtime.parallel import usable_cores

PROGRAM = """
from grabcat.runtime.kernels import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), len(double.stats.cache_hits))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run_with(**env):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")} | env
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.run(
            command, env=env, capture_output=True, text=True, check=True
        ).stdout.split()

    return run_with


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_an_emptied_kernel_cache_is_made_again(run, tmp_path, pattern):
    run()
    [path] = tmp_path.rglob(pattern)
    path.write_bytes(b"")
    assert [run(), run()] == [["42", "0"], ["42", "1"]]


def test_kernels_work_with_no_folder_to_cache_them_in(run, tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # a file, which not even root can write into
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(blocked))
    assert [run(**nowhere), run(**nowhere)] == [["42", "0"]] * 2


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 3), ("150000 100000", 2)])
def test_only_the_cores_that_may_be_used_count(tmp_path, monkeypatch, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 7}, raising=False)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cores(tmp_path / "cpu.max") == cores
