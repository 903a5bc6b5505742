"""Real photos and reference results, which live beside the checkout and not in it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("GRABCAT_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(reason):
    """Skip the test, except in CI, where nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def real(relative):
    if not (DATA / relative).exists():
        missing(f"{DATA / relative} is absent; see docs/development.md")
    return DATA / relative
