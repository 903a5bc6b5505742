"""Evaluating settings on datasets, and the write-up."""

from grabcat.web.core import joined
from grabcat.web.evaluate import datasets, manual, sweeps, writeup

api = joined(datasets.api, sweeps.api, manual.api, writeup.api)
pages = joined(datasets.pages, sweeps.pages, manual.pages, writeup.pages)
