"""The kinds of background for a cut-out, and the short strings that name them."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, cast

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from grabcat.runtime.errors import InputError

BLUR = "blur"
_PATTERN = r"^(none|blur|#[0-9a-fA-F]{6}|sample:[a-z]+|image:[0-9a-f]+)$"
_FORMS = "none, blur (the photo's own), #rrggbb, sample:NAME or image:ID"


@dataclass(frozen=True)
class Background:
    kind: Literal["none", "blur", "colour", "sample", "image"]
    value: str = ""  # the colour, the sample's name or the image's id

    @classmethod
    def parse(cls, text: object) -> "Background":
        if isinstance(text, Background):
            return text
        if not isinstance(text, str) or not re.fullmatch(_PATTERN, text):
            raise InputError(f"A background is {_FORMS}.")
        kind, _, value = ("colour", "", text) if text.startswith("#") else text.partition(":")
        return cls(cast(Any, kind), value)

    @property
    def plain(self) -> str | None:
        """The colour or BLUR, in the form that `Finish.stage` takes. None for the other kinds."""
        return {"colour": self.value, "blur": BLUR}.get(self.kind)

    def __str__(self) -> str:
        if self.kind in ("sample", "image"):
            return f"{self.kind}:{self.value}"
        return self.value or self.kind


BackgroundField = Annotated[
    Background,
    PlainValidator(Background.parse),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "pattern": _PATTERN, "description": _FORMS}),
]
