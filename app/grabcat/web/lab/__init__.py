"""The live lab: its page, its fragments and its API."""

from grabcat.web.core import joined
from grabcat.web.lab import data, views

api = joined(data.api)
pages = joined(views.pages)
