import os
import tempfile

import pytest
from hypothesis import settings

from grabcat.runtime import assets
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.own import plugins
from grabcat.selection.finders import FINDERS

# The usual tests see no weights and fetch none, here or in the servers that they start.
if not os.environ.get("GRABCAT_TEST_LEARNED"):
    _EMPTY_CACHE = tempfile.TemporaryDirectory()
    os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=_EMPTY_CACHE.name, GRABCAT_MODEL_DIR="")

# No deadline, because a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def forget_plugins(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(plugins, "_loaded", {})
    monkeypatch.setattr(assets, "notes_folder", tmp_path_factory.getbasetemp)
    before = [
        (registry, dict(registry)) for registry in (FEATURES, NORMALIZATIONS, METHODS, FINDERS)
    ]
    yield
    for registry, entries in before:
        registry.clear()
        registry.update(entries)
