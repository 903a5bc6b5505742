"""The examples in docs/learned.md."""

import pytest

from tests import examples
from tests.examples import LEARNED_PAGE, readers_folder  # noqa: F401

pytestmark = pytest.mark.usefixtures("weights_files", "readers_folder")


def test_the_python_example_runs():
    examples.run_python(LEARNED_PAGE)


@pytest.mark.parametrize("line", examples.commands_in(LEARNED_PAGE))
def test_command_examples_run(line):
    examples.run_command(line)
