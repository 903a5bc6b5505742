"""A whole sweep in one call, with nothing stored: for the command and for scripts."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

from grabcat.evaluation.datasets.survey import Example
from grabcat.evaluation.sweep import Outcome, rehearse, score_example
from grabcat.evaluation.table import Tally
from grabcat.runtime.parallel import as_finished
from grabcat.segmentation.settings import Settings


def run_sweep(
    examples: Sequence[Example],
    sweep: Sequence[Settings],
    executor: Executor,
    finished: Callable[[Example, list[Outcome]], object] = lambda *_: None,
) -> list[Tally]:
    rehearse(sweep)
    tallies = [Tally(settings) for settings in sweep]
    # The largest go first, so that none is left running alone at the end.
    in_order = sorted(examples, key=lambda example: -example.size.pixels)
    for example, outcomes in as_finished(executor, partial(score_example, sweep=sweep), in_order):
        for tally, outcome in zip(tallies, outcomes, strict=True):
            tally.add(outcome)
        finished(example, outcomes)
    return tallies
