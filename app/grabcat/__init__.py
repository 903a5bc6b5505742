"""Segment photos by clustering, pick the foreground and put it on a new background."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grabcat.public import *  # noqa: F403
else:
    # The public names are loaded on first use, so that a command imports only what it needs.
    def __getattr__(name: str) -> object:
        return getattr(import_module("grabcat.public"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
