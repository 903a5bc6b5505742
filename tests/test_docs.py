"""The docs' examples run, and their tables name everything."""

import re
import textwrap

import pytest

from grabcat.cli import COMMANDS
from grabcat.lab.lessons import read_lesson
from grabcat.lab.setup import LabState
from grabcat.segmentation.features.registry import FEATURES
from grabcat.segmentation.normalization import NORMALIZATIONS
from grabcat.segmentation.settings import Settings
from tests import examples
from tests.data import ROOT
from tests.examples import PAGES, readers_folder  # noqa: F401

PLAIN_PAGES = [page for page in PAGES if page != examples.LEARNED_PAGE]


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize(
    "page",
    [one for one in PLAIN_PAGES if examples.code_in(one, "python")],
    ids=lambda one: one.name,
)
def test_python_examples_run(page):
    examples.run_python(page)


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize(
    "line", [line for one in PLAIN_PAGES for line in examples.commands_in(one)]
)
def test_command_examples_run(line):
    examples.run_command(line)


def test_every_example_is_in_a_language_that_a_test_runs():
    assert {tag for page in PAGES for tag, _ in examples.blocks(page)} == {"python", "sh", "nginx"}


def test_every_setting_feature_and_command_is_documented():
    settings = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert not [
        name
        for name in [*Settings.model_fields, *FEATURES, *NORMALIZATIONS]
        if f"| `{name}` |" not in settings
    ]
    assert Settings.parse({}).as_text()["features"] in settings
    commands = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert not [name for name in COMMANDS if f"`grabcat {name}`" not in commands]


def test_every_field_of_the_labs_address_is_documented():
    page = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\|([^|]+)\|", page.split("## The address")[1], re.M))
    assert not [name for name in LabState.model_fields if f"`{name}`" not in first_cells]


def test_the_example_lesson_can_be_imported():
    page = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    example = re.search(r"^    # My lesson\n(?:    .*\n|\n)+", page, re.M)[0]
    [part] = read_lesson(textwrap.dedent(example)).parts
    assert part.state.input == "rings"
    assert [choice.right for choice in part.choices] == [False, True]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|/)([^)#]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]
