"""The parts of a write-up: its questions, and a workspace's answers and evidence for them."""

from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

from grabcat.experiments.results import Results
from grabcat.scoring.plots import Plot, effect_plots, trade_off_plot
from grabcat.segmentation.features.registry import FEATURES, Feature
from grabcat.segmentation.normalization import NORMALIZATIONS, Normalization
from grabcat.store.datasets import Dataset
from grabcat.store.figures import Figure, list_answers, list_figures
from grabcat.store.scores import ImageResult

Evidence = Literal["figures", "times", "extremes", "effects", "hardest", "trade-off"]

HEADING = {
    "name": "Name",
    "course": "Course",
    "assignment": "Assignment",
    "instructor": "Instructor",
}
_SHOWN = 3  # images as evidence of what is hard or easy


class Question(NamedTuple):
    key: str
    part: str  # of the homework's list of what to include
    text: str
    evidence: Evidence
    optional: bool = False


QUESTIONS = [
    Question(
        "quality",
        "c1",
        "How do the features, normalisation, k, method and resize each change how good a "
        "segmentation looks?",
        "figures",
    ),
    Question("speed", "c2", "How does each of those parameters change the time taken?", "times"),
    Question(
        "difficulty", "c3", "What about an image makes it easy or hard to segment?", "extremes"
    ),
    Question(
        "accuracy",
        "e1",
        "Going by your measurements, how does each parameter change accuracy?",
        "effects",
    ),
    Question(
        "hardest",
        "e2",
        "Do some images score badly whatever the settings? What have they in common?",
        "hardest",
    ),
    Question("observations", "e3", "What else did you notice?", "trade-off", optional=True),
]


class Technique(NamedTuple):
    """A feature or normalisation that the write-up must describe."""

    key: str
    entry: Feature | Normalization
    prompt: str

    @property
    def formula(self) -> str:
        plugin = self.entry.plugin
        return f"{self.entry.name}() in {plugin.name}" if plugin else self.entry.formula


def is_answer_key(key: str) -> bool:
    kind, _, name = key.partition("-")
    if kind in ("feature", "normalization"):
        return name in (FEATURES if kind == "feature" else NORMALIZATIONS)
    return key in HEADING or any(key == question.key for question in QUESTIONS)


class Writeup:
    """Figures and answers belong to the workspace; the table is that of one dataset."""

    heading, questions, version = HEADING, QUESTIONS, version("grabcat")

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.results = dataset, Results(dataset)
        self.figures = list_figures(dataset.workspace)
        self.answers = list_answers(dataset.workspace)
        self.rows = self.results.finished_rows

    def answer(self, key: str) -> str:
        return self.answers[key].text.strip()

    def numbered(self, *kinds: str) -> list[tuple[int, Figure]]:
        return [(number, one) for number, one in enumerate(self.figures, 1) if one.kind in kinds]

    @cached_property
    def techniques(self) -> list[Technique]:
        used: list[dict[str, Any]] = [row.first.settings.model_dump() for row in self.rows]
        used += [settings for figure in self.figures for settings in figure.recipe["settings"]]
        features = {text.partition(":")[0] for one in used for text in one["features"]}
        normalizations = {one["normalize"] for one in used}
        why = "Why should it segment a photo well, or badly?"
        return [
            Technique(f"feature-{name}", entry, why)
            for name, entry in FEATURES.items()
            if name in features
        ] + [
            Technique(f"normalization-{name}", entry, "What does this do to your features?")
            for name, entry in NORMALIZATIONS.items()
            if name in normalizations and name != "none"
        ]

    def plots(self, evidence: Evidence) -> list[Plot]:
        if not (rows := self.results.comparable_rows):
            return []
        if evidence in ("effects", "times"):
            return effect_plots(rows, "accuracy" if evidence == "effects" else "seconds")
        return [trade_off_plot(rows)] if evidence == "trade-off" else []

    def images(self, evidence: Evidence) -> list[tuple[str, ImageResult]]:
        """Each with a word for its rank. The typical row's errors are shown on them."""
        rows = self.results.comparable_rows
        if not rows or evidence not in ("hardest", "extremes"):
            return []
        if evidence == "hardest":
            return [("Hard", image) for image in self.results.hardest(rows, 2 * _SHOWN)]
        hard = self.results.hardest(rows, _SHOWN)
        easy = self.results.hardest(rows, _SHOWN, max(rows[0].images - _SHOWN, _SHOWN))
        return [("Hard", image) for image in hard] + [("Easy", image) for image in easy]
