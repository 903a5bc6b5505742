"""Recording the runs that a lesson's offline file holds."""

import base64
import hashlib
import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from grabcat.clustering.hac import LINKAGES
from grabcat.lab.inputs import POINT_SETS, LabInput
from grabcat.lab.lessons import Lesson
from grabcat.lab.setup import LabState, Source
from grabcat.runtime.cancel import check_cancelled
from grabcat.runtime.errors import TooLargeError
from grabcat.web.lab.data import original_of
from grabcat.web.lab.packets import PACKETS, STEPS, packet_of
from grabcat.web.lab.views import TAB_FRAGMENTS

MOST_BYTES = 13 * 10**6  # which leaves room for the page, under 15 MB
_BREADTHS = 6, 3, 2, 1  # how many values of a setting to hold, tried in turn until the file fits
_MOST_VARIATIONS = 48  # of one part

Choices = dict[str, list[Any]]


class Recording:
    """Everything that the page would ask the server for, while it stays within `choices`."""

    def __init__(
        self, lesson: Lesson, input_of: Callable[[Source], LabInput], breadth: int
    ) -> None:
        self.choices = [_choices(part.state, breadth) for part in lesson.parts]
        self.answers: list[dict[str, Any]] = []  # each with its path, settings and content's name
        self.contents: dict[str, str] = {}  # in base 64
        self._seen: set[tuple[object, ...]] = set()
        self._bytes = 0
        for part, choices in zip(lesson.parts, self.choices, strict=True):
            for state in _variations(part.state, choices):
                check_cancelled()
                self._add_view(input_of(state), state)
            self._add_comparison(input_of(part.state), part.state)

    @classmethod
    def that_fits(cls, lesson: Lesson, input_of: Callable[[Source], LabInput]) -> "Recording":
        for breadth in _BREADTHS[:-1]:
            try:
                return cls(lesson, input_of, breadth)
            except TooLargeError:
                continue
        return cls(lesson, input_of, _BREADTHS[-1])

    def _add_view(self, lab_input: LabInput, state: LabState) -> None:
        self._add_packet("data", lab_input, state)
        if lab_input.photo:
            self._add("/api/lab/original", state, (), lambda: original_of(lab_input).content)
        if not len(lab_input.data.points):
            return
        self._add_packet(STEPS[state.method], lab_input, state)
        if state.beside:
            self._add_packet("beside", lab_input, state)
        if render := TAB_FRAGMENTS.get(state.tab):
            fields = ("k",) if state.tab == "seeds" else ()
            self._add(
                f"/lab/{state.tab}", state, fields, lambda: render(lab_input, state, False).encode()
            )

    def _add_comparison(self, lab_input: LabInput, state: LabState) -> None:
        for name in filter(None, state.runs.split("*")):
            self._add_packet(STEPS[state.method], lab_input, state.for_run(name))
        if state.against:
            self._add_packet("difference", lab_input, state)

    def _add_packet(self, kind: str, lab_input: LabInput, state: LabState) -> None:
        fields = PACKETS[kind].fields
        self._add(f"/api/lab/{kind}", state, fields, lambda: packet_of(kind, lab_input, state))

    def _add(
        self, path: str, state: LabState, fields: tuple[str, ...], make: Callable[[], bytes]
    ) -> None:
        settings = state.model_dump(include={*Source.model_fields, *fields})
        if (key := (path, *settings.items())) in self._seen:
            return
        self._seen.add(key)
        content = make()
        name = hashlib.sha256(content).hexdigest()[:16]
        self.answers.append({"path": path, "settings": settings, "content": name})
        self._bytes += len(repr(self.answers[-1]))
        if name not in self.contents:
            self.contents[name] = base64.b64encode(content).decode()
            self._bytes += len(self.contents[name])
        if self._bytes > MOST_BYTES:
            raise TooLargeError("The lesson does not fit in 15 MB. Divide it into two lessons.")


def _choices(state: LabState, breadth: int) -> Choices:
    """Each begins with the part's own value. A part's hidden controls get no other values."""
    methods, shown = {state.method, state.beside}, state.show.split("_")

    def shows(control: str) -> bool:
        return not state.show or control in shown

    options: Choices = {}
    if shows("k") and "hac" in methods:
        options["linkage"] = [*LINKAGES]
    if shows("options") and state.input not in (*POINT_SETS, "drawn"):
        options |= {"position": [False, True], "space": ["rgb", "lab"]}
    if shows("input") and state.input in (*POINT_SETS, "scene"):
        options["scene"] = [state.scene + 1, state.scene + 2]
    if "mean_shift" in methods:
        options["bandwidth"] = [20, 60, 30, 100, 15, 80]
    # One tree serves every k, and its page cuts it.
    if methods & {"kmeans", "gaussian_mixture"} and state.init != "own":
        options["k"] = [2, 4, 8, 32, 3, 16] if shows("k") else [max(state.k - 1, 1), state.k + 1]
        options["seed"] = [] if state.init == "elbow" else [1, 2, 3, 4]
    choices = {
        name: list(dict.fromkeys([getattr(state, name), *values]))[:breadth]
        for name, values in options.items()
    }
    while math.prod(map(len, choices.values())) > _MOST_VARIATIONS:
        max(choices.values(), key=len).pop()
    return {name: values for name, values in choices.items() if len(values) > 1}


def _variations(state: LabState, choices: Choices) -> Iterator[LabState]:
    for values in product(*choices.values()):
        yield state.model_copy(update=dict(zip(choices, values, strict=True)))
