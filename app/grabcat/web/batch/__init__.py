"""Many photos at once: a grid of cut-outs with one finish and one download."""

from grabcat.web.batch import batches, views
from grabcat.web.core import joined

api = joined(batches.api)
pages = joined(views.pages)
