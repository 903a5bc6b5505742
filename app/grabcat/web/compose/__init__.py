"""Compositions: cut-outs from several photos as layers on one background."""

from grabcat.web.compose import compositions, views
from grabcat.web.core import joined

api = joined(compositions.api)
pages = joined(views.pages)
