"""The parts of a write-up: its questions, and a workspace's answers and evidence for them."""

from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

from grabcat.experiments.results import Results
from grabcat.scoring.plots import Plot, effect_plots, trade_off_plots
from grabcat.scoring.table import ImageResult, Row
from grabcat.segmentation.features.registry import FEATURES, Feature
from grabcat.segmentation.normalization import NORMALIZATIONS, Normalization
from grabcat.segmentation.wording import own_names
from grabcat.store.datasets import Dataset
from grabcat.store.figures import Figure, SavedText, list_answers, list_figures
from grabcat.writeup.citations import as_shown, broken
from grabcat.writeup.numbering import numbering_in

Evidence = Literal["figures", "times", "extremes", "effects", "hardest", "trade-off"]

HEADING = {
    "name": "Name",
    "course": "Course",
    "assignment": "Assignment",
    "instructor": "Instructor",
}
_EASY_GAIN, _HARD_GAIN = 0.6, 0.4
_SHOWN = 3  # images as evidence of what is hard or easy


class Question(NamedTuple):
    key: str
    part: str  # its label in the homework's list, such as "c1"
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
        "Based on your measurements, how does each parameter change accuracy?",
        "effects",
    ),
    Question(
        "hardest",
        "e2",
        "Do some images score badly whatever the settings? What do they have in common?",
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
        plugin = self.entry.code and self.entry.code.plugin
        return f"{self.entry.name}() in {plugin.name}" if plugin else self.entry.formula


def is_answer_key(key: str) -> bool:
    kind, _, name = key.partition("-")
    if kind in ("feature", "normalization"):
        return name in (FEATURES if kind == "feature" else NORMALIZATIONS)
    return key in HEADING or any(key == question.key for question in QUESTIONS)


class Writeup:
    """A report. Its figures and answers belong to the workspace, and its table to one dataset."""

    heading, questions, version = HEADING, QUESTIONS, version("grabcat")

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.results = dataset, Results(dataset)
        self.figures = list_figures(dataset.workspace)
        self.answers = list_answers(dataset.workspace)
        self.rows = self.results.finished_rows
        self.numbering = numbering_in(self.figures, self.results)

    def answer(self, key: str) -> str:
        return self.shown(self.answers[key]).strip()

    def shown(self, text: SavedText) -> str:
        """The text with its figure and row numbers brought up to date."""
        return as_shown(text, self.numbering)

    def problems(self, text: SavedText) -> list[str]:
        return broken(text, self.numbering, [row.number for row in self.rows])

    @property
    def texts(self) -> dict[str, SavedText]:
        """The notes and answers that are printed, by their figure's id or their key."""
        keys = [one.key for one in self.techniques] + [one.key for one in QUESTIONS]
        return {one.id: one.note for one in self.figures} | {key: self.answers[key] for key in keys}

    @staticmethod
    def credit(figure: Figure) -> str:
        """Whose code made the figure."""
        if "label_maps" in figure.recipe:
            return "Made by a program outside GrabCat."
        if names := own_names(figure.recipe["settings"]):
            return f"Own code: {', '.join(names)}. The rest is GrabCat’s."
        return "Made by GrabCat’s code."

    def numbered(self, *kinds: str) -> list[tuple[int, Figure]]:
        return [(number, one) for number, one in enumerate(self.figures, 1) if one.kind in kinds]

    @cached_property
    def techniques(self) -> list[Technique]:
        used: list[dict[str, Any]] = [
            row.first.settings.model_dump() for row in self.rows if row.first.settings
        ]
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
        return plots_of(self.results.comparable_rows, evidence)

    def images(self, evidence: Evidence) -> list[tuple[str, ImageResult]]:
        """The images to show as evidence, each with "Easy", "Middling" or "Hard"."""
        rows = self.results.comparable_rows
        if not rows or evidence not in ("hardest", "extremes"):
            return []
        images = self.results.hardest(rows, 2 * _SHOWN if evidence == "hardest" else _SHOWN)
        if evidence == "extremes":
            images += self.results.hardest(rows, _SHOWN, max(rows[0].images - _SHOWN, _SHOWN))
        return [(_difficulty(image), image) for image in images]


def plots_of(rows: list[Row], evidence: Evidence) -> list[Plot]:
    if evidence in ("effects", "times"):
        return effect_plots(rows, "accuracy" if evidence == "effects" else "seconds")
    return trade_off_plots(rows) if evidence == "trade-off" else []


def _difficulty(image: ImageResult) -> str:
    return "Easy" if image.gain >= _EASY_GAIN else "Hard" if image.gain < _HARD_GAIN else "Middling"
