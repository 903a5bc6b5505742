"""The live lab: its page, its fragments and its API."""

from grabcat.web.lab.api import router as api
from grabcat.web.lab.pages import router as pages

__all__ = ["api", "pages"]
