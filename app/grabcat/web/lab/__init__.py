"""The live lab: its page, its fragments and its API."""

from grabcat.web.core import joined
from grabcat.web.lab import data, lessons, live, offline, views

api = joined(data.api, lessons.api, offline.api, live.api)
pages = joined(views.pages, lessons.pages)
