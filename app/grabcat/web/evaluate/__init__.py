"""Evaluating settings on datasets, and the write-up."""

from grabcat.web.core import joined
from grabcat.web.evaluate import datasets, label_maps, manual, sweeps, writeup

api = joined(datasets.api, sweeps.api, label_maps.api, manual.api, writeup.api)
pages = joined(datasets.pages, sweeps.pages, label_maps.pages, manual.pages, writeup.pages)
