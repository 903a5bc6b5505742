import pytest
from hypothesis import settings

from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.selection.finders import FINDERS

# No deadline, because a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def forget_plugins():
    before = [
        (registry, dict(registry)) for registry in (FEATURES, NORMALIZATIONS, METHODS, FINDERS)
    ]
    yield
    for registry, entries in before:
        registry.clear()
        registry.update(entries)
