"""The errors that bad input raises. Each message names the cause and is fit to show a user."""

from collections.abc import Mapping, Sequence
from typing import Any

DISK_FULL = "The disk is full, so this was not saved. Free some space and try again."


class GrabCatError(Exception):
    """Base of every error that bad input raises."""


class InputError(GrabCatError, ValueError):
    """An argument or setting has a value that cannot be used."""


class ImageError(GrabCatError):
    """A file cannot be read as a picture."""


class TooLargeError(GrabCatError):
    """The input is past a stated limit."""


class NotFoundError(GrabCatError):
    """The workspace holds nothing by that name."""


class ConflictError(GrabCatError):
    """An edit was based on a revision that is no longer the latest."""


class StoreError(GrabCatError):
    """The data folder cannot be used."""


class ForbiddenError(GrabCatError):
    """The request comes from a user or a site that is not allowed to make it."""


class PluginError(GrabCatError):
    """A user's function failed or returned something unusable."""


class TooSlowError(PluginError):
    """A user's function ran out of time or memory."""


class BusyError(GrabCatError):
    """The queue is full; the same request may succeed shortly."""


_FAULTS = {
    "greater_than": "must be more than {gt:,}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "literal_error": "must be {expected}",
    "missing": "is missing",
    "too_long": "can list at most {max_length:,}",
    "too_short": "must list at least {min_length:,}",
    "string_too_long": "can be at most {max_length:,} characters long",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
}


def describe_errors(errors: Sequence[Mapping[str, Any]]) -> str:
    """Turn Pydantic's validation errors into sentences for the user."""

    def describe(error: Mapping[str, Any]) -> str:
        if error["type"] == "value_error":
            return str(error["ctx"]["error"])
        name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "input")
        if error["type"] == "extra_forbidden":
            return f"There is no setting called {name}."
        if fault := _FAULTS.get(error["type"]):
            return f"{name} {fault.format_map(error.get('ctx', {}))}."
        return f"{name}: {error['msg'].removeprefix('Input ')}."

    return " ".join(map(describe, errors))
