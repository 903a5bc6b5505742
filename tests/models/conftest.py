import os

import pytest

from grabcat.models import weights
from tests.browser.conftest import browser, new_page, page  # noqa: F401
from tests.web.conftest import app, client  # noqa: F401


@pytest.fixture(scope="session")
def weights_files():
    """The real models. Only `make test-learned` insists on them."""
    if not os.environ.get("GRABCAT_TEST_LEARNED"):
        pytest.skip("needs the learned models; run `make test-learned`")
    return {one: weights.require_weights(one) for one in weights.ALL_WEIGHTS}
