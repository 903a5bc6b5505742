"""The library: adding, listing and deleting pictures."""

from grabcat.web.core import joined
from grabcat.web.library import images, views

api = joined(images.api)
pages = joined(views.pages)
