"""A pydantic validator for a name that must be in a registry."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from grabcat.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class OneOf:
    """Use as `Annotated[str, OneOf(...)]`. Unlike `Literal`, it accepts entries added later."""

    registry: Mapping[str, object]
    noun: str

    def check(self, name: str) -> str:
        if name not in self.registry:
            raise InputError(f"No {self.noun} is called {name!r}. Use {', '.join(self.registry)}.")
        return name

    def __get_pydantic_core_schema__(
        self, source: type, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self.check, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.registry)}
