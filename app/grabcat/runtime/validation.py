"""Pydantic's errors as sentences."""

from collections.abc import Mapping, Sequence
from typing import Any


def describe_errors(errors: Sequence[Mapping[str, Any]]) -> str:
    def describe(error: Mapping[str, Any]) -> str:
        if error["type"] == "value_error":
            return str(error["ctx"]["error"])
        name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "input")
        if error["type"] == "extra_forbidden":
            return f"There is no setting called {name}."
        return f"{name}: {error['msg'].removeprefix('Input ')}."

    return " ".join(map(describe, errors))
