import os

import pytest

from grabcat.models import weights
from tests.browser.conftest import browser, new_page, page  # noqa: F401
from tests.web.conftest import app, client  # noqa: F401


@pytest.fixture(scope="session")
def weights_file():
    """The real model. Only `make test-learned` insists on it."""
    if not os.environ.get("GRABCAT_TEST_LEARNED"):
        pytest.skip("needs the learned extra; run `make test-learned`")
    return weights.require_weights()
